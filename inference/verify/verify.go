// Package verify rejects sentences that a function's code shows to be false, or that are unsafe or unfinished.
// It cannot show that a sentence is true.
package verify

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"solnotice/analysis/facts"
	"solnotice/analysis/syntax"
	"solnotice/inference/english"
	"solnotice/inference/tokens"
	"solnotice/internal/lazy"
)

// Verifier checks sentences about one declaration.
type Verifier struct {
	decl  *syntax.Decl
	facts *facts.Facts
	name  []string
	code  string // in lower case: all the code that a sentence may take a name or number from
}

// New prepares to check sentences about decl.
func New(decl *syntax.Decl, f *facts.Facts) *Verifier {
	var code strings.Builder
	if decl.Parent != nil {
		code.WriteString(decl.Parent.Name)
	}
	for _, d := range append([]*syntax.Decl{decl}, f.Callees...) {
		text := d.File.Slice(d.Span)
		for _, token := range syntax.Tokens(text) {
			if token.Kind != syntax.TokenComment {
				code.WriteString(" " + text[token.Span.Start:token.Span.End])
			}
		}
	}
	return &Verifier{decl, f, tokens.Lower(decl.Name), strings.ToLower(code.String())}
}

// sentence is a draft cut into lower-case words, punctuation, and parameters, which keep their backticks and case.
type sentence struct {
	text  string
	words []string
}

var part = lazy.Pattern("`[^`]*`|[\\p{L}\\p{N}_]+|'s\\b|\\S")

func (s sentence) at(i int) string {
	if i < 0 || i >= len(s.words) {
		return ""
	}
	return s.words[i]
}

func (s sentence) has(phrase string) bool {
	return strings.Contains(" "+strings.Join(s.words, " ")+" ", " "+phrase+" ")
}

func (s sentence) verb() string { return english.Stem(s.at(0)) }

// Check returns why a sentence must not be shown, or nil.
func (v *Verifier) Check(text string) error {
	s := sentence{text, part().FindAllString(text, -1)}
	for i, word := range s.words {
		if word[0] != '`' {
			s.words[i] = strings.ToLower(word)
		}
	}
	for _, check := range []func(sentence) error{v.safety, v.form, v.roles, v.labels, v.caller, v.callersFunds, v.ownFunds, v.direction, v.result, v.grounding} {
		if err := check(s); err != nil {
			return err
		}
	}
	return nil
}

// param returns the parameter that a word names in backticks.
func (v *Verifier) param(word string) (syntax.Param, bool) {
	i := slices.IndexFunc(v.decl.Params, func(p syntax.Param) bool { return p.Name != "" && "`"+p.Name+"`" == word })
	if i < 0 {
		return syntax.Param{}, false
	}
	return v.decl.Params[i], true
}

// safety keeps a sentence plain text in a comment, and something that a wallet can evaluate.
func (v *Verifier) safety(s sentence) error {
	if strings.Contains(s.text, "@") || strings.Contains(s.text, "*/") {
		return errors.New("it holds @ or */, which would end the notice")
	}
	if !utf8.ValidString(s.text) || strings.ContainsFunc(s.text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return errors.New("it holds a character that does not print")
	}
	for _, word := range s.words {
		if _, ok := v.param(word); word[0] == '`' && !ok {
			return fmt.Errorf("%s is not a parameter", word)
		}
	}
	return nil
}
