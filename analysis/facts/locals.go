package facts

import (
	"slices"

	"solnotice/analysis/natspec"
	"solnotice/analysis/syntax"
)

// The releases that changed what names mean.
const (
	blockScoping    natspec.Version = 5_000
	explicitVirtual natspec.Version = 6_000
)

// local is a parameter, return variable or local variable.
type local struct {
	name    string
	typ     typeRef
	storage bool // it can point into storage
	value   *value
}

type assignment struct {
	local *local
	old   *value
}

// holding returns v as the variable would hold it: under its type, and copied unless it points into storage.
func (l *local) holding(v *value) *value {
	return v.with(func(v *value) {
		v.pointer = v.pointer && l.storage
		if l.typ.Type != nil {
			v.typ = l.typ
		}
	})
}

// newLocal returns a variable that nothing is assigned to yet. A storage pointer stays so only when assembly sets its
// slot, as with namespaced storage.
func newLocal(name string, typ typeRef, location string) *local {
	l := &local{name: name, typ: typ, storage: location == "storage", value: &value{typ: typ}}
	if l.storage && typ.Type != nil && typ.Kind == syntax.Named {
		l.value = &value{kind: State, name: typ.Name, typ: typ, pointer: true, slot: true}
	}
	l.value.pointer = l.storage
	return l
}

func (w *walker) newFrame(decl *syntax.Decl, args []*value) *frame {
	f := &frame{decl: decl, inBody: w.frame.inBody}
	for i, param := range decl.Params {
		l := newLocal(param.Name, typeRef{param.Type, decl}, param.Location)
		l.value = l.holding(args[i])
		l.value.pointer = l.storage
		f.locals = append(f.locals, l)
	}
	for _, result := range decl.Returns {
		f.results = append(f.results, newLocal(result.Name, typeRef{result.Type, decl}, result.Location))
	}
	f.locals = append(f.locals, f.results...)
	if w.program.Versions(decl.File)[0] < blockScoping {
		w.hoistLocals(f)
	}
	return f
}

// hoistLocals follows 0.4, where a local variable hides a state variable in the whole function.
func (w *walker) hoistLocals(f *frame) {
	for node := range f.decl.BodyTree().All() {
		if w.steps++; node.Kind == "variable" {
			f.locals = append(f.locals, &local{name: node.Last().Text, storage: true, value: &value{pointer: true}})
		}
	}
}

func (f *frame) lookup(name string) *local {
	for _, l := range slices.Backward(f.locals) {
		if l.name == name {
			return l
		}
	}
	return nil
}

func (w *walker) set(l *local, v *value) {
	w.trail = append(w.trail, assignment{l, l.value})
	l.value = l.holding(v)
}

// declare adds the variable of a "variable" node. A nil initial leaves it unassigned.
func (w *walker) declare(node *syntax.Node, initial *value) {
	var typ typeRef
	if len(node.Children) > 1 {
		typ = localType(node.Children[0], w.frame.decl)
	}
	location := ""
	if written := node.Child("location"); written != nil {
		location = written.Text
	}
	l := newLocal(node.Last().Text, typ, location)
	l.storage = l.storage || location == "" // the default for a reference before 0.5
	if initial != nil {
		l.value = l.holding(initial)
	}
	w.frame.locals = append(w.frame.locals, l)
}

// rootLocal returns the local variable at the root of `a.b[c]`, or nil.
func (w *walker) rootLocal(node *syntax.Node) *local {
	for node.Kind == "member" || node.Kind == "index" {
		node = node.Children[0]
	}
	if node.Kind != "identifier" {
		return nil
	}
	return w.frame.lookup(node.Text)
}

// blur forgets what a variable holds, but not what it may be computed from.
func (w *walker) blur(l *local, from ...*value) {
	w.set(l, &value{params: l.value.params | paramsOf(from), typ: l.value.typ, pointer: l.value.pointer})
}

// blurAssignedIn forgets the variables that a loop assigns, since its body is walked once for all its rounds.
func (w *walker) blurAssignedIn(loop *syntax.Node) {
	for node := range loop.All() {
		if !w.step() {
			return
		}
		var targets []*syntax.Node
		switch node.Kind {
		case "assignment", "postfix":
			targets = node.Children[:1]
		case "yul_assignment":
			targets = node.Children[:len(node.Children)-1]
		case "prefix":
			if op := node.Children[0].Text; op == "++" || op == "--" || op == "delete" {
				targets = node.Children[1:]
			}
		}
		w.blurNamed(targets)
	}
}

func (w *walker) blurNamed(targets []*syntax.Node) {
	for _, target := range targets {
		if target.Kind == "tuple" {
			w.blurNamed(target.Children)
		} else if l := w.frame.lookup(target.Text); l != nil {
			w.blur(l)
		}
	}
}

// slots spreads a tuple's children over its slots. One that is left out is nil.
func slots(node *syntax.Node) []*syntax.Node {
	spread := []*syntax.Node{nil}
	for _, child := range node.Children {
		if child.Kind == "comma" {
			spread = append(spread, nil)
		} else {
			spread[len(spread)-1] = child
		}
	}
	return spread
}
