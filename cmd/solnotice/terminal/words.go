package terminal

import (
	"fmt"

	"solnotice/analysis/syntax"
)

// Count returns "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// NameOf returns "Token.transfer", or the bare name of a declaration at the top level.
func NameOf(decl *syntax.Decl) string {
	if decl.Parent == nil {
		return decl.Name
	}
	return decl.Parent.Name + "." + decl.Name
}
