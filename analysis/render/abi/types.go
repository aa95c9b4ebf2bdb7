// Package abi reads calldata: it resolves a function's parameter types, computes its selector, decodes its arguments
// and writes them as text that cannot pass for anything else.
package abi

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

// Bounds on the parameters of one function. They stop structs that contain themselves or double at every level.
const (
	maxTypes     = 4096
	maxTypeDepth = 64
)

const wordSize = 32

// Kind says how a type is encoded.
type Kind uint8

// The kinds of type. A contract is an Address, and a value type is what lies under it.
const (
	Uint Kind = iota + 1
	Int
	Bool
	Address
	FixedBytes // also an external function: an address and a selector
	Bytes
	String
	Enum
	Array
	Struct
)

// Type is a type with every name resolved.
type Type struct {
	Kind     Kind
	Size     int          // in bytes, of a Uint, Int or FixedBytes
	Decimals int          // of a fixed-point Uint or Int
	Elem     *Type        // of an Array
	Length   int          // of an Array; 0 when the calldata gives it
	Fields   []Field      // of a Struct
	Enum     *syntax.Decl // of an Enum

	dynamic bool
	// inline is the size of a static type, or of the heads of a struct's or a fixed array's items. It stops growing
	// beyond MaxCalldata.
	inline int
}

// Field is a parameter, or a member of a struct. Name may be empty.
type Field struct {
	Name string
	Type *Type
}

// Holds reports whether a number is in the range of a Uint or an Int.
func (t *Type) Holds(n *big.Int) bool {
	if t.Kind == Uint {
		return n.Sign() >= 0 && n.BitLen() <= 8*t.Size
	}
	if n.Sign() < 0 {
		n = new(big.Int).Not(n)
	}
	return n.BitLen() < 8*t.Size
}

// head is the room that a value takes among its siblings.
func (t *Type) head() int {
	if t.dynamic {
		return wordSize
	}
	return t.inline
}

// Elementary returns the type of a name such as "uint" or "bytes4", or nil.
func Elementary(name string) *Type {
	t := &Type{inline: wordSize}
	family := name
	if digit := strings.IndexAny(name, "0123456789"); digit >= 0 {
		family = name[:digit]
	}
	sizeText, decimalsText, _ := strings.Cut(name[len(family):], "x")
	size, _ := strconv.Atoi(sizeText)
	switch family {
	case "bool":
		t.Kind = Bool
	case "address", "address payable":
		t.Kind = Address
	case "string":
		t.Kind, t.dynamic = String, true
	case "byte":
		t.Kind, t.Size = FixedBytes, 1
	case "bytes":
		if t.Kind, t.Size = FixedBytes, size; sizeText == "" {
			t.Kind, t.dynamic = Bytes, true
		}
	case "uint", "int":
		if t.Kind, t.Size = Int, size/8; sizeText == "" {
			t.Size = wordSize
		}
	case "ufixed", "fixed":
		t.Kind, t.Size = Int, size/8
		if t.Decimals, _ = strconv.Atoi(decimalsText); sizeText == "" {
			t.Size, t.Decimals = 16, 18
		}
	default:
		return nil
	}
	if family[0] == 'u' {
		t.Kind = Uint
	}
	if t.Size > wordSize || t.Decimals > 80 {
		return nil
	}
	return t
}

// Params returns the parameters of a function, getter, event or error as one Struct.
func Params(p *program.Program, decl *syntax.Decl) (*Type, error) {
	if decl.Broken {
		return nil, errors.New("its declaration has a syntax error")
	}
	return (&resolver{program: p}).tuple(decl, program.Params(decl), 0)
}

// TypeOf resolves one parameter of a declaration.
func TypeOf(p *program.Program, decl *syntax.Decl, param syntax.Param) (*Type, error) {
	return (&resolver{program: p}).resolve(decl, param.Type, 0)
}

type resolver struct {
	program *program.Program
	count   int
}

func (r *resolver) tuple(in *syntax.Decl, params []syntax.Param, depth int) (*Type, error) {
	tuple := &Type{Kind: Struct}
	for _, param := range params {
		var t *Type
		var err error
		if param.Location == "storage" { // a library is passed the slot
			t, err = Elementary("uint256"), r.checkNames(in, param.Type)
		} else {
			t, err = r.resolve(in, param.Type, depth+1)
		}
		if err != nil {
			return nil, err
		}
		tuple.Fields = append(tuple.Fields, Field{param.Name, t})
		tuple.dynamic = tuple.dynamic || t.dynamic
		tuple.inline = min(tuple.inline+t.head(), MaxCalldata+1)
	}
	return tuple, nil
}

func (r *resolver) resolve(in *syntax.Decl, written *syntax.Type, depth int) (*Type, error) {
	if r.count++; r.count > maxTypes || depth > maxTypeDepth {
		return nil, fmt.Errorf("its parameters hold more than %d types, or nest deeper than %d", maxTypes, maxTypeDepth)
	}
	if written == nil {
		return nil, errors.New("a parameter has no type")
	}
	switch written.Kind {
	case syntax.Elementary:
		if t := Elementary(written.Name); t != nil {
			return t, nil
		}
	case syntax.FunctionType:
		return Elementary("bytes24"), nil
	case syntax.Named:
		return r.named(in, written.Name, depth)
	case syntax.Array:
		return r.array(in, written, depth)
	}
	return nil, fmt.Errorf("%s cannot be passed in calldata", written.Text)
}

func (r *resolver) lookup(in *syntax.Decl, name string) (*syntax.Decl, error) {
	decl := r.program.Lookup(in.File, in.Parent, name)
	if decl == nil || decl.Broken && !decl.Kind.IsContract() {
		return nil, fmt.Errorf("the type %s cannot be found", name)
	}
	return decl, nil
}

func (r *resolver) named(in *syntax.Decl, name string, depth int) (*Type, error) {
	decl, err := r.lookup(in, name)
	switch {
	case err != nil:
		return nil, err
	case decl.Kind.IsContract():
		return Elementary("address"), nil
	case decl.Kind == syntax.ValueType:
		return r.resolve(decl, decl.Type, depth+1)
	case decl.Kind == syntax.Enum && len(decl.Params) > 0 && len(decl.Params) <= 256:
		return &Type{Kind: Enum, Enum: decl, inline: wordSize}, nil
	case decl.Kind == syntax.Struct && len(decl.Params) > 0:
		return r.tuple(decl, decl.Params, depth)
	}
	return nil, fmt.Errorf("%s cannot be passed in calldata", name)
}

func (r *resolver) array(in *syntax.Decl, written *syntax.Type, depth int) (*Type, error) {
	elem, err := r.resolve(in, written.Elem, depth+1)
	if err != nil {
		return nil, err
	}
	length, err := r.length(in, written)
	if err != nil {
		return nil, err
	}
	inline := int(min(int64(length)*int64(elem.head()), MaxCalldata+1))
	return &Type{Kind: Array, Elem: elem, Length: length, dynamic: elem.dynamic || length == 0, inline: inline}, nil
}

// length reads an array's length off a signature, so that the decoder and the selector cannot disagree on it.
func (r *resolver) length(in *syntax.Decl, array *syntax.Type) (int, error) {
	if array.Length == "" {
		return 0, nil
	}
	bare := syntax.Param{Type: &syntax.Type{Kind: syntax.Array, Length: array.Length}}
	signature := r.program.Signature(&syntax.Decl{File: in.File, Parent: in.Parent, Params: []syntax.Param{bare}})
	length, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimPrefix(signature, "(["), "])"), 10, 32)
	if err != nil || length < 1 {
		return 0, fmt.Errorf("the array length %s cannot be worked out", array.Length)
	}
	return int(length), nil
}

// checkNames makes sure that the signature of a storage reference is spelt as solc spells it.
func (r *resolver) checkNames(in *syntax.Decl, written *syntax.Type) (err error) {
	for t := written; t != nil && err == nil; t = t.Elem {
		switch t.Kind {
		case syntax.Named:
			_, err = r.lookup(in, t.Name)
		case syntax.Array:
			_, err = r.length(in, t)
		case syntax.Mapping:
			err = r.checkNames(in, t.Key)
		}
	}
	return err
}
