package edit

import (
	"sort"
	"strings"
)

const byteOrderMark = "\uFEFF"

// lineIndex finds lines without searching the text, which may be one very long line.
type lineIndex struct {
	text   string
	starts []int
}

func newLineIndex(text string) lineIndex {
	starts := []int{len(text) - len(strings.TrimPrefix(text, byteOrderMark))}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			starts = append(starts, i+1)
		}
	}
	return lineIndex{text, starts}
}

func (l lineIndex) number(offset int) int { return max(sort.SearchInts(l.starts, offset+1)-1, 0) }

// indent returns the indentation of the line around offset.
func (l lineIndex) indent(offset int) string { return indentation(l.text[l.starts[l.number(offset)]:]) }

// lineBreak returns the line break in use around offset, since a file may mix them.
func (l lineIndex) lineBreak(offset int) string {
	if len(l.starts) == 1 {
		return "\n"
	}
	before := l.text[:l.starts[max(l.number(offset), 1)]]
	if strings.HasSuffix(before, "\r\n") {
		return "\r\n"
	}
	return before[len(before)-1:]
}

// StartsLine reports whether only indentation comes before offset on its line.
func StartsLine(text string, offset int) bool {
	before := text[:IndentStart(text, offset)]
	return before == "" || before == byteOrderMark || before[len(before)-1] == '\n' || before[len(before)-1] == '\r'
}

// IndentStart returns where the spaces and tabs before an offset begin.
func IndentStart(text string, offset int) int { return len(strings.TrimRight(text[:offset], " \t")) }

// indentation returns the spaces and tabs that text starts with.
func indentation(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }

// lineBreakAt returns the line break that starts at offset, or "".
func lineBreakAt(text string, offset int) string {
	for _, lineBreak := range []string{"\r\n", "\n", "\r"} {
		if strings.HasPrefix(text[offset:], lineBreak) {
			return lineBreak
		}
	}
	return ""
}

// adjacent reports whether the white space from start to end holds no empty line.
func adjacent(text string, start, end int) bool {
	gap := strings.TrimLeft(text[start:end], " \t")
	return strings.TrimLeft(gap[len(lineBreakAt(gap, 0)):], " \t") == ""
}
