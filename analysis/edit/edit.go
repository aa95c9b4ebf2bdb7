// Package edit changes the comments of a Solidity file. It returns plain data and writes nothing.
package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"solnotice/analysis/syntax"
)

// Edit replaces a span of a file's text. An empty span inserts.
type Edit struct {
	Span syntax.Span
	Text string
}

// Fix is a set of edits to one file that belong together.
type Fix struct {
	Title string
	Edits []Edit
	Safe  bool // mechanical: it needs no review, so plain `fix` writes it
}

// Style is how a project lays out its code. A field left at zero takes forge fmt's default.
type Style struct {
	LineLength int
	TabWidth   int
}

func (s Style) withDefaults() Style {
	if s.LineLength <= 0 {
		s.LineLength = 120
	}
	if s.TabWidth <= 0 {
		s.TabWidth = 4
	}
	return s
}

// Apply returns text with the edits made. They may come in any order; insertions at one offset keep theirs.
// It refuses edits that overlap, leave the text, or change anything but comments and white space.
func Apply(text string, edits []Edit) (string, error) {
	edited, err := splice(text, edits)
	if err != nil {
		return "", err
	}
	if !sameCode(text, edited) {
		return "", errors.New("the edit would change code, not only comments")
	}
	return edited, nil
}

func splice(text string, edits []Edit) (string, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(a.Span.Start-b.Span.Start, a.Span.End-b.Span.End)
	})
	var out strings.Builder
	done := 0
	for _, e := range edits {
		if e.Span.Start < 0 || e.Span.End < e.Span.Start || e.Span.End > len(text) {
			return "", fmt.Errorf("the edit of bytes %d to %d is outside the text", e.Span.Start, e.Span.End)
		}
		if e.Span.Start < done {
			return "", fmt.Errorf("two edits overlap at byte %d", e.Span.Start)
		}
		out.WriteString(text[done:e.Span.Start])
		out.WriteString(e.Text)
		done = e.Span.End
	}
	out.WriteString(text[done:])
	return out.String(), nil
}

func sameCode(a, b string) bool {
	return slices.EqualFunc(codeTokens(a), codeTokens(b), func(x, y syntax.Token) bool {
		return a[x.Span.Start:x.Span.End] == b[y.Span.Start:y.Span.End]
	})
}

func codeTokens(text string) []syntax.Token {
	return slices.DeleteFunc(syntax.Tokens(text), func(token syntax.Token) bool { return token.Kind == syntax.TokenComment })
}
