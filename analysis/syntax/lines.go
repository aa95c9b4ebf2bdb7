package syntax

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// Lines turns offsets into the lines and columns that people read.
//
// A line ends at LF or CRLF. A lone CR ends one only in a text without any LF: elsewhere solc, git and Vim count none.
type Lines struct {
	text   string
	starts []int
	marks  func() []mark // keeps Position quick on a very long line
}

// mark says how many characters precede an offset.
type mark struct{ offset, characters int }

const markSpacing = 512

// NewLines indexes a text.
func NewLines(text string) *Lines {
	lineBreak := "\n"
	if !strings.Contains(text, lineBreak) {
		lineBreak = "\r"
	}
	starts := make([]int, 1+strings.Count(text, lineBreak))
	starts[0] = len(text) - len(strings.TrimPrefix(text, byteOrderMark))
	for i, start := range starts[:len(starts)-1] {
		starts[i+1] = start + strings.IndexByte(text[start:], lineBreak[0]) + 1
	}
	return &Lines{text, starts, sync.OnceValue(func() []mark { return marksOf(text) })}
}

func marksOf(text string) []mark {
	marks, characters := []mark{{}}, 0
	for offset := range text {
		if characters++; characters%markSpacing == 0 {
			marks = append(marks, mark{offset, characters - 1})
		}
	}
	return marks
}

// Count returns the number of lines. A final line break opens an empty last line.
func (l *Lines) Count() int { return len(l.starts) }

// Position returns the 1-based line and column of an offset. Columns count characters, and a BOM is none.
func (l *Lines) Position(offset int) (line, column int) {
	offset = min(max(offset, l.starts[0]), len(l.text))
	line = sort.SearchInts(l.starts, offset+1)
	if before := l.text[l.starts[line-1]:offset]; len(before) <= markSpacing {
		return line, utf8.RuneCountInString(before) + 1
	}
	return line, l.charactersBefore(offset) - l.charactersBefore(l.starts[line-1]) + 1
}

func (l *Lines) charactersBefore(offset int) int {
	marks := l.marks()
	from := marks[sort.Search(len(marks), func(i int) bool { return marks[i].offset > offset })-1]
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
