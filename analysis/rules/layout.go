package rules

import "strings"

// indentStart returns where the blanks before an offset begin.
func indentStart(text string, offset int) int { return len(strings.TrimRight(text[:offset], " \t")) }

// startsLine reports whether only blanks stand before an offset on its line.
func startsLine(text string, offset int) bool {
	before := text[:indentStart(text, offset)]
	return before == "" || before == "\uFEFF" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r")
}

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
	return lineBreak + text[indentStart(text, offset):offset]
}
