// Package position converts between byte offsets and the protocol's lines and characters.
package position

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"solnotice/analysis/syntax"
)

const byteOrderMark = "\ufeff"

// Mapper maps the positions of one text. It is immutable, and a conversion takes logarithmic time however long the line.
//
// As the protocol requires, a line ends at LF, CRLF or a lone CR, and a position past the end of a line or of the text
// means that end. A position inside a character or a CRLF means its start.
type Mapper struct {
	text     string
	encoding protocol.PositionEncodingKind
	lines    []int // where each line starts
	wide     []wideChar
}

// wideChar is a character of more than one byte.
type wideChar struct {
	start, end int
	surplus    int // bytes minus code units, from the start of the text to the end of this character
}

// ForBuffer maps text that the editor sent. Every character of it counts.
func ForBuffer(text string, encoding protocol.PositionEncodingKind) *Mapper {
	return newMapper(text, 0, encoding)
}

// ForFile maps text read from disk. An editor that opens the file hides its byte order mark, so that does not count.
func ForFile(text string, encoding protocol.PositionEncodingKind) *Mapper {
	if strings.HasPrefix(text, byteOrderMark) {
		return newMapper(text, len(byteOrderMark), encoding)
	}
	return newMapper(text, 0, encoding)
}

func newMapper(text string, start int, encoding protocol.PositionEncodingKind) *Mapper {
	m := &Mapper{text: text, encoding: encoding, lines: []int{start}}
	surplus := 0
	for i := start; i < len(text); {
		c, size := text[i], 1
		switch {
		case c == '\n', c == '\r' && !strings.HasPrefix(text[i+1:], "\n"):
			m.lines = append(m.lines, i+1)
		case c >= utf8.RuneSelf:
			var r rune
			if r, size = utf8.DecodeRuneInString(text[i:]); size > 1 {
				if encoding != protocol.PositionEncodingKindUTF8 {
					surplus += size - utf16.RuneLen(r)
				}
				m.wide = append(m.wide, wideChar{i, i + size, surplus})
			}
		}
		i += size
	}
	return m
}

// Text returns the text that is mapped.
func (m *Mapper) Text() string { return m.text }

// Position converts a byte offset.
func (m *Mapper) Position(offset int) protocol.Position {
	offset = max(offset, m.lines[0])
	line := sort.SearchInts(m.lines, offset+1) - 1
	_, units := m.locate(min(offset, m.lineEnd(line)))
	_, before := m.locate(m.lines[line])
	return protocol.Position{Line: uint32(line), Character: uint32(units - before)}
}

// Offset converts a position.
func (m *Mapper) Offset(p protocol.Position) int {
	if uint64(p.Line) >= uint64(len(m.lines)) {
		return len(m.text)
	}
	start, end := m.lines[p.Line], m.lineEnd(int(p.Line))
	_, before := m.locate(start)
	length := sort.Search(end-start, func(i int) bool {
		_, units := m.locate(start + i + 1)
		return uint64(units-before) > uint64(p.Character)
	})
	offset, _ := m.locate(start + length)
	return offset
}

// Range converts a span.
func (m *Mapper) Range(s syntax.Span) protocol.Range {
	return protocol.Range{Start: m.Position(s.Start), End: m.Position(s.End)}
}

// Span converts a range, whichever of its ends comes first.
func (m *Mapper) Span(r protocol.Range) syntax.Span {
	a, b := m.Offset(r.Start), m.Offset(r.End)
	return syntax.Span{Start: min(a, b), End: max(a, b)}
}

// lineEnd returns the offset of a line's line break, or of the end of the text.
func (m *Mapper) lineEnd(line int) int {
	if line+1 == len(m.lines) {
		return len(m.text)
	}
	next := m.lines[line+1]
	if strings.HasSuffix(m.text[:next], "\r\n") {
		return next - 2
	}
	return next - 1
}

// locate returns where the character at offset starts, and how many code units come before it in the text.
func (m *Mapper) locate(offset int) (start, units int) {
	i := sort.Search(len(m.wide), func(i int) bool { return m.wide[i].end > offset })
	if i < len(m.wide) {
		offset = min(offset, m.wide[i].start)
	}
	if i == 0 {
		return offset, offset
	}
	return offset, offset - m.wide[i-1].surplus
}
