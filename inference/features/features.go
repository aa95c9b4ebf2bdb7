// Package features chooses what the model reads about a function. It never reads comments.
package features

import (
	"slices"
	"strings"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/inference/tokens"
)

// Marks between the parts of an input.
const (
	hasBody     = "<function>"
	hasNoBody   = "<declaration>"
	calleeStart = "<calls>"
)

// Extract describes a function: its contract's name, its signature, its body without checks,
// and, for a thin wrapper, the code that it calls. It also returns those callees.
func Extract(p *program.Program, fn *syntax.Decl) (tokens.Input, []*syntax.Decl) {
	w := &writer{}
	if fn.Body.Empty() {
		w.signature(fn, hasNoBody)
		return w.Input, nil
	}
	slots := w.signature(fn, hasBody)
	w.add("{")
	callees := w.bodyAndCallees(p, fn, slots)
	return w.Input, callees
}

// Signature describes a function as if it had no body. The words go with the slots and spellings that Extract gives.
func Signature(fn *syntax.Decl) []string {
	w := &writer{}
	w.signature(fn, hasNoBody)
	return w.Words
}

// bindings maps a name to the words that stand for it.
type bindings map[string][]string

type writer struct{ tokens.Input }

func (w *writer) add(words ...string) { w.Words = append(w.Words, words...) }

func (w *writer) name(identifier string) {
	w.NoteSpelling(identifier)
	w.add(tokens.Lower(identifier)...)
}

// typeName leaves out the I of an interface's name.
func (w *writer) typeName(name string) {
	if len(name) > 2 && name[0] == 'I' && name[1] >= 'A' && name[1] <= 'Z' {
		name = name[1:]
	}
	w.name(name)
}

func (w *writer) signature(fn *syntax.Decl, mark string) bindings {
	if fn.Parent != nil {
		w.typeName(fn.Parent.Name)
	}
	w.add(mark)
	w.name(fn.Name)
	slots := bindings{}
	separator := "("
	for i, param := range fn.Params {
		w.add(separator)
		separator = ","
		w.typeOf(param.Type)
		w.Params = append(w.Params, param.Name)
		if param.Name != "" && i < tokens.MaxSlots {
			slots[param.Name] = []string{tokens.Slot(i)}
			w.add(tokens.Slot(i))
		}
		w.name(param.Name)
	}
	w.add(")")
	switch {
	case fn.IsReadOnly():
		w.add("view")
	case fn.Mutability == "payable":
		w.add("payable")
	}
	for _, modifier := range fn.Modifiers {
		if words := tokens.Lower(modifier.Name); len(words) > 0 && !slices.Contains(guardWords, words[0]) {
			w.name(modifier.Name)
		}
	}
	separator = "returns"
	for _, result := range fn.Returns {
		w.add(separator)
		separator = ","
		w.typeOf(result.Type)
		w.name(result.Name)
	}
	return slots
}

// guardWords start the names of modifiers that only check, which a summary leaves out.
var guardWords = strings.Fields("only non when not no is requires require auth authorized restricted lock valid check")

func (w *writer) typeOf(t *syntax.Type) {
	if t == nil {
		return
	}
	switch t.Kind {
	case syntax.Array:
		w.typeOf(t.Elem)
		w.add("list")
	case syntax.Named:
		w.typeName(t.Name[strings.LastIndexByte(t.Name, '.')+1:])
	case syntax.Mapping:
		w.add("mapping")
	case syntax.FunctionType:
		w.add("function")
	case syntax.Elementary:
		switch name, _, _ := strings.Cut(t.Name, " "); {
		case strings.Contains(name, "int"):
			w.add("number")
		default:
			w.add(name)
		}
	}
}

// OfCode gives the words of any code in a C-like language, for pre-training.
func OfCode(text string) []string {
	w := &writer{}
	w.write(lex(text), nil)
	return w.Words
}
