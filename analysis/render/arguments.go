package render

import (
	"math/big"
	"strings"

	"solnotice/analysis/program"
	"solnotice/analysis/render/abi"
	"solnotice/analysis/render/calls"
	"solnotice/analysis/syntax"
)

// Arguments are what a notice is filled in from. The zero value leaves every expression as written.
type Arguments struct {
	given         []given // one for each parameter
	sender, ether given
}

// Argument describes what one parameter is given.
type Argument struct {
	Name  string `json:"name"` // empty for a parameter that has none
	Type  string `json:"type"` // as written
	Value string `json:"value"`
}

// given is a value, the source text of a call's argument, both for a literal, or neither.
type given struct {
	param  Argument // without its Value
	value  value
	source *syntax.Node
}

func (g given) String() string {
	if g.source != nil {
		return sourceText(g.source.Text)
	}
	text, _ := show(g.value) // a value that was given is exact
	return text
}

// List returns the arguments in the order of the parameters, without any whose value is not known.
func (a Arguments) List() []Argument {
	list := []Argument{}
	for _, g := range a.given {
		if g.value != nil || g.source != nil {
			list = append(list, Argument{g.param.Name, g.param.Type, g.String()})
		}
	}
	return list
}

// emptyArguments has a place for each parameter of a declaration.
func emptyArguments(decl *syntax.Decl) Arguments {
	var a Arguments
	for _, param := range program.Params(decl) {
		g := given{param: Argument{Name: param.Name}}
		if param.Type != nil {
			if g.param.Type = sourceText(param.Type.Text); g.param.Type == "" {
				g.param.Type = param.Type.Name // the index of an array's getter is written nowhere
			}
		}
		a.given = append(a.given, g)
	}
	return a
}

func (a *Arguments) setMessage(sender *abi.Value, wei *big.Int) {
	if sender != nil {
		a.sender.value = *sender
	}
	if wei != nil {
		a.ether.value = number{Rat: new(big.Rat).SetInt(wei)}
	}
}

// Call is a call in the source.
type Call struct {
	Callee    *syntax.Decl
	NameSpan  syntax.Span
	Arguments Arguments
}

// CallAt returns the call whose callee's name is at an offset, with that call's own argument texts. It finds none when
// it is unsure of the callee.
func CallAt(p *program.Program, file *syntax.File, offset int) (Call, bool) {
	call, ok := calls.At(p, file, offset)
	if !ok {
		return Call{}, false
	}
	args := emptyArguments(call.Callee)
	for i, param := range program.Params(call.Callee) {
		t, _ := abi.TypeOf(p, call.Callee, param)
		args.given[i].source, args.given[i].value = call.Args[i], literalAs(t, call.Args[i])
	}
	if call.Value != nil {
		args.ether = given{source: call.Value, value: literalAs(abi.Elementary("uint256"), call.Value)}
	}
	return Call{call.Callee, call.Name.Span, args}, true
}

// literalAs returns the value of an argument such as `2 ether` or `true` that is passed as an integer or a bool, or nil.
func literalAs(t *abi.Type, node *syntax.Node) value {
	if t == nil || len(node.Text) > maxExpression {
		return nil
	}
	v, _ := (&evaluator{}).evaluate(node)
	switch v := v.(type) {
	case bool:
		return v
	case number:
		if v.literal && v.fits(t) {
			return number{Rat: v.Rat}
		}
	}
	return nil
}

// sourceText puts code on one line, without its comments.
func sourceText(code string) string {
	var text strings.Builder
	end := 0
	for _, token := range syntax.Tokens(code) {
		if token.Kind == syntax.TokenComment {
			continue
		}
		if token.Span.Start > end {
			text.WriteByte(' ')
		}
		text.WriteString(code[token.Span.Start:token.Span.End])
		end = token.Span.End
	}
	return plain(text.String())
}
