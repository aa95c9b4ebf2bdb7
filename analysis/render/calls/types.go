package calls

import (
	"math/big"
	"slices"
	"strings"

	"solnotice/analysis/render/abi"
	"solnotice/analysis/syntax"
)

type shape uint8

const (
	unknown shape = iota
	elementary
	declared // a contract, struct, enum or value type
	array
	mapping
	numberLiteral
	stringLiteral
)

// typ is as much of a type as choosing an overload needs. The zero typ is unknown.
type typ struct {
	shape   shape
	basic   *abi.Type // of an elementary type
	payable bool
	decl    *syntax.Decl
	elem    *typ     // of an array or a mapping
	fixed   bool     // an array has a length
	number  *big.Int // a number literal's value, if it is a plain integer
}

func basic(name string) typ {
	if t := abi.Elementary(name); t != nil {
		return typ{shape: elementary, basic: t, payable: strings.HasSuffix(name, "payable")}
	}
	return typ{}
}

func instanceOf(decl *syntax.Decl) typ {
	if decl != nil && (decl.Kind.IsContract() || decl.Kind == syntax.Struct || decl.Kind == syntax.Enum || decl.Kind == syntax.ValueType) {
		return typ{shape: declared, decl: decl}
	}
	return typ{}
}

func (t typ) is(kinds ...abi.Kind) bool {
	return t.shape == elementary && slices.Contains(kinds, t.basic.Kind)
}

func (t typ) isContract() bool { return t.shape == declared && t.decl.Kind.IsContract() }

// declared resolves a type written in a declaration.
func (s *scope) declared(in *syntax.Decl, t *syntax.Type) typ {
	if t == nil {
		return typ{}
	}
	switch t.Kind {
	case syntax.Elementary:
		return basic(t.Name)
	case syntax.Named:
		return instanceOf(s.program.Lookup(in.File, in.Parent, t.Name))
	case syntax.Array:
		return typ{shape: array, elem: new(s.declared(in, t.Elem)), fixed: t.Length != ""}
	case syntax.Mapping:
		return typ{shape: mapping, elem: new(s.declared(in, t.Elem))}
	}
	return typ{}
}

// written resolves a type written in a body.
func (s *scope) written(node *syntax.Node) typ {
	switch node.Kind {
	case "elementary_type":
		return basic(strings.Join(strings.Fields(node.Text), " "))
	case "index", "array_type":
		return typ{shape: array, elem: new(s.written(node.Children[0])), fixed: len(node.Children) > 1}
	case "mapping":
		if value := node.Last(); value.Kind == "parameter" {
			return typ{shape: mapping, elem: new(s.written(value.Children[0]))}
		}
	}
	return instanceOf(s.named(node))
}

// fit says whether a value converts implicitly. The fit of several values is the least of theirs.
type fit uint8

const (
	no fit = iota
	maybe
	yes
)

func fitIf(condition bool, then fit) fit {
	if condition {
		return then
	}
	return no
}

func (s *scope) converts(from, to typ) fit {
	loose := s.oldest < strictTypes
	switch {
	case from.shape == unknown || to.shape == unknown:
		return maybe
	case from.shape == numberLiteral && to.is(abi.Uint, abi.Int):
		if from.number == nil || to.basic.Decimals > 0 {
			return maybe
		}
		return max(fitIf(to.basic.Holds(from.number), yes), fitIf(loose, maybe))
	case from.shape == numberLiteral:
		return fitIf(to.is(abi.FixedBytes) || loose && to.is(abi.Address), maybe)
	case from.shape == stringLiteral:
		return max(fitIf(to.is(abi.Bytes), yes), fitIf(to.is(abi.String, abi.FixedBytes), maybe))
	case loose && to.is(abi.Address) && (from.isContract() || from.is(abi.Uint)):
		return maybe
	case from.shape != to.shape:
		return no
	case from.shape == elementary:
		return widens(from, to)
	case from.isContract():
		order, complete := s.program.Linearize(from.decl)
		return max(fitIf(slices.Contains(order, to.decl), yes), fitIf(!complete && to.isContract(), maybe))
	}
	return same(from, to)
}

func widens(from, to typ) fit {
	a, b := from.basic, to.basic
	switch {
	case a.Kind == abi.Uint && b.Kind == abi.Int:
		return fitIf(a.Size < b.Size, maybe) // before 0.8.1
	case a.Kind != b.Kind || a.Size > b.Size:
		return no
	case to.payable && !from.payable || a.Decimals != b.Decimals:
		return maybe
	}
	return yes
}

// same says whether two types are one.
func same(a, b typ) fit {
	switch {
	case a.shape == unknown || b.shape == unknown:
		return maybe
	case a.shape != b.shape || a.decl != b.decl || a.fixed != b.fixed:
		return no
	case a.shape == elementary:
		return min(widens(a, b), widens(b, a))
	case a.shape == declared:
		return yes
	case a.shape == array && !a.fixed:
		return same(*a.elem, *b.elem)
	case a.elem != nil: // lengths and keys are not compared
		return min(maybe, same(*a.elem, *b.elem))
	}
	return maybe
}
