package scla

import (
	"strings"

	"solnotice/analysis/syntax"
	"solnotice/internal/lazy"
)

const (
	// bytesPerToken is on the safe side for code in the tokenizers of today's chat models.
	bytesPerToken = 3
	maxString     = 48
)

var notPlain = lazy.Pattern(`[^A-Za-z0-9 .,:_()-]+`)

// Code returns a declaration on one line of at most about budget tokens. A prompt must not take orders from a file,
// so comments are left out, and strings are cut to a few plain words.
func Code(decl *syntax.Decl, budget int) string { return codeLine(decl.File.Slice(decl.Span), budget) }

func codeLine(text string, budget int) string {
	var line strings.Builder
	end := 0
	for _, token := range syntax.Tokens(text) {
		word := text[token.Span.Start:token.Span.End]
		switch token.Kind {
		case syntax.TokenComment:
			continue
		case syntax.TokenString:
			word = notPlain().ReplaceAllString(word, "")
			word = `"` + word[:min(len(word), maxString)] + `"`
		}
		if line.Len()+len(word) > budget*bytesPerToken {
			line.WriteString(" ...")
			break
		}
		if token.Span.Start > end {
			line.WriteByte(' ')
		}
		line.WriteString(word)
		end = token.Span.End
	}
	return strings.ToValidUTF8(line.String(), "")
}
