// Package syntax reads Solidity into plain declarations. It is the only package that knows the parser.
//
// Everything that it hands out is immutable and safe to share between goroutines. Offsets are bytes into File.Text.
package syntax

import (
	"iter"
	"sync"
)

// Span is a half-open range of bytes.
type Span struct{ Start, End int }

// Empty reports whether the span holds no bytes.
func (s Span) Empty() bool { return s.End <= s.Start }

// Contains reports whether offset is in the span or touches its end, as a cursor does.
func (s Span) Contains(offset int) bool { return s.Start <= offset && offset <= s.End }

// File is one source file. Half-typed code still yields the declarations around it.
type File struct {
	Path     string
	Text     string   // exactly as saved, with any BOM, CRLF or bytes that are not UTF-8
	Versions []string // the constraint of each `pragma solidity`, such as "^0.8.20"
	Imports  []Import
	Decls    []*Decl   // top level, in source order
	Comments []Comment // all of them, in source order
	Errors   []Span    // syntax errors outside function bodies

	trees sync.Map // from Span to *Node
}

// All yields every declaration in source order, each contract before its members.
func (f *File) All() iter.Seq[*Decl] {
	return func(yield func(*Decl) bool) {
		for _, decl := range f.Decls {
			if !yield(decl) {
				return
			}
			for _, member := range decl.Members {
				if !yield(member) {
					return
				}
			}
		}
	}
}

// Slice returns the text of a span.
func (f *File) Slice(s Span) string { return f.Text[s.Start:s.End] }

// Import is one import directive.
type Import struct {
	Path     string
	PathSpan Span     // with its quotes
	Alias    string   // X in `import "p" as X` and `import * as X from "p"`
	Symbols  []Symbol // `import {A, B as C} from "p"`
}

// Symbol is a name imported from another file. Alias is the name it has here, and equals Name without `as`.
type Symbol struct{ Name, Alias string }

// Comment is one comment of any style. A line comment ends before its line break.
type Comment struct {
	Span Span
	Text string // with its delimiters
}

// Kind says what a declaration declares.
type Kind uint8

// The kinds of declaration.
const (
	Contract Kind = iota + 1
	Interface
	Library
	Function
	Constructor // also the 0.4 form, a function named after its contract
	Fallback    // also the unnamed function of 0.5 and earlier
	Receive
	Modifier
	Variable
	Event
	Error
	Struct
	Enum
	ValueType // type Price is uint128
	Using
)

// IsContract reports whether the kind is a contract, interface or library.
func (k Kind) IsContract() bool { return k == Contract || k == Interface || k == Library }

// Decl is a declaration at the top level or in a contract. Fields that do not apply to its kind are zero.
type Decl struct {
	Name     string // the keyword for a constructor, fallback or receive; the library for a Using
	NameSpan Span
	Span     Span      // from its first token to its last, without comments
	Leading  []Comment // every comment between the previous token and its first token
	File     *File
	Parent   *Decl // the enclosing contract, interface or library

	Kind     Kind
	Abstract bool
	Virtual  bool
	Override bool
	Global   bool // of a Using
	Broken   bool // a syntax error outside its body and members means that the fields may be incomplete

	Bases   []Invocation
	Members []*Decl

	Params     []Param // also a struct's fields and an enum's values
	Returns    []Param
	Type       *Type    // of a variable, under a value type, or after a Using's `for` (nil for `*`)
	Visibility string   // as written; empty when left out
	Mutability string   // as written: pure, view, payable, constant, immutable, transient or empty
	Overrides  []string // the names in override(A, Pkg.B)
	Modifiers  []Invocation
	Body       Span     // of a function, modifier or contract, with its braces; empty when there is none
	Value      Span     // a variable's initial value
	Attached   []string // the functions in `using {f, Lib.g} for T`, which has no Name
}

// QualifiedName returns "Token.transfer", or the bare name of a declaration at the top level.
func (d *Decl) QualifiedName() string {
	if d.Parent == nil {
		return d.Name
	}
	return d.Parent.Name + "." + d.Name
}

// IsPublic reports whether a function, constructor or variable can be reached from outside its contract.
// A function with no visibility is public, as in 0.4, unless it is free or still being typed.
func (d *Decl) IsPublic() bool {
	if d.Parent == nil {
		return false
	}
	switch d.Kind {
	case Variable:
		return d.Visibility == "public"
	case Constructor:
		return d.Visibility != "internal" && !d.Parent.Abstract
	case Function, Fallback, Receive:
		unwritten := d.Visibility == "" && (!d.Broken || d.Kind != Function || d.Parent.Kind == Interface)
		return unwritten || d.Visibility == "public" || d.Visibility == "external"
	}
	return false
}

// Invocation is a base contract or a modifier, with the arguments passed to it.
type Invocation struct {
	Name string // may be qualified: Pkg.Base
	Span Span   // name and arguments
	Args []Span
}

// Param is a parameter, return value, struct field or enum value. Name may be empty.
type Param struct {
	Name     string
	NameSpan Span
	Type     *Type
	Location string // memory, storage, calldata or empty
}

// TypeKind says what shape a type has.
type TypeKind uint8

// The shapes of type.
const (
	Elementary TypeKind = iota + 1
	Named
	Array
	Mapping
	FunctionType
)

// Type is a type as written. Declarations may share one.
type Type struct {
	Kind    TypeKind
	Text    string  // its source, with any comments
	Name    string  // Elementary: "uint", "address payable". Named: "Pkg.Order"
	Elem    *Type   // an array's element, a mapping's value
	Length  string  // an array's length expression; empty when dynamic
	Key     *Type   // a mapping's key
	Params  []Param // of a function type; for a mapping, its key and its value with their names
	Returns []Param // of a function type
}

// IsReadOnly reports whether it is declared view, pure or constant.
func (d *Decl) IsReadOnly() bool {
	return d.Mutability == "view" || d.Mutability == "pure" || d.Mutability == "constant"
}
