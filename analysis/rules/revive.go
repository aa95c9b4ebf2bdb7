package rules

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"solnotice/analysis/edit"
	"solnotice/analysis/natspec"
	"solnotice/analysis/syntax"
)

// revive returns the fix, if there is one, that makes a single doc of a declaration's doc and its ignored passages.
// Other comments that stood among them move above it.
func revive(c *pass, decl *syntax.Decl, passages []passage, ignored []int) []edit.Fix {
	text, members := c.file.Text, slices.Clone(ignored)
	doc := c.program.Doc(decl)
	if own := slices.IndexFunc(passages, func(p passage) bool { return p.is(doc) }); own >= 0 {
		members = append(members, own)
		slices.Sort(members)
	} else if doc != nil {
		return nil // it stands above commented-out code
	}
	first, last := members[0], members[len(members)-1]
	span := syntax.Span{Start: passages[first].span().Start, End: passages[last].span().End}
	if !edit.StartsLine(text, span.Start) {
		return nil
	}

	var above, joined []string
	for i := first; i <= last; i++ {
		p := passages[i]
		_, member := slices.BinarySearch(members, i)
		for _, comment := range p.comments {
			switch {
			case !member:
				above = append(above, comment.Text)
			case p.isLines():
				joined = append(joined, "///"+strings.TrimLeft(comment.Text, "/"))
			case len(members) == 1:
				joined = append(joined, "/**"+strings.TrimLeft(comment.Text[len("/"):], "*"))
			default:
				return nil
			}
		}
	}
	title := "Turn this comment into a doc"
	if len(members) > 1 {
		title = "Join these comments into one doc"
	}
	fix := replace(title, span, strings.Join(append(above, joined...), newLineLike(text, span.Start)))
	revived := tryDoc(c, decl, fix.Edits[0], len(joined))
	if revived == nil {
		return nil
	}
	_, drafted := edit.FindMarker(decl) // an author's words are not merged into a draft unseen
	fix.Safe = !drafted && keepsTags(c, decl, revived) && !mayCrashCompiler(c, decl, revived) &&
		isPlainlyOneDoc(decl, passages, members)
	return []edit.Fix{fix}
}

// mayCrashCompiler reports whether a new doc could hand a @return to an override that names its values differently,
// on which some releases stop with an internal error.
func mayCrashCompiler(c *pass, decl *syntax.Decl, doc *natspec.Doc) bool {
	affected := func(v natspec.Version) bool {
		return v >= natspec.AutomaticInheritance && v < natspec.InheritedReturnsRenamed
	}
	if !slices.ContainsFunc(c.program.Versions(c.file), affected) {
		return false
	}
	gains := func(name string) bool { return len(doc.Find(name)) > len(c.program.Doc(decl).Find(name)) }
	overridable := decl.Virtual || decl.Parent != nil && decl.Parent.Kind == syntax.Interface
	return gains(natspec.TagReturn) && overridable || gains(natspec.TagInheritdoc) && (len(decl.Returns) > 0 || decl.Kind == syntax.Variable)
}

// tryDoc returns the doc that a declaration would have after an edit to the comments above it. It returns nil unless
// that doc is made of as many comments as intended, drops no word, and compiles wherever the present one does.
func tryDoc(c *pass, decl *syntax.Decl, change edit.Edit, intended int) *natspec.Doc {
	text := c.file.Text[decl.Leading[0].Span.Start:change.Span.Start] + change.Text + c.file.Text[change.Span.End:decl.Span.Start]
	var comments []syntax.Comment
	for _, token := range syntax.Tokens(text) {
		comments = append(comments, syntax.Comment{Span: token.Span, Text: text[token.Span.Start:token.Span.End]})
	}
	var doc *natspec.Doc
	for _, v := range natspec.Distinct(c.program.Versions(c.file)) {
		docs := natspec.Parse(text, comments, v)
		if len(docs) == 0 {
			return nil
		}
		doc = docs[len(docs)-1]
		if len(refusals(c.program, decl, doc, v)) > 0 && (v == c.version || len(refusals(c.program, decl, natspec.Of(decl, v), v)) == 0) {
			return nil
		}
	}
	if len(doc.Dropped) > 0 || len(doc.Comments) != intended {
		return nil
	}
	return doc
}

// keepsTags reports whether all that a declaration says now, inherited or not, would still be said with a new doc,
// and nothing would be said twice.
func keepsTags(c *pass, decl *syntax.Decl, doc *natspec.Doc) bool {
	type key struct{ name, param string }
	before, after := map[key][]string{}, map[key][]string{}
	written := map[string]bool{}
	for _, tag := range doc.Tags {
		k := key{tag.Name, tag.Param}
		after[k], written[tag.Name] = append(after[k], strings.TrimSpace(tag.Text)), true
	}
	current := c.program.Docs(decl)
	stillInherits := len(current.Own.Find(natspec.TagInheritdoc)) > 0
	for _, tag := range current.Tags {
		if k := (key{tag.Name, tag.Param}); tag.From == decl || !stillInherits || written[tag.Name] {
			before[k] = append(before[k], strings.TrimSpace(tag.Text))
		}
	}
	// An @inheritdoc that names the base it inherits from already changes nothing.
	if tags := doc.Find(natspec.TagInheritdoc); len(doc.Tags) == 1 && len(tags) == 1 && current.Own.Empty() {
		base, _ := c.program.Inheritdoc(decl, tags[0].Text)
		return base != nil && (current.Base == nil || current.Base == base)
	}
	for k, texts := range before {
		if !slices.Equal(texts, after[k]) {
			return false
		}
	}
	for k, texts := range after {
		if len(texts) > 1 && before[k] == nil && k.name != natspec.TagReturn {
			return false
		}
	}
	return !current.Unknown && !decl.Broken
}

// isPlainlyOneDoc reports whether the passages at some indexes can only have been meant as the declaration's doc.
func isPlainlyOneDoc(decl *syntax.Decl, passages []passage, members []int) bool {
	for i := members[0]; i < len(passages); i++ {
		p, touchesNext := passages[i], breaksAfter(decl, passages[i:]) <= 1
		position, member := slices.BinarySearch(members, i)
		switch {
		case member && p.doc == nil:
			if !touchesNext || !isAllTags(p) {
				return false
			}
		case member:
			if position+1 < len(members) && !touchesNext && !leadsInto(p, passages[members[position+1]]) {
				return false
			}
		case position == len(members): // below the doc, where it stays
			if !p.isDirective() && passages[members[position-1]].doc == nil {
				return false
			}
		case !canMoveUp(p, passages[members[position-1]]):
			return false
		}
	}
	return true
}

// isAllTags reports whether every line of an ordinary comment is a tag or carries on the sentence above it.
func isAllTags(p passage) bool {
	lines := p.lines()
	for i, line := range lines {
		first, _ := utf8.DecodeRuneInString(line)
		carriesOn := i > 0 && !endsSentence(lines[i-1]) && (unicode.IsLower(first) || first == '`')
		if leadingTag(line) == "" && (!carriesOn || strings.HasPrefix(line, "todo")) {
			return false
		}
	}
	return true
}

// leadsInto reports whether a doc and the one below a blank line are two halves, not a heading and a doc.
func leadsInto(upper, lower passage) bool {
	tag := lower.firstTag()
	return upper.firstTag() == natspec.TagNotice ||
		(tag == natspec.TagParam || tag == natspec.TagReturn) && endsSentence(strings.Join(upper.lines(), " "))
}

// canMoveUp reports whether a comment inside a doc means the same above it. Another tool's directive may be about
// the very next line, and a remark after half a sentence may be the rest of it.
func canMoveUp(p, docAbove passage) bool {
	lines := p.lines()
	if len(lines) == 0 || strings.HasPrefix(lines[0], directivePrefix) {
		return p.doc == nil
	}
	return p.doc == nil && !p.isDirective() && endsSentence(strings.Join(docAbove.lines(), " "))
}
