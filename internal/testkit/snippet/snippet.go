// Package snippet turns a few lines of Solidity into a declaration, for tests.
package snippet

import (
	"strings"
	"testing"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

// First puts members in a contract named C, and returns the first of them. others follow the contract.
func First(t testing.TB, members string, others ...string) (*program.Program, *syntax.Decl) {
	t.Helper()
	file, err := syntax.Parse("C.sol", "abstract contract C {\n"+members+"\n}\n"+strings.Join(others, "\n"))
	if err != nil {
		t.Fatal(err)
	}
	if len(file.Errors) > 0 {
		t.Fatalf("syntax errors in %s", members)
	}
	return program.Single(file), file.Decls[0].Members[0]
}
