package syntax

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// TokenKind says what a token is.
type TokenKind uint8

// The kinds of token.
const (
	TokenWord    TokenKind = iota + 1 // a name or a keyword
	TokenNumber                       // without its unit
	TokenString                       // with its quotes and any hex or unicode prefix
	TokenPunct                        // a whole operator, a bracket, or a character that Solidity does not allow
	TokenComment                      // with its delimiters
)

// Token is one lexical token.
type Token struct {
	Kind TokenKind
	Span Span
}

const byteOrderMark = "\uFEFF"

// Tokens splits any text into tokens. Only white space and a leading BOM lie between them. An unclosed string ends
// with its line, and an unclosed block comment with the text.
func Tokens(text string) []Token {
	return slices.AppendSeq(make([]Token, 0, len(text)/8), scan(text, Span{0, len(text)}))
}

func scan(text string, within Span) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		at := within.Start
		if at == 0 && strings.HasPrefix(text[:within.End], byteOrderMark) {
			at = len(byteOrderMark)
		}
		for at < within.End {
			if c := text[at]; c == ' ' || c == '\n' || c == '\t' || c == '\r' {
				at++
				continue
			}
			kind, length := firstToken(text[at:within.End])
			if !yield(Token{kind, Span{at, at + length}}) {
				return
			}
			at += length
		}
	}
}

func firstToken(s string) (TokenKind, int) {
	switch c := s[0]; {
	case c == '(' || c == ')' || c == ',' || c == ';':
		return TokenPunct, 1
	case isDigit(c), c == '.' && len(s) > 1 && isDigit(s[1]):
		return TokenNumber, numberLength(s)
	case isWordByte(c):
		n := wordLength(s)
		if n < len(s) && isQuote(s[n]) && (s[:n] == "hex" || s[:n] == "unicode") {
			length, _ := stringLength(s[n:])
			return TokenString, n + length
		}
		return TokenWord, n
	case isQuote(c):
		length, _ := stringLength(s)
		return TokenString, length
	case strings.HasPrefix(s, "//"):
		return TokenComment, lineCommentLength(s)
	case strings.HasPrefix(s, "/*"):
		return TokenComment, blockCommentLength(s)
	}
	return TokenPunct, punctLength(s)
}

// HasImport reports whether a text has an import directive, much more quickly than Parse.
func HasImport(text string) bool {
	const keyword = "import"
	last := strings.LastIndex(text, keyword)
	for token := range scan(text, Span{0, len(text)}) {
		if token.Span.Start > last {
			break
		}
		if text[token.Span.Start:token.Span.End] == keyword {
			return true
		}
	}
	return false
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isWordByte(c byte) bool { return wordBytes[c] }

var wordBytes = func() (table [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$" {
		table[c] = true
	}
	return table
}()

func wordLength(s string) int {
	n := 0
	for n < len(s) && isWordByte(s[n]) {
		n++
	}
	return n
}

func numberLength(s string) int {
	n := wordLength(s)
	if strings.HasPrefix(s, "0x") {
		return n
	}
	digitAfter := func(c byte) bool { return n+1 < len(s) && s[n] == c && isDigit(s[n+1]) }
	if digitAfter('.') {
		n += 1 + wordLength(s[n+1:])
	}
	if (s[n-1] == 'e' || s[n-1] == 'E') && digitAfter('-') {
		n += 1 + wordLength(s[n+1:])
	}
	return n
}

// stringLength measures the literal that starts at the quote s[0].
func stringLength(s string) (length int, closed bool) {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case s[0]:
			return i + 1, true
		case '\n', '\r':
			return i, false
		case '\\':
			i++
			if strings.HasPrefix(s[i:], "\r\n") {
				i++
			}
		}
	}
	return len(s), false
}

// blockCommentLength looks for slashes, since most lines of a doc start with a star.
func blockCommentLength(s string) int {
	for end := len("/**"); end < len(s); {
		n := strings.IndexByte(s[end:], '/')
		if n < 0 {
			break
		}
		if end += n + 1; s[end-2] == '*' {
			return end
		}
	}
	return len(s)
}

// lineCommentLength stops where solc does: at LF, VT, FF, CR, NEL, U+2028 and U+2029.
func lineCommentLength(s string) int {
	for i := 2; i < len(s); i++ {
		switch c := s[i]; {
		case '\n' <= c && c <= '\r':
			return i
		case c == 0xC2 || c == 0xE2:
			if r, _ := utf8.DecodeRuneInString(s[i:]); r == '\u0085' || r == '\u2028' || r == '\u2029' {
				return i
			}
		}
	}
	return len(s)
}

func punctLength(s string) int {
	if len(s) > 1 && strings.IndexByte("=<>&|+-*", s[1]) >= 0 {
		for n := min(4, len(s)); n > 1; n-- {
			switch s[:n] {
			case ">>>=", ">>>", ">>=", "<<=", ">>", "<<", ">=", "<=", "==", "!=", "&&", "||", "++", "--", "**",
				"+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "=>", "->", ":=":
				return n
			}
		}
	}
	_, n := utf8.DecodeRuneInString(s)
	return n
}
