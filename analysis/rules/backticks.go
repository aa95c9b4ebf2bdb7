package rules

import (
	"slices"
	"strings"

	"solnotice/analysis/natspec"
	"solnotice/analysis/syntax"
)

// reference is a name that a backticked expression looks up: `order` and `i` in `order.items[i]`.
type reference struct {
	name string
	span syntax.Span // in the file where the notice was written
}

// referencesIn reads a doc's notice.
func referencesIn(doc *natspec.Doc) []reference {
	var references []reference
	for _, tag := range doc.Find(natspec.TagNotice) {
		at := 0
		parts := strings.Split(tag.Text, "`")
		for i, part := range parts {
			// Odd parts are inside backticks, unless the last is never closed.
			if i%2 == 1 && i < len(parts)-1 {
				for _, name := range namesInExpression(part) {
					references = append(references, reference{part[name.Start:name.End], tag.Locate(at+name.Start, at+name.End)})
				}
			}
			at += len(part) + len("`")
		}
	}
	return references
}

func namesOf(references []reference) map[string]bool {
	names := map[string]bool{}
	for _, ref := range references {
		names[ref.name] = true
	}
	return names
}

var operators = strings.Fields("+ - * / % ** == != < > <= >= && || ! ? : . , ( ) [ ]")

// namesInExpression returns where an expression looks up values. It returns nothing for other text, such as a
// signature, a path or a phrase.
func namesInExpression(text string) []syntax.Span {
	tokens := syntax.Tokens(text)
	word := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ""
		}
		return text[tokens[i].Span.Start:tokens[i].Span.End]
	}
	var names []syntax.Span
	depth := 0 // of calls, whose arguments in prose are the callee's own parameter names
	for i, token := range tokens {
		switch {
		case token.Kind == syntax.TokenComment:
			return nil
		case word(i) == "@" && word(i+2) == "(": // a radspec helper: @tokenAmount(token, amount)
		case token.Kind == syntax.TokenPunct:
			if !slices.Contains(operators, word(i)) || joinsWords(tokens, i, word(i)) {
				return nil
			}
			if word(i) == "(" && (depth > 0 || i > 0 && tokens[i-1].Kind == syntax.TokenWord && word(i-2) != "@") {
				depth++
			} else if word(i) == ")" && depth > 0 {
				depth--
			}
		case i > 0 && tokens[i-1].Kind != syntax.TokenPunct:
			if !syntax.IsUnit(word(i)) {
				return nil
			}
		case token.Kind == syntax.TokenWord && depth == 0 && word(i-1) != "." && word(i+1) != "(":
			names = append(names, token.Span)
		}
	}
	return names
}

// joinsWords reports whether the token at i is the unspaced dash, slash or colon of `read-only`, `a/b` or `ipfs:x`.
func joinsWords(tokens []syntax.Token, i int, operator string) bool {
	return (operator == "-" || operator == "/" || operator == ":") && i > 0 && i+1 < len(tokens) &&
		tokens[i-1].Span.End == tokens[i].Span.Start && tokens[i].Span.End == tokens[i+1].Span.Start &&
		tokens[i+1].Kind == syntax.TokenWord
}

// languageWords are keywords, globals and opcodes that prose puts in backticks, and radspec's `self`.
var languageWords = strings.Fields(`
	abi abstract addmod address anonymous assembly assert balance blobhash block blockhash bool break byte bytes call
	callcode calldata catch chainid code codehash constant constructor continue contract create create2 delegatecall
	delete do ecrecover else emit enum error event extcodecopy extcodehash extcodesize external fallback false fixed for
	function gas gasleft if immutable import indexed int interface internal keccak256 library mapping memory modifier
	msg mulmod new now null override payable private public pure receive require return returndata returns revert
	ripemd160 self selfdestruct send sha256 sha3 sload sstore staticcall storage string struct super this tload
	transfer transient true try tstore tx type ufixed uint unchecked using view virtual while`)

func isLanguageWord(name string) bool {
	unsized := strings.TrimRight(name, "0123456789")
	return slices.Contains(languageWords, name) || syntax.IsUnit(name) || unsized == "uint" || unsized == "int" || unsized == "bytes"
}
