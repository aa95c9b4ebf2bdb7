package position

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"solnotice/analysis/syntax"
)

const (
	inUTF8  = protocol.PositionEncodingKindUTF8
	inUTF16 = protocol.PositionEncodingKindUTF16
)

func at(line, character uint32) protocol.Position {
	return protocol.Position{Line: line, Character: character}
}

// The text is built piece by piece, so each boundary's position is known without a second mapper.
func TestRandomTextsMapBothWays(t *testing.T) {
	pieces := []string{"a", " ", "\t", "é", "中", "😀", "\ufeff", "\ufffd", "\u2028", "\f", "\xff", "\n", "\r\n", "\r"}
	random := rand.New(rand.NewPCG(7, 11))
	for range 2000 {
		encoding := []protocol.PositionEncodingKind{inUTF8, inUTF16}[random.IntN(2)]
		var text string
		var here protocol.Position
		boundaries := map[int]protocol.Position{0: here}
		for range random.IntN(24) {
			piece := pieces[random.IntN(len(pieces))]
			switch {
			case piece == "\n" && strings.HasSuffix(text, "\r"):
				continue
			case strings.ContainsAny(piece, "\r\n"):
				here = at(here.Line+1, 0)
			case encoding == inUTF8:
				here.Character += uint32(len(piece))
			default:
				here.Character += uint32(len(utf16.Encode([]rune(piece))))
			}
			text += piece
			boundaries[len(text)] = here
		}

		m := ForBuffer(text, encoding)
		start := 0
		for offset := range len(text) + 1 {
			if _, ok := boundaries[offset]; ok {
				start = offset
			}
			want := boundaries[start]
			if got := m.Position(offset); got != want {
				t.Fatalf("%q in %s: Position(%d) = %v, want %v", text, encoding, offset, got, want)
			}
			if got := m.Offset(want); got != start {
				t.Fatalf("%q in %s: Offset(%v) = %d, want %d", text, encoding, want, got, start)
			}
		}
		for range 20 {
			wild := at(random.Uint32N(8), random.Uint32N(30))
			if _, ok := boundaries[m.Offset(wild)]; !ok {
				t.Fatalf("%q in %s: Offset(%v) = %d splits a character", text, encoding, wild, m.Offset(wild))
			}
		}
	}
}

func TestPositionsOutsideTheText(t *testing.T) {
	const text = "a😀b\r\ncd"
	for _, c := range []struct {
		name     string
		encoding protocol.PositionEncodingKind
		position protocol.Position
		want     int
	}{
		{"between surrogates", inUTF16, at(0, 2), 1},
		{"between bytes", inUTF8, at(0, 4), 1},
		{"past a line", inUTF16, at(0, 5), 6},
		{"far past a line", inUTF8, at(1, math.MaxUint32), 10},
		{"past the text", inUTF16, at(math.MaxUint32, 0), 10},
	} {
		if got := ForBuffer(text, c.encoding).Offset(c.position); got != c.want {
			t.Errorf("%s: offset %d, want %d", c.name, got, c.want)
		}
	}
	m := ForBuffer(text, inUTF16)
	if got, want := m.Range(syntax.Span{Start: -1, End: 99}), (protocol.Range{End: at(1, 2)}); got != want {
		t.Errorf("oversized span: %v, want %v", got, want)
	}
	if got, want := m.Span(protocol.Range{Start: at(1, 1), End: at(0, 1)}), (syntax.Span{Start: 1, End: 9}); got != want {
		t.Errorf("backward range: %v, want %v", got, want)
	}
}

func TestByteOrderMarkCountsOnlyWhenTheEditorSentIt(t *testing.T) {
	const text = "\ufeffab"
	if got := ForBuffer(text, inUTF16).Position(4); got != at(0, 2) {
		t.Errorf("buffer: %v", got)
	}
	file := ForFile(text, inUTF16)
	if got := file.Position(4); got != at(0, 1) {
		t.Errorf("file: %v", got)
	}
	if got := file.Offset(at(0, 0)); got != 3 {
		t.Errorf("the file starts at %d, want after the mark", got)
	}
}
