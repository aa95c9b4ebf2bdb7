package report

import (
	"fmt"
	"io"
	"slices"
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
	lines, err := diffLines(before, edits)
	if err != nil {
		return "", err
	}
	return udiff.UnifiedDiff{From: patchName("a/" + name), To: patchName("b/" + name), Hunks: hunks(lines)}.String(), nil
}

// editsAtOnce keeps the work linear: for each edit, udiff counts lines from the start of the text that it is given.
const editsAtOnce = 64

// diffLines returns every line of a text, as kept or removed, among those that some edits add.
func diffLines(text string, edits []udiff.Edit) (lines []udiff.Line, err error) {
	for start := 0; len(edits) > 0; {
		n, end := min(editsAtOnce, len(edits)), len(text)
		for n < len(edits) && !strings.Contains(text[edits[n-1].End:edits[n].Start], "\n") {
			n++
		}
		if n < len(edits) {
			end = strings.LastIndexByte(text[:edits[n].Start], '\n') + 1
		}
		for i := range edits[:n] {
			edits[i].Start, edits[i].End = edits[i].Start-start, edits[i].End-start
		}
		part, err := udiff.ToUnifiedDiff("", "", text[start:end], edits[:n], end-start)
		if err != nil {
			return nil, err
		}
		lines, edits, start = append(lines, part.Hunks[0].Lines...), edits[n:], end
	}
	return lines, nil
}

// hunks leaves out the lines that are far from any change.
func hunks(lines []udiff.Line) (all []*udiff.Hunk) {
	from, to, open := 1, 1, false
	for i, line := range lines {
		around := lines[max(i-udiff.DefaultContextLines, 0):min(i+udiff.DefaultContextLines+1, len(lines))]
		shown := slices.ContainsFunc(around, func(l udiff.Line) bool { return l.Kind != udiff.Equal })
		if shown && !open {
			all = append(all, &udiff.Hunk{FromLine: from, ToLine: to})
		}
		if open = shown; open {
			all[len(all)-1].Lines = append(all[len(all)-1].Lines, line)
		}
		if line.Kind != udiff.Insert {
			from++
		}
		if line.Kind != udiff.Delete {
			to++
		}
	}
	return all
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
