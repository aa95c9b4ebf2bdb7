package features

import (
	"slices"
	"strings"

	"solnotice/analysis/syntax"
	"solnotice/inference/tokens"
	"solnotice/internal/lazy"
)

// code is a run of source tokens.
type code []string

// maxBody bounds the bytes of a body that are read; the model's input is full long before.
const maxBody = 32 << 10

func lex(text string) code {
	text = text[:min(len(text), maxBody)]
	var c code
	for _, token := range syntax.Tokens(text) {
		if token.Kind != syntax.TokenComment {
			c = append(c, text[token.Span.Start:token.Span.End])
		}
	}
	return c
}

func (c code) at(i int) string {
	if i < 0 || i >= len(c) {
		return ""
	}
	return c[i]
}

func (c code) has(i int, sequence ...string) bool {
	return i+len(sequence) <= len(c) && slices.Equal([]string(c[i:i+len(sequence)]), sequence)
}

// until returns the index of the first of stops, from i, that is outside brackets opened on the way.
func (c code) until(i int, stops ...string) int {
	for depth := 0; i < len(c); i++ {
		if depth <= 0 && slices.Contains(stops, c[i]) {
			break
		}
		switch c[i] {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
	}
	return min(i, len(c))
}

var acts = lazy.Pattern(`(?i)^(_?(safe)?transfer.*|send|call|delegatecall|approve|mint|burn.*|add|remove|value)$`)

// checkEnd returns the end of the statement at i if all that it does is check, and otherwise i.
func (c code) checkEnd(i int) int {
	end := i
	switch {
	case (c[i] == "require" || c[i] == "assert") && c.at(i+1) == "(" && c.at(i+2) != "false":
		end = c.until(i, ";") + 1
	case c.has(i, "if", "(") && c.at(i-1) != "else":
		next := c.until(i+2, ")") + 1
		if c.at(next) == "revert" || c.at(next) == "throw" {
			end = c.until(next, ";") + 1
		} else if c.has(next, "{", "revert") {
			end = c.until(next+1, "}") + 1
		}
	}
	end = min(end, len(c))
	if c.at(end) == "else" || slices.ContainsFunc(c[i:end], acts().MatchString) {
		return i
	}
	return end
}

// effects drops checks and events' arguments, which summaries leave out, unless checking is all that the body does.
func effects(fn *syntax.Decl) code {
	body := lex(fn.File.Slice(fn.Body))
	if len(body) < 2 {
		return nil
	}
	body = body[1 : len(body)-1]
	var kept code
	for i := 0; i < len(body); {
		if end := body.checkEnd(i); end > i {
			i = end
		} else if body[i] == "emit" || body[i] == "revert" {
			kept = append(kept, body[i:body.until(i, "(", ";")]...)
			i = body.until(i, ";", "}")
		} else {
			kept = append(kept, body[i])
			i++
		}
	}
	if len(kept) == 0 {
		return body
	}
	return kept
}

var (
	elementary = lazy.Pattern(`^(u?int\d*|bytes\d*|address|bool|string|payable)$`)
	noise      = strings.Fields(") ] { memory storage calldata unchecked let")
	idioms     = []struct{ code, words []string }{
		{[]string{"msg", ".", "sender"}, []string{"caller"}},
		{[]string{"_msgSender", "(", ")"}, []string{"caller"}},
		{[]string{"msg", ".", "value"}, []string{"sent", "eth"}},
		{[]string{"address", "(", "this", ")"}, []string{"contract"}},
		{[]string{"block", ".", "timestamp"}, []string{"now"}},
		{[]string{"type", "(", "uint256", ")", ".", "max"}, []string{"unlimited"}},
		{[]string{"(", ")"}, nil},
	}
)

// write adds code as words, with little punctuation.
func (w *writer) write(c code, names bindings) {
tokenLoop:
	for i := 0; i < len(c) && len(w.Words) < tokens.MaxSource; i++ {
		for _, idiom := range idioms {
			if c.has(i, idiom.code...) {
				w.add(idiom.words...)
				i += len(idiom.code) - 1
				continue tokenLoop
			}
		}
		token := c[i]
		isField := c.at(i-1) == "." || c.at(i+1) == ":" && (c.at(i-1) == "{" || c.at(i-1) == ",")
		switch words := tokens.Lower(token); {
		case names[token] != nil && !isField:
			w.add(names[token]...)
		case elementary().MatchString(token):
			if c.at(i+1) == "(" {
				i++
			}
		case slices.Contains(noise, token):
		case strings.ContainsAny(token, `"'`):
			if c.at(i-1) != "," || c.at(i+2) != ";" { // a last argument is nearly always an error message
				w.add(words[:min(len(words), 5)]...)
			}
		case token[0] >= '0' && token[0] <= '9' && len(token) > 6:
			w.add("number")
		case len(words) > 0:
			w.name(token)
		case token[0] < 0x80:
			w.add(token)
		}
	}
	for len(w.Words) > 0 && (w.Words[len(w.Words)-1] == ";" || w.Words[len(w.Words)-1] == "}") {
		w.Words = w.Words[:len(w.Words)-1]
	}
}
