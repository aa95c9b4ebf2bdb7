package rules

import (
	"slices"
	"strings"

	"solnotice/analysis/edit"
	"solnotice/analysis/natspec"
	"solnotice/analysis/syntax"
	"solnotice/internal/lazy"
)

// passage is comments that read as one: a doc, an ordinary block comment, or ordinary lines that follow each other.
type passage struct {
	comments []syntax.Comment
	doc      *natspec.Doc // nil for ordinary comments
}

// splitPassages groups the comments above a declaration. Among ordinary lines, the first tag starts a new passage,
// and a comment for a tool stands alone.
func splitPassages(text string, comments []syntax.Comment, v natspec.Version) []passage {
	docs := natspec.Parse(text, comments, v)
	var passages []passage
	for len(comments) > 0 {
		next := passage{comments: comments[:1]}
		if len(docs) > 0 && docs[0].Span.Start == comments[0].Span.Start {
			next, docs = passage{docs[0].Comments, docs[0]}, docs[1:]
		} else if next.isLines() && !next.isDirective() && edit.StartsLine(text, comments[0].Span.Start) {
			tagged := next.firstTag() != ""
			for i := 1; i < len(comments); i++ {
				line := passage{comments: comments[i : i+1]}
				if !line.isLines() || natspec.StyleOf(comments[i], v) != 0 || line.isDirective() ||
					!tagged && line.firstTag() != "" || lineBreaks(text, comments[i-1].Span.End, comments[i].Span.Start) != 1 {
					break
				}
				next.comments = comments[:i+1]
			}
		}
		passages, comments = append(passages, next), comments[len(next.comments):]
	}
	return passages
}

// breaksAfter counts the line breaks between the first of some passages and the next, or else their declaration.
func breaksAfter(decl *syntax.Decl, passages []passage) int {
	next := decl.Span.Start
	if len(passages) > 1 {
		next = passages[1].span().Start
	}
	return lineBreaks(decl.File.Text, passages[0].span().End, next)
}

func (p passage) span() syntax.Span {
	return syntax.Span{Start: p.comments[0].Span.Start, End: p.comments[len(p.comments)-1].Span.End}
}

func (p passage) is(doc *natspec.Doc) bool { return doc != nil && p.span() == doc.Span }

func (p passage) isLines() bool { return strings.HasPrefix(p.comments[0].Text, "//") }

// lines returns the passage's lines that are not blank, without their slashes, stars and indentation.
func (p passage) lines() []string {
	var lines []string
	for _, comment := range p.comments {
		text, decoration := strings.TrimLeft(comment.Text, "/"), ""
		if !p.isLines() {
			text, decoration = strings.TrimRight(strings.TrimSuffix(comment.Text[len("/*"):], "/"), "*"), "*"
		}
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(strings.TrimLeft(strings.TrimSpace(line), decoration)); line != "" {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// firstTag returns the name of the first tag that starts a line, or "".
func (p passage) firstTag() string {
	for _, line := range p.lines() {
		if tag := leadingTag(line); tag != "" {
			return tag
		}
	}
	return ""
}

// leadingTag returns the name of the known tag that a text starts with, or "".
func leadingTag(text string) string {
	name, ok := strings.CutPrefix(text, "@")
	if !ok {
		return ""
	}
	if end := strings.IndexAny(name, " \t\r\n"); end >= 0 {
		name = name[:end]
	}
	if !natspec.IsTag(name) {
		return ""
	}
	return name
}

var (
	declarationPattern = lazy.Pattern(`^((function|modifier|event|error)( +[\w$]+)? *\(|(constructor|receive|fallback) *\(|` +
		`(abstract +)?(contract|interface|library|struct|enum) +[\w$]+ *(\{|is |$)|` +
		`(mapping *\(.*\)|[\w$.\[\]]+) +((public|private|internal|constant|immutable|payable|override) +)*[\w$]+ *(=.*)?;)`)
	licencePattern = lazy.Pattern(`spdx-license|copyright|licensed under|all rights reserved|submitted for verification|\b(mit|public) license`)
	toolPrefixes   = strings.Fields(directivePrefix + " solhint- solium- slither- prettier- forgefmt: forge-lint forge-config aderyn- SPDX-")
)

// holdsCode reports whether the passage is an ordinary comment with a declaration in it.
func (p passage) holdsCode() bool {
	return p.doc == nil && slices.ContainsFunc(p.lines(), declarationPattern().MatchString)
}

func (p passage) isLicence() bool {
	return slices.ContainsFunc(p.lines(), func(line string) bool {
		line = strings.ToLower(line)
		mayBe := strings.Contains(line, "licens") || strings.Contains(line, "right") || strings.Contains(line, "verif") // spares the slow pattern
		return mayBe && licencePattern().MatchString(line)
	})
}

// isDirective reports whether the passage speaks to a tool.
func (p passage) isDirective() bool {
	lines := p.lines()
	return len(lines) > 0 && slices.ContainsFunc(toolPrefixes, func(prefix string) bool { return strings.HasPrefix(lines[0], prefix) })
}

// isHeading reports whether a passage that stands apart is about the section below it: one line that is framed,
// or a general note, or a few words after @dev.
func (p passage) isHeading() bool {
	lines := p.lines()
	if len(lines) != 1 {
		return false
	}
	if title, ok := strings.CutPrefix(lines[0], "@dev"); ok {
		return !endsSentence(title) && len(strings.Fields(title)) <= 3
	}
	return leadingTag(lines[0]) == "" && (len(p.comments) > 2 || strings.HasPrefix(strings.ToLower(lines[0]), "note:"))
}

// isProse tells a sentence from a heading such as "=== Views ===" or "Admin functions". Without a full stop it
// takes a `///` run of several words, and more where a blank line sets it apart.
func (p passage) isProse(touchesNext bool) bool {
	text := strings.Join(p.lines(), " ")
	words := len(strings.Fields(text))
	if text == strings.ToUpper(text) && text != strings.ToLower(text) || strings.IndexFunc(text, isWordRune) != 0 {
		return false
	}
	return endsSentence(text) || p.isLines() && (words >= 7 || touchesNext && words >= 4)
}

func endsSentence(text string) bool {
	return slices.ContainsFunc([]string{".", "!", "?", "。"}, func(stop string) bool { return strings.HasSuffix(text, stop) })
}
