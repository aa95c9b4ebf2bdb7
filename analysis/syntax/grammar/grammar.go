// Package grammar holds the tree-sitter parser that is generated from grammar.js.
package grammar

// The Go binding loads ABI 14 at most. The JSON files that the generator also writes serve other bindings.
//go:generate tree-sitter generate --abi 14 --output . grammar.js
//go:generate rm grammar.json node-types.json tree_sitter/alloc.h tree_sitter/array.h

// #cgo CFLAGS: -std=c11
// #include "tree_sitter/parser.h"
// const TSLanguage *tree_sitter_solidity(void);
import "C"

import (
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// Language returns the Solidity grammar.
func Language() *sitter.Language {
	return sitter.NewLanguage(unsafe.Pointer(C.tree_sitter_solidity()))
}
