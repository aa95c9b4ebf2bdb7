package program

import (
	"fmt"
	"strings"

	"solnotice/analysis/syntax"
)

// maxSignature stops the expansion of structs that contain themselves, or that double at every level.
const maxSignature = 1 << 16

var arrayIndex = &syntax.Type{Kind: syntax.Elementary, Name: "uint256"}

// Params returns the parameters of a declaration. A variable's are its getter's: one for each key or index.
func Params(decl *syntax.Decl) []syntax.Param {
	if decl.Kind != syntax.Variable {
		return decl.Params
	}
	params, _ := getter(decl)
	return params
}

func getter(variable *syntax.Decl) (params []syntax.Param, value syntax.Param) {
	value.Type = variable.Type
	for t := value.Type; t != nil && (t.Kind == syntax.Array || t.Kind == syntax.Mapping); t = value.Type {
		switch {
		case t.Kind == syntax.Array:
			params, value.Type = append(params, syntax.Param{Type: arrayIndex}), t.Elem
		case len(t.Params) == 2:
			params, value = append(params, t.Params[0]), t.Params[1]
		default:
			params, value = append(params, syntax.Param{Type: t.Key}), syntax.Param{Type: t.Elem}
		}
	}
	return params, value
}

// Returns gives the return values of a declaration. A variable's are its getter's, which spreads a struct's
// fields and leaves out its arrays and mappings; known is false when the variable's type cannot be found.
func (p *Program) Returns(decl *syntax.Decl) (returns []syntax.Param, known bool) {
	if decl.Kind != syntax.Variable {
		return decl.Returns, true
	}
	_, value := getter(decl)
	if value.Type == nil || value.Type.Kind != syntax.Named {
		return []syntax.Param{value}, true
	}
	named := p.lookupFrom(decl, value.Type.Name)
	if named == nil || named.Kind != syntax.Struct {
		return []syntax.Param{value}, named != nil
	}
	for _, field := range named.Params {
		if field.Type != nil && field.Type.Kind != syntax.Array && field.Type.Kind != syntax.Mapping {
			returns = append(returns, field)
		}
	}
	return returns, true
}

// Signature returns the key under which userdoc lists a function, public variable, event or error, such as
// "fill((address,uint256)[],uint8)". A type or a length that cannot be resolved stays as written.
func (p *Program) Signature(decl *syntax.Decl) string {
	w := typeWriter{program: p, spelling: byABI}
	if decl.Kind == syntax.Function && decl.Parent != nil && decl.Parent.Kind == syntax.Library {
		w.spelling = byName
	}
	w.WriteString(decl.Name)
	w.writeTuple(decl, Params(decl))
	return w.String()
}

// spelling says how a struct, enum, contract or value type is written.
type spelling uint8

const (
	byABI      spelling = iota
	byName              // as in the signature of a library's function
	byIdentity          // so that no two types look the same, as they can in the ABI
)

type typeWriter struct {
	strings.Builder
	program    *Program
	spelling   spelling
	unresolved bool // it has kept a type or a length as it was written
}

func (w *typeWriter) writeTuple(in *syntax.Decl, params []syntax.Param) {
	w.WriteByte('(')
	for i, param := range params {
		if w.spelling == byABI && w.Len() > maxSignature {
			break
		}
		if i > 0 {
			w.WriteByte(',')
		}
		w.writeType(in, param.Type)
		if w.spelling != byABI && param.Location == "storage" {
			w.WriteString(" storage")
		}
	}
	w.WriteByte(')')
}

func (w *typeWriter) writeType(in *syntax.Decl, t *syntax.Type) {
	if t == nil {
		return
	}
	switch t.Kind {
	case syntax.Elementary:
		w.WriteString(canonical(t.Name))
	case syntax.Named:
		w.writeNamed(t.Name, w.program.lookupFrom(in, t.Name))
	case syntax.Array:
		w.writeType(in, t.Elem)
		length, known := w.program.arrayLength(in, t)
		w.WriteString("[" + length + "]")
		w.unresolved = w.unresolved || !known
	case syntax.Mapping:
		w.WriteString("mapping(")
		w.writeType(in, t.Key)
		w.WriteString(" => ")
		w.writeType(in, t.Elem)
		w.WriteByte(')')
	case syntax.FunctionType:
		if w.WriteString("function"); w.spelling == byIdentity {
			w.writeTuple(in, t.Params)
			w.writeTuple(in, t.Returns)
		}
	}
}

func (w *typeWriter) writeNamed(written string, decl *syntax.Decl) {
	w.unresolved = w.unresolved || decl == nil
	switch {
	case w.spelling == byIdentity && decl == nil:
		w.WriteString(lastPart(written))
	case w.spelling == byIdentity:
		fmt.Fprintf(&w.Builder, "%p", decl)
	case decl == nil:
		w.WriteString(written)
	case decl.Kind == syntax.ValueType && decl.Type != nil:
		w.WriteString(canonical(decl.Type.Name))
	case w.spelling == byName:
		w.WriteString(decl.QualifiedName())
	case decl.Kind == syntax.Struct:
		w.writeTuple(decl, decl.Params)
	case decl.Kind == syntax.Enum:
		w.WriteString("uint8")
	default:
		w.WriteString("address")
	}
}

// canonical returns the ABI's name for an elementary type.
func canonical(name string) string {
	switch name {
	case "uint", "int":
		return name + "256"
	case "fixed", "ufixed":
		return name + "128x18"
	case "byte":
		return "bytes1"
	case "address payable":
		return "address"
	}
	return name
}
