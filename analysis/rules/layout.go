package rules

import (
	"strings"

	"solnotice/analysis/edit"
)

// lineBreaks counts the line breaks between two offsets.
func lineBreaks(text string, start, end int) int {
	gap := text[start:end]
	return max(strings.Count(gap, "\n"), strings.Count(gap, "\r"))
}

// newLineLike returns the line break and indentation that start a new line level with the one at an offset.
func newLineLike(text string, offset int) string {
	lineBreak := "\n"
	if i := strings.IndexByte(text, '\n'); i > 0 && text[i-1] == '\r' {
		lineBreak = "\r\n"
	}
	return lineBreak + text[edit.IndentStart(text, offset):offset]
}
