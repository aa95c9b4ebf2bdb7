package abi

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// quote writes a string that whoever built the transaction chose. Nothing in it may end the quotation, reorder or
// hide the sentence around it, or pass for other text, so only characters known to be harmless stand for themselves.
func quote(text string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	var previous rune
	for text != "" {
		length := wordLength(text)
		if length > 0 && isPlainlyForeign(text[:length]) {
			quoted.WriteString(text[:length])
			text, previous = text[length:], 0
			continue
		}
		for rest := len(text) - max(length, 1); len(text) > rest; {
			r, size := utf8.DecodeRuneInString(text)
			switch {
			case r == '\\':
				quoted.WriteString(`\\`)
			case r == '\n':
				quoted.WriteString(`\n`)
			case isHarmless(r, previous):
				quoted.WriteRune(r)
			case size == 1:
				fmt.Fprintf(&quoted, `\x%02x`, text[0])
			default:
				fmt.Fprintf(&quoted, `\u{%x}`, r)
			}
			text, previous = text[size:], r
		}
	}
	quoted.WriteByte('"')
	return quoted.String()
}

func isHarmless(r, previous rune) bool {
	switch {
	case r == ' ':
		return previous != ' ' // a run of spaces could push the rest onto a line of its own
	case r == '\'' || r == '`':
		return previous != '\'' && previous != '`' // two look like a quotation mark
	case r < utf8.RuneSelf:
		return r > ' ' && r != '"' && r != 0x7f
	case 'À' <= r && r <= 'ž':
		return unicode.IsLetter(r) && !strings.ContainsRune("ıĲĳĸĿŀŉ", r)
	case '가' <= r && r <= '힣', r == 'ー':
		return true
	case r == '丶' || r == '丷': // strokes that look like quotation marks
		return false
	}
	return unicode.Is(unicode.Lo, r) && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// wordLength counts the bytes of the letters and digits that a text starts with.
func wordLength(text string) int {
	if end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }); end >= 0 {
		return end
	}
	return len(text)
}

// isPlainlyForeign reports whether a word is all Cyrillic or Greek, and has a letter that looks like no Latin one.
func isPlainlyForeign(word string) bool {
	other := func(r rune) bool { return (r < 'Ѐ' || r > 'џ') && (r < 'Ά' || r > 'ώ') }
	return !strings.ContainsFunc(word, other) && strings.ContainsAny(strings.ToLower(word), "джийлфцчшщыэюяδθλξπσφψω")
}
