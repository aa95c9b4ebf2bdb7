// Package typing reads a doc comment that is half typed, and works out what to insert at its cursor.
package typing

import (
	"slices"
	"strings"

	"solnotice/analysis/syntax"
	"solnotice/internal/lazy"
)

var (
	beforeCursor = lazy.Pattern(`^\x{feff}?([ \t]*)(///|/\*\*|\*)?[ \t]*(.*)$`)
	identifier   = lazy.Pattern(`^[\w$]*`)
)

// Cursor is a place in a comment, on a line that starts with that comment.
type Cursor struct {
	// Text is the file's text. A block that has no end yet gets one after the cursor's line, so that it hides no code.
	Text string

	offset   int
	indent   string // the line's
	bullet   string // "///", "/**", "*" or nothing
	words    string // from the bullet to the cursor
	rest     string // from the cursor to the end of the line
	isBlock  bool
	unclosed bool
}

// At returns the cursor at an offset, if that is in a comment that could be a doc.
func At(file *syntax.File, offset int) (*Cursor, bool) {
	i := slices.IndexFunc(file.Comments, func(c syntax.Comment) bool { return c.Span.Start < offset && offset <= c.Span.End })
	if i < 0 {
		return nil, false
	}
	text, comment := file.Text, file.Comments[i]
	start, end := strings.LastIndexAny(text[:offset], "\r\n")+1, len(text)
	if n := strings.IndexAny(text[offset:], "\r\n"); n >= 0 {
		end = offset + n
	}
	parts := beforeCursor().FindStringSubmatch(text[start:offset])
	c := &Cursor{Text: text, offset: offset, indent: parts[1], bullet: parts[2], words: parts[3], rest: text[offset:end]}
	opensHere := c.bullet == "///" || c.bullet == "/**"
	if opensHere != (comment.Span.Start >= start) || opensHere && comment.Span.Start != start+strings.Index(text[start:], c.bullet) {
		return nil, false
	}
	if c.isBlock = strings.HasPrefix(comment.Text, "/**"); !c.isBlock {
		return c, c.bullet == "///"
	}
	// An open block runs to the end of the file, or of a later comment.
	after := text[offset:comment.Span.End]
	if c.unclosed = !strings.Contains(c.rest, "*/") && (!strings.HasSuffix(comment.Text, "*/") || strings.Contains(after, "/*")); c.unclosed {
		c.Text = text[:end] + " */" + text[end:]
	}
	return c, c.unclosed || strings.HasSuffix(after, "*/")
}

// Decl returns the declaration below the comment, or nil. The file may differ from Text from the comment on.
func (c *Cursor) Decl(file *syntax.File) *syntax.Decl {
	for decl := range file.All() {
		if len(decl.Leading) > 0 && decl.Leading[0].Span.Start < c.offset && c.offset <= decl.Span.Start {
			return decl
		}
	}
	return nil
}

// Name returns the span of the name that is being typed after a backtick, and what must follow it to close the backtick.
func (c *Cursor) Name() (span syntax.Span, closer string, ok bool) {
	typed := c.words[strings.LastIndex(c.words, "`")+1:]
	if !c.inBackticks() || identifier().FindString(typed) != typed {
		return syntax.Span{}, "", false
	}
	span = syntax.Span{Start: c.offset - len(typed), End: c.offset}
	if strings.Count(c.rest, "`")%2 == 0 {
		return span, "`", true
	}
	span.End += len(identifier().FindString(c.rest))
	return span, "", true
}

// Word returns what has been typed since the last space.
func (c *Cursor) Word() string { return c.words[strings.LastIndexAny(c.words, " \t")+1:] }

func (c *Cursor) inBackticks() bool { return strings.Count(c.words, "`")%2 == 1 }
