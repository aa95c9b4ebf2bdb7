package position

import (
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
)

// stop is a place where a cursor can stand.
type stop struct {
	offset   int
	position protocol.Position
}

// stops is the naive reference: it walks a text one character at a time.
type stops []stop

func walk(text string, start int, encoding protocol.PositionEncodingKind) stops {
	all := stops{{offset: start}}
	for here := all[0]; here.offset < len(text); all = append(all, here) {
		r, size := utf8.DecodeRuneInString(text[here.offset:])
		switch {
		case strings.HasPrefix(text[here.offset:], "\r\n"):
			size = 2
			fallthrough
		case r == '\r', r == '\n':
			here.position = at(here.position.Line+1, 0)
		case encoding == inUTF8:
			here.position.Character += uint32(size)
		default:
			here.position.Character += uint32(len(utf16.Encode([]rune{r})))
		}
		here.offset += size
	}
	return all
}

// last returns the last stop that is not past something, or else the first.
func (all stops) last(past func(stop) bool) stop {
	i := slices.IndexFunc(all, past)
	if i < 0 {
		i = len(all)
	}
	return all[max(i-1, 0)]
}

func (all stops) offset(p protocol.Position) int {
	return all.last(func(s stop) bool {
		return s.position.Line > p.Line || s.position.Line == p.Line && s.position.Character > p.Character
	}).offset
}

func agree(t *testing.T, m *Mapper, want stops) {
	t.Helper()
	for offset := -1; offset <= len(m.Text())+1; offset++ {
		p := want.last(func(s stop) bool { return s.offset > offset }).position
		if got := m.Position(offset); got != p {
			t.Fatalf("%q: Position(%d) = %v, want %v", m.Text(), offset, got, p)
		}
		for _, p := range []protocol.Position{p, at(p.Line, p.Character+1), at(p.Line, math.MaxUint32), at(p.Line+1, p.Character)} {
			if got := m.Offset(p); got != want.offset(p) {
				t.Fatalf("%q: Offset(%v) = %d, want %d", m.Text(), p, got, want.offset(p))
			}
		}
	}
}

// changesFrom reads five bytes for each change: two positions, and how many bytes of typed it inserts.
func changesFrom(script []byte, typed string) (changes []Change) {
	number := func(b, limit byte) uint32 {
		if b == math.MaxUint8 {
			return math.MaxUint32
		}
		return uint32(b % limit)
	}
	for b := range slices.Chunk(script[:len(script)/5*5], 5) {
		size := min(int(b[4]%8), len(typed))
		change := Change{Text: typed[:size]}
		if typed = typed[size:]; b[4] != math.MaxUint8 {
			change.Range = &protocol.Range{Start: at(number(b[0], 8), number(b[1], 16)), End: at(number(b[2], 8), number(b[3], 16))}
		}
		changes = append(changes, change)
	}
	return changes
}

func FuzzMapper(f *testing.F) {
	for _, narrow := range []bool{false, true} {
		f.Add("", "", []byte{}, narrow)
		f.Add("\ufeffa😀b\r\ncé\r中\n", "😀\r\n", []byte{2, 1, 2, 1, 4, 1, 0, 1, 2, 1, 0, 3, 0, 255, 1}, narrow)
		f.Add("a\rb\nc", "\n\r", []byte{1, 0, 1, 1, 0, 0, 9, 2, 0, 1, 255, 0, 0, 0, 1}, narrow) // joins CR and LF
		f.Add("\xf0\x9f\n\x98\x80\xff\xed\xa0\x80", "\xc3\xa9x", []byte{0, 2, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 0, 255}, narrow)
	}
	f.Fuzz(func(t *testing.T, text, typed string, script []byte, narrow bool) {
		if len(text)+len(typed)+len(script) > 300 {
			t.Skip("the reference takes quadratic time")
		}
		encoding := map[bool]protocol.PositionEncodingKind{true: inUTF8, false: inUTF16}[narrow]
		agree(t, ForFile(text, encoding), walk(text, len(text)-len(strings.TrimPrefix(text, "\ufeff")), encoding))
		m := ForBuffer(text, encoding)
		agree(t, m, walk(text, 0, encoding))

		changes := changesFrom(script, typed)
		for _, change := range changes {
			from, to := 0, len(text)
			if before := walk(text, 0, encoding); change.Range != nil {
				from, to = before.offset(change.Range.Start), before.offset(change.Range.End)
			}
			text = text[:min(from, to)] + change.Text + text[max(from, to):]
		}
		if m = m.Changed(changes); m.Text() != text {
			t.Fatalf("the changes gave %q, want %q", m.Text(), text)
		}
		agree(t, m, walk(text, 0, encoding))
	})
}
