package rules

import (
	"slices"
	"strings"

	"solnotice/analysis/config"
	"solnotice/analysis/edit"
	"solnotice/analysis/natspec"
	"solnotice/analysis/syntax"
)

var ignoredDoc = Rule{
	Name:     IgnoredDoc,
	Severity: config.Warning,
	Summary:  "A comment is written as a doc, and solc drops it without a word.",
	Explanation: markdown(`
| solc drops | Because |
| --- | --- |
| tags in ´//´ or ´/* */´, and from 0.6.11 in ´////´ or ´/***´ | only ´///´ and ´/** */´ are docs |
| every doc above a declaration but the last | docs are not merged. An ordinary comment splits a ´///´ run, and so does a blank line from 0.6.9 and a CRLF line ending from 0.4.25 to 0.5.11 |
| the words before an ´@´ | the first ´@´ of a line starts a tag, wherever it stands |

´´´solidity
/// @notice Locks ´amount´ tokens. The blank line below drops this sentence.

/// @param amount How many.
function lock(uint256 amount) external;
´´´

Commented-out code and its docs, licence banners and section headings are not reported.

´solnotice fix´ joins a split run, and turns a tagged comment directly above a declaration into a doc, when the
result compiles, every tag that the declaration has or inherits stays as it is, and no other remark would become doc
text. Where the author's intent is less certain, the same change is an editor's quick fix only.`),
	check: func(c *pass) {
		for _, decl := range c.commented {
			doc := c.program.Doc(decl)
			hasOthers := doc == nil || len(doc.Comments) < len(decl.Leading)
			if (hasOthers || len(doc.Dropped) > 0) && natspec.ValidTags(decl, c.version) != nil {
				checkIgnoredComments(c, decl)
				checkDroppedWords(c, decl)
			}
		}
	},
}

func checkIgnoredComments(c *pass, decl *syntax.Decl) {
	passages := splitPassages(c.file.Text, decl.Leading, c.version)
	ignored := ignoredAmong(c, decl, passages)
	if len(ignored) == 0 {
		return // spares the slow search for code
	}
	// Whatever stands above commented-out code was written for that code.
	for i, passage := range slices.Backward(passages) {
		if passage.holdsCode() {
			passages = passages[i+1:]
			ignored = ignoredAmong(c, decl, passages)
			break
		}
	}
	for _, i := range ignored {
		var fixes []edit.Fix
		if i == ignored[len(ignored)-1] { // one fix mends them all
			fixes = revive(c, decl, passages, ignored)
		}
		c.report(decl, passages[i].span(), ignoredBecause(c, decl, passages[i]), fixes...)
	}
}

// ignoredAmong returns the indexes of the passages that were meant as a doc, and are not the one that solc takes.
func ignoredAmong(c *pass, decl *syntax.Decl, passages []passage) (ignored []int) {
	doc, hasNotice := c.program.Doc(decl), c.program.Notice(decl).Text != ""
	for i, passage := range passages {
		if !passage.is(doc) && isMeantAsDoc(c, decl, passages[i:], hasNotice) {
			ignored = append(ignored, i)
		}
	}
	return ignored
}

// isMeantAsDoc judges the first of the passages that remain above a declaration.
func isMeantAsDoc(c *pass, decl *syntax.Decl, passages []passage, hasNotice bool) bool {
	p, breaks := passages[0], breaksAfter(decl, passages)
	trailing, touchesNext := !edit.StartsLine(c.file.Text, p.span().Start) && breaks > 0, breaks <= 1
	if !touchesNext && p.isHeading() {
		return false
	}
	if tag := p.firstTag(); tag != "" {
		// A tag that solc would refuse here may be in a plain comment for that very reason.
		accepted := slices.Contains(natspec.ValidTags(decl, c.version), tag) || natspec.IsCustom(tag) && c.version >= natspec.CustomTags
		return accepted && !p.isLicence() && (p.doc != nil || !trailing)
	}
	if p.doc == nil || trailing || p.isLicence() || p.isDirective() || hasNotice {
		return false
	}
	return p.isProse(touchesNext) // then it is the notice that the declaration lacks
}

func ignoredBecause(c *pass, decl *syntax.Decl, p passage) string {
	if p.doc == nil {
		return "solc ignores the tags in this comment above " + describe(decl) + ": a doc starts with exactly /// or /**"
	}
	message := "solc drops this doc: only the last one above " + describe(decl) + " counts"
	if p.doc.Style == natspec.Line && c.version < natspec.CRLFJoinsRun && strings.HasPrefix(c.file.Text[p.span().End:], "\r") {
		message += ", and solc " + c.version.String() + " ends a /// doc at every CRLF"
	}
	return message
}

func checkDroppedWords(c *pass, decl *syntax.Decl) {
	doc, text := c.program.Doc(decl), c.file.Text
	if doc == nil {
		return
	}
	for _, words := range doc.Dropped {
		sign := words.End + strings.IndexByte(text[words.End:], '@')
		tag := leadingTag(text[sign:doc.Span.End])
		lone := sign+1 == doc.Span.End || strings.IndexByte(" \t\r\n", text[sign+1]) >= 0
		// Before any other `@` the doc does not compile, which invalid-tag reports.
		if !strings.ContainsFunc(c.file.Slice(words), isWordRune) || tag == "" && !lone {
			continue
		}
		var fixes []edit.Fix
		if tag != "" && edit.StartsLine(text, doc.Span.Start) {
			prefix := map[natspec.Style]string{natspec.Line: "/// ", natspec.Block: " * "}[doc.Style]
			gap := syntax.Span{Start: words.End, End: sign}
			fixes = append(fixes, replace("Move @"+tag+" to a new line", gap, newLineLike(text, doc.Span.Start)+prefix))
		}
		c.report(decl, words, "solc drops "+quote(c.file.Slice(words))+" because an @ follows it on the same line", fixes...)
	}
}
