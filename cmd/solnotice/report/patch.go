package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"solnotice/analysis/syntax"
	"solnotice/cmd/solnotice/terminal"
)

// Diff returns an edit to one file's comments as a patch for `git apply` or `patch -p1`. The name has forward slashes.
//
// It has no `diff --git` line, with which git would look for the file from the repository's root, and not from the
// working directory.
func Diff(name, before, after string) (string, error) {
	// Past a hundred changes, a diff of the whole text shows code as removed and added again. The code is the same in
	// both, so each gap between two tokens is compared by itself.
	oldGaps, newGaps := gaps(before), gaps(after)
	if len(oldGaps) != len(newGaps) {
		return "", fmt.Errorf("%s: the edit changes code", name)
	}
	var edits []udiff.Edit
	for i, gap := range oldGaps {
		if old, updated := before[gap.Start:gap.End], after[newGaps[i].Start:newGaps[i].End]; old != updated {
			for _, e := range udiff.Lines(old, updated) {
				edits = append(edits, udiff.Edit{Start: gap.Start + e.Start, End: gap.Start + e.End, New: e.New})
			}
		}
	}
	return udiff.ToUnified(patchName("a/"+name), patchName("b/"+name), before, edits, udiff.DefaultContextLines)
}

// gaps returns the comments and white space before each token of code, and after the last.
func gaps(text string) []syntax.Span {
	var spans []syntax.Span
	start := 0
	for _, token := range syntax.Tokens(text) {
		if token.Kind != syntax.TokenComment {
			spans, start = append(spans, syntax.Span{Start: start, End: token.Span.Start}), token.Span.End
		}
	}
	return append(spans, syntax.Span{Start: start, End: len(text)})
}

// patchName spells a name as git does: quoted where it must be, and ended by a tab if it holds a space.
func patchName(name string) string {
	var escaped strings.Builder
	for _, b := range []byte(name) {
		if b < ' ' || b == 0x7f || b == '"' || b == '\\' {
			fmt.Fprintf(&escaped, `\%03o`, b)
		} else {
			escaped.WriteByte(b)
		}
	}
	switch {
	case escaped.Len() > len(name):
		return `"` + escaped.String() + `"`
	case strings.Contains(name, " "):
		return name + "\t"
	}
	return name
}

var patchColours = map[byte]terminal.Colour{'+': terminal.Green, '-': terminal.Red, '@': terminal.Cyan}

// Patch prints a patch: byte for byte to a file or a pipe, cleaned and in colour to a terminal.
func Patch(out io.Writer, patch string) error {
	if !terminal.Is(out) {
		_, err := io.WriteString(out, patch)
		return err
	}
	p := terminal.NewPrinter(out)
	for line := range strings.Lines(patch) {
		text := strings.TrimRight(line, "\r\n")
		if colour, changed := patchColours[line[0]]; changed {
			p.Printf("%s\n", colour.Paint(text))
		} else {
			p.Printf("%s\n", text)
		}
	}
	return p.Err()
}
