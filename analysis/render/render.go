// Package render shows a notice as a wallet would: with the expressions in its backticks filled in from a
// transaction, from example values, or from the arguments of a call in the source.
//
// What it returns is one line of plain text. It rounds nothing and guesses nothing.
package render

import (
	"errors"
	"strings"
	"unicode"

	"solnotice/analysis/edit"
	"solnotice/analysis/program"
	"solnotice/analysis/render/abi"
	"solnotice/analysis/syntax"
)

// Bounds on one notice, which may repeat a large value many times. Expressions past them stay as written.
const (
	maxExpressions = 256
	maxFilled      = 4 * abi.MaxCalldata // bytes
)

// PartKind says where a part of a rendering comes from.
type PartKind uint8

// The kinds of part.
const (
	Prose       PartKind = iota + 1 // the author's words
	Filled                          // the value of an expression
	Unevaluated                     // text in backticks that stays as written, with them
)

// Part is a piece of a rendering.
type Part struct {
	Kind       PartKind
	Text       string
	Expression string // what stood between the backticks
	Reason     string // why it is Unevaluated; empty when it is no expression of the call, such as `0` or `a phrase`
}

// Rendering is a notice with its expressions filled in.
type Rendering struct {
	Text       string // empty when there is no notice
	Parts      []Part // Text in pieces
	From       *syntax.Decl
	Unreviewed bool // it carries the draft marker
	Unknown    bool // there is no notice, but a base that is missing may hold one
	Renamed    bool // it is inherited, and names a parameter that the override calls something else
}

// Notice renders a declaration's own or inherited notice.
func Notice(p *program.Program, decl *syntax.Decl, args Arguments) Rendering {
	notice := p.Notice(decl)
	if notice.From == nil {
		return Rendering{Unknown: notice.Unknown}
	}
	r := newEvaluator(p, decl, notice.From, args).fill(notice.Text)
	r.From = notice.From
	for at := decl; at != nil && !r.Unreviewed; at = p.Docs(at).Base {
		if _, r.Unreviewed = edit.FindMarker(at); at == notice.From {
			break
		}
	}
	return r
}

// Fill renders any text, such as a draft, as if it were the declaration's notice.
func Fill(p *program.Program, decl *syntax.Decl, text string, args Arguments) Rendering {
	return newEvaluator(p, decl, decl, args).fill(text)
}

// Selector returns the selector of a public function, a getter or an error. There is none for anything else, or when
// a type cannot be resolved.
func Selector(p *program.Program, decl *syntax.Decl) (selector string, ok bool) {
	if !isEntryPoint(decl) && decl.Kind != syntax.Error {
		return "", false
	}
	if _, err := abi.Params(p, decl); err != nil {
		return "", false
	}
	return abi.Selector(p.Signature(decl)), true
}

func isEntryPoint(decl *syntax.Decl) bool {
	return decl.IsPublic() && (decl.Kind == syntax.Function || decl.Kind == syntax.Variable)
}

func (e *evaluator) fill(notice string) Rendering {
	var r Rendering
	var text strings.Builder
	add := func(part Part) {
		if part.Text != "" {
			r.Parts = append(r.Parts, part)
			text.WriteString(part.Text)
		}
	}
	rest := plain(notice)
	for count := 0; ; count++ {
		prose, after, _ := strings.Cut(rest, "`")
		expression, after, closed := strings.Cut(after, "`")
		if !closed {
			break
		}
		add(Part{Kind: Prose, Text: prose})
		filled, err := "", errors.New("the notice is too long")
		if count < maxExpressions && text.Len() < maxFilled {
			filled, err = e.show(expression)
		}
		part := Part{Kind: Filled, Text: filled, Expression: expression}
		if err != nil {
			part.Kind, part.Text = Unevaluated, "`"+expression+"`"
			if !errors.Is(err, errProse) {
				part.Reason = err.Error()
			}
		}
		add(part)
		rest = after
	}
	add(Part{Kind: Prose, Text: rest})
	r.Text, r.Renamed = text.String(), e.renamed
	return r
}

// plain puts text from a source file on one line. Control characters, marks that reorder text and bytes that are not
// UTF-8 become U+FFFD.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.Join(strings.Fields(text), " "))
}
