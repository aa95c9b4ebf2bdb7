package typing

import (
	"slices"
	"strings"

	"solnotice/analysis/natspec"
	"solnotice/analysis/syntax"
	"solnotice/internal/lazy"
)

const (
	noticeTag = "@" + natspec.TagNotice
	// probe stands for the text to come, to learn which tag solc would put it in.
	probe = "\x00"
	// standIn takes the notice's place beside other tags. A blank row there could count as an empty notice.
	standIn = "@custom:typing notice"
)

// afterCursor matches what an editor may have closed by itself.
var afterCursor = lazy.Pattern("^(`?)[ \t]*(\\*/|$)")

// Notice is a notice that is being typed, with the cursor at its end.
type Notice struct {
	Typed   string // with single spaces, and one at the end if the last word is finished
	Without string // the file's text without this notice, which shows what the declaration would inherit
	Alone   bool   // the doc has no other tag
	Blank   bool   // nothing of the notice is there, not even its tag

	cursor   *Cursor
	decl     *syntax.Decl
	version  natspec.Version
	replaced syntax.Span
	closes   bool // an insertion must end the block
	tagged   bool // the cursor's row starts the notice, with its tag or none of its words
}

// Notice returns the notice at the cursor. There is none where more text would hide a doc, join a second notice, take
// over another tag's lines or land in the middle of a sentence.
func (c *Cursor) Notice(decl *syntax.Decl, version natspec.Version) (*Notice, bool) {
	rest := afterCursor().FindStringSubmatch(c.rest)
	if rest == nil || rest[1] != "" && !c.inBackticks() || rest[2] != "" && !c.isBlock {
		return nil, false
	}
	n := &Notice{
		cursor: c, decl: decl, version: version, Blank: c.words == "",
		replaced: syntax.Span{Start: c.offset, End: c.offset + len(rest[0])}, closes: c.unclosed || rest[2] != "",
		tagged: strings.HasPrefix(noticeTag, c.words),
	}
	typing := n.lead() + probe
	if n.closes {
		typing += " */"
	}
	doc, text := n.read(typing)
	notices := slices.DeleteFunc(doc.Find(natspec.TagNotice), func(tag natspec.Tag) bool { return tag.Span.Empty() })
	if len(notices) != 1 || len(doc.Dropped) > 0 {
		return nil, false
	}
	typed, atEnd := strings.CutSuffix(strings.Join(strings.Fields(notices[0].Text), " "), probe)
	if !atEnd {
		return nil, false
	}
	n.Typed, n.Alone = typed, len(doc.Find(natspec.TagNotice)) == len(doc.Tags)
	if n.Without = text[:notices[0].Span.Start] + standIn + text[notices[0].Span.End:]; n.Alone {
		n.Without = text[:doc.Span.Start] + strings.TrimLeft(text[doc.Span.End:], " \t\r\n")
	}
	return n, true
}

// lead returns what must come before the notice's words.
func (n *Notice) lead() string {
	if !n.tagged {
		return ""
	}
	return n.gap() + noticeTag[len(n.cursor.words):] + " "
}

// gap returns the space that a bullet still needs.
func (n *Notice) gap() string {
	if c := n.cursor; c.bullet != "" && strings.HasSuffix(c.Text[:c.offset], c.bullet) && c.words == "" {
		return " "
	}
	return ""
}

// read returns the file's text after an insertion, and the declaration's doc in it, unless it then has several.
func (n *Notice) read(inserted string) (*natspec.Doc, string) {
	c, end := n.cursor, n.replaced.End
	if c.unclosed {
		end += len(" */")
	}
	text := c.Text[:c.offset] + inserted + c.Text[end:]
	docs := docsIn(text, syntax.Span{Start: n.decl.Leading[0].Span.Start, End: n.decl.Span.Start + len(text) - len(c.Text)}, n.version)
	if len(docs) != 1 {
		return nil, text
	}
	return docs[0], text
}

// docsIn returns the docs in a span that holds nothing but comments, and otherwise none.
func docsIn(text string, span syntax.Span, version natspec.Version) []*natspec.Doc {
	var comments []syntax.Comment
	for _, token := range syntax.Tokens(text[span.Start:span.End]) {
		if token.Kind != syntax.TokenComment {
			return nil
		}
		at := syntax.Span{Start: span.Start + token.Span.Start, End: span.Start + token.Span.End}
		comments = append(comments, syntax.Comment{Span: at, Text: text[at.Start:at.End]})
	}
	return natspec.Parse(text, comments, version)
}
