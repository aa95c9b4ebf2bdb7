package syntax

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// Lines turns offsets into the lines and columns that people read.
//
// A line ends at LF or CRLF. A lone CR ends one only in a text without any LF: elsewhere solc, git and Vim count none.
type Lines struct {
	text   string
	starts []int
	marks  []mark // keeps Position quick on a file that is one long line
}

// mark says how many characters precede an offset.
type mark struct{ offset, characters int }

const markSpacing = 512

// NewLines indexes a text.
func NewLines(text string) *Lines {
	first := len(text) - len(strings.TrimPrefix(text, byteOrderMark))
	lines := &Lines{text: text, starts: []int{first}, marks: []mark{{}}}
	lineBreak := '\n'
	if !strings.Contains(text, "\n") {
		lineBreak = '\r'
	}
	characters := 0
	for offset, r := range text {
		if r == lineBreak {
			lines.starts = append(lines.starts, offset+1)
		}
		if characters++; characters%markSpacing == 0 {
			lines.marks = append(lines.marks, mark{offset, characters - 1})
		}
	}
	return lines
}

// Count returns the number of lines. A final line break opens an empty last line.
func (l *Lines) Count() int { return len(l.starts) }

// Position returns the 1-based line and column of an offset. Columns count characters, and a BOM is none.
func (l *Lines) Position(offset int) (line, column int) {
	offset = min(max(offset, l.starts[0]), len(l.text))
	line = sort.SearchInts(l.starts, offset+1)
	return line, l.charactersBefore(offset) - l.charactersBefore(l.starts[line-1]) + 1
}

func (l *Lines) charactersBefore(offset int) int {
	from := l.marks[sort.Search(len(l.marks), func(i int) bool { return l.marks[i].offset > offset })-1]
	return from.characters + utf8.RuneCountInString(l.text[from.offset:offset])
}

// Line returns the 1-based line n without its line break or a BOM. A line that does not exist is an empty span.
func (l *Lines) Line(n int) Span {
	switch {
	case n < 1:
		return Span{}
	case n > len(l.starts):
		return Span{len(l.text), len(l.text)}
	case n == len(l.starts):
		return Span{l.starts[n-1], len(l.text)}
	}
	start := l.starts[n-1]
	return Span{start, start + len(strings.TrimSuffix(l.text[start:l.starts[n]-1], "\r"))}
}
