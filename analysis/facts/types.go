package facts

import (
	"strings"

	"solnotice/analysis/syntax"
)

// typeRef is a type and the declaration in which its names are to be looked up. The zero typeRef is unknown.
type typeRef struct {
	*syntax.Type
	in *syntax.Decl
}

func elementary(name string) typeRef {
	return typeRef{Type: &syntax.Type{Kind: syntax.Elementary, Name: name}}
}

func named(name string, in *syntax.Decl) typeRef {
	return typeRef{&syntax.Type{Kind: syntax.Named, Name: name}, in}
}

// element returns the type of an array's elements or of a mapping's values.
func (t typeRef) element() typeRef {
	if t.Type == nil {
		return t
	}
	return typeRef{t.Elem, t.in}
}

// class is a family of types: enough to choose between most overloads, and to tell a party from an amount.
type class uint8

const (
	unknownClass class = iota
	addressClass
	contractClass // also a name that cannot be found, which is most often an imported interface
	numberClass
	boolClass
	wordClass // bytes1 to bytes32
	dataClass // bytes and string
	arrayClass
	declaredClass // a struct, enum or value type
	otherClass
)

func (w *walker) declarationOf(t typeRef) *syntax.Decl {
	if t.Type == nil || t.Kind != syntax.Named {
		return nil
	}
	return w.program.Lookup(t.in.File, t.in.Parent, t.Name)
}

func (w *walker) classOf(t typeRef) class {
	switch {
	case t.Type == nil:
		return unknownClass
	case t.Kind == syntax.Array:
		return arrayClass
	case t.Kind == syntax.Named:
		if decl := w.declarationOf(t); decl != nil && !decl.Kind.IsContract() {
			return declaredClass
		}
		return contractClass
	case t.Kind != syntax.Elementary:
		return otherClass
	case strings.HasPrefix(t.Name, "address"):
		return addressClass
	case t.Name == "bool":
		return boolClass
	case t.Name == "bytes" || t.Name == "string":
		return dataClass
	case strings.HasPrefix(t.Name, "byte"):
		return wordClass
	}
	return numberClass
}

// mayConvert reports whether a value of one type may be passed as another. It says no only when it is sure.
func (w *walker) mayConvert(from, to typeRef) bool {
	a, b := w.classOf(from), w.classOf(to)
	switch {
	case a == unknownClass || b == unknownClass:
		return true
	case a == contractClass && b == addressClass:
		return true // before 0.5
	case a != b:
		return false
	case a == declaredClass:
		return w.declarationOf(from) == w.declarationOf(to)
	case a == arrayClass:
		return w.mayConvert(from.element(), to.element())
	case a == dataClass:
		return from.Name == to.Name
	case a == numberClass:
		return from.Name[0] == to.Name[0] || from.Name[0] == 'u' // signed never becomes unsigned
	}
	return true
}

// field returns the position and type of a struct's field, or -1.
func (w *walker) field(t typeRef, name string) (int, typeRef) {
	if decl := w.declarationOf(t); decl != nil && decl.Kind == syntax.Struct {
		for i, param := range decl.Params {
			if param.Name == name {
				return i, typeRef{param.Type, decl}
			}
		}
	}
	return -1, typeRef{}
}

// localType reads the type of a local variable, which the grammar gives as an expression.
func localType(node *syntax.Node, in *syntax.Decl) typeRef {
	switch node.Kind {
	case "elementary_type":
		return elementary(node.Text)
	case "identifier", "member":
		return named(node.Text, in)
	case "index":
		return typeRef{&syntax.Type{Kind: syntax.Array, Elem: localType(node.Children[0], in).Type}, in}
	}
	return typeRef{}
}

// holdsAddress reports whether converting an address to an elementary type keeps all of it.
func holdsAddress(name string) bool {
	switch name {
	case "address", "uint", "uint160", "uint256", "bytes20", "bytes32":
		return true
	}
	return false
}
