package edit

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// CleanNotice returns text with single spaces between its words, or says why it cannot stand in a comment as a notice.
func CleanNotice(text string) (string, error) {
	text = strings.Join(strings.FieldsFunc(strings.TrimSpace(text), func(r rune) bool { return r == ' ' || r == '\t' }), " ")
	switch {
	case text == "":
		return "", errors.New("a notice cannot be empty")
	case !utf8.ValidString(text):
		return "", errors.New("a notice must be valid UTF-8")
	case strings.Contains(text, "@"):
		return "", errors.New(`a notice cannot hold "@", which starts a NatSpec tag`)
	case strings.Contains(text, "*/"):
		return "", errors.New(`a notice cannot hold "*/", which ends a comment`)
	case strings.Contains(text, "SPDX-License-Identifier:"):
		return "", errors.New(`a notice cannot hold "SPDX-License-Identifier:", which solc reads as a licence`)
	case strings.Count(text, "`")%2 != 0:
		return "", errors.New("a notice cannot hold a backtick that is never closed")
	}
	for _, r := range text {
		if what := forbidden(r); what != "" {
			return "", fmt.Errorf("a notice cannot hold %U, %s", r, what)
		}
	}
	return text, nil
}

// forbidden describes a character that would end a comment, or make it read differently from what it holds.
func forbidden(r rune) string {
	switch {
	case strings.ContainsRune("\n\v\f\r\u0085\u2028\u2029", r):
		return "a line break"
	case unicode.IsControl(r):
		return "a control character"
	case unicode.Is(unicode.Bidi_Control, r):
		return "which changes the direction of text"
	case unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Join_Control, r): // emoji and Persian need the joiners
		return "an invisible character"
	}
	return ""
}

// wrap breaks a tag into lines of at most room bytes, which is what forge fmt counts. solc joins them into the same text.
// The first line keeps head and a word of text. A word or a backticked expression that is too long runs over.
func wrap(head, text string, room int) []string {
	var lines []string
	line := head
	for i, word := range unbreakable(text) {
		if i > 0 && len(line)+1+len(word) > room {
			lines, line = append(lines, line), word
		} else {
			line += " " + word
		}
	}
	return append(lines, line)
}

// unbreakable splits text at the spaces where a line may end: single ones, outside backticks, and after the last "@",
// which is text only on a tag's first line. No line starts with "*", which solc would drop in a block without stars.
func unbreakable(text string) []string {
	var words []string
	start, quoted, lastAt := 0, false, strings.LastIndexByte(text, '@')
	for i := range len(text) {
		if text[i] == '`' {
			quoted = !quoted
		}
		if text[i] == ' ' && !quoted && i > lastAt && i > start && i+1 < len(text) &&
			!strings.Contains(" \t", text[i-1:i]) && !strings.Contains(" \t*", text[i+1:i+2]) {
			words, start = append(words, text[start:i]), i+1
		}
	}
	return append(words, text[start:])
}
