package edit

import (
	"slices"
	"strings"

	"solnotice/analysis/natspec"
	"solnotice/analysis/syntax"
)

// comment is a doc comment as rows that can be added and removed while the others keep their bytes.
type comment struct {
	style  natspec.Style
	rows   []row
	margin string // the line break and indentation of the comment itself
	lead   string // the line break and indentation before a new row
	bullet string // what a new row starts with: "/// ", "* " or nothing
	ending string // what stands between a block's last row and "*/"
}

// row is one line of a comment.
type row struct {
	lead string      // the white space before it
	text string      // with its bullet
	span syntax.Span // where it was in the file; empty for a new row
}

// words returns what the row says.
func (r row) words() string {
	text, isLine := strings.CutPrefix(r.text, "///")
	if !isLine {
		text = strings.TrimPrefix(text, "*")
	}
	return strings.TrimSpace(text)
}

func (r row) overlaps(span syntax.Span) bool {
	return r.span.Start < span.End && span.Start < r.span.End
}

func (w *Writer) newComment(style natspec.Style, margin string) comment {
	if style == natspec.Line {
		return comment{style: style, margin: margin, lead: margin, bullet: "/// "}
	}
	return comment{style: style, margin: margin, lead: margin + " ", bullet: w.star, ending: margin + " "}
}

func (w *Writer) readComment(doc *natspec.Doc, margin string) comment {
	text, c := w.text, w.newComment(doc.Style, margin)
	if doc.Style == natspec.Block {
		c.readBlock(text, doc.Span)
		return c
	}
	for i, line := range doc.Comments {
		lead := margin
		if i > 0 {
			lead = text[doc.Comments[i-1].Span.End:line.Span.Start]
		}
		c.rows = append(c.rows, row{lead, line.Text, line.Span})
	}
	return c
}

func (c *comment) readBlock(text string, span syntax.Span) {
	at, end := span.Start+len("/**"), span.End-len("*/")
	for {
		start := end - len(strings.TrimLeft(text[at:end], " \t\r\n"))
		if start == end {
			break
		}
		stop := end
		if n := strings.IndexAny(text[start:end], "\r\n"); n >= 0 {
			stop = start + n
		}
		c.rows = append(c.rows, row{text[at:start], text[start:stop], syntax.Span{Start: start, End: stop}})
		at = stop
	}
	ownLine := func(r row) bool { return strings.ContainsAny(r.lead, "\r\n") }
	if i := slices.IndexFunc(c.rows, ownLine); i >= 0 {
		model := c.rows[i]
		c.lead = strings.TrimRight(c.margin, " \t") + model.lead[strings.LastIndexAny(model.lead, "\r\n")+1:]
		if !strings.HasPrefix(model.text, "*") {
			c.bullet = ""
		}
		c.ending = text[at:end]
	} else if strings.ContainsAny(text[at:end], "\r\n") {
		c.ending = text[at:end]
	}
	// Text on the opening line moves down, to make room above it.
	if len(c.rows) > 0 && !ownLine(c.rows[0]) {
		c.rows[0].lead, c.rows[0].text = c.lead, c.bullet+c.rows[0].text
		if len(c.rows) == 1 {
			c.rows[0].text = strings.TrimRight(c.rows[0].text, " \t")
		}
	}
}

// with returns the comment with tags inserted before a row.
func (c comment) with(tags []Tag, at int, style Style) comment {
	prefix := strings.TrimLeft(c.lead, "\r\n") + c.bullet
	room := style.LineLength - len(prefix) - strings.Count(prefix, "\t")*(style.TabWidth-1)
	var added []row
	for _, tag := range tags {
		for _, line := range wrap(strings.TrimSpace("@"+tag.Name+" "+tag.Subject), tag.Text, room) {
			added = append(added, row{lead: c.lead, text: c.bullet + line})
		}
	}
	rows := slices.Clone(c.rows)
	if c.style == natspec.Block && c.ending == "" && at == len(rows) {
		c.ending = c.margin + " " // solc refuses anything after the name in @inheritdoc, even the space before "*/"
		if at > 0 {
			rows[at-1].text = strings.TrimRight(rows[at-1].text, " \t")
		}
	}
	c.rows = slices.Insert(rows, at, added...)
	return c
}

// restyled returns the same words in the other style.
func (w *Writer) restyled(c comment) comment {
	other := w.newComment(natspec.Line+natspec.Block-c.style, c.margin)
	for _, r := range c.rows {
		other.rows = append(other.rows, row{other.lead, strings.TrimSpace(other.bullet + r.words()), r.span})
	}
	return other
}

func (c comment) String() string {
	var text strings.Builder
	for i, r := range c.rows {
		if i > 0 || c.style == natspec.Block {
			text.WriteString(r.lead)
		}
		text.WriteString(r.text)
	}
	if c.style == natspec.Block {
		return "/**" + text.String() + c.ending + "*/"
	}
	return text.String()
}

// clearNotice removes the rows of the doc's notice, and blank rows at its top, which solc reads as an empty notice.
// It returns the row at which the notice stood, or -1, and the words that were removed.
func (c *comment) clearNotice(doc *natspec.Doc) (at int, removed []string) {
	notices := slices.DeleteFunc(doc.Find(natspec.TagNotice), func(tag natspec.Tag) bool { return tag.Span.Empty() })
	at = -1
	var kept []row
	for _, r := range c.rows {
		for len(notices) > 0 && notices[0].Span.End <= r.span.Start {
			notices = notices[1:]
		}
		inNotice := len(notices) > 0 && r.overlaps(notices[0].Span)
		// A bare @notice takes the next line for its text, even another tag. That line is given back.
		if inNotice && !r.overlaps(notices[0].NameSpan) && strings.Contains(r.text, "@") {
			inNotice, notices = false, notices[1:]
		}
		if !inNotice {
			if len(kept) > 0 || at >= 0 || r.words() != "" {
				kept = append(kept, r)
			}
			continue
		}
		if at < 0 {
			at = len(kept)
		}
		if words := strings.TrimSpace(strings.Replace(r.words(), "@"+natspec.TagNotice, "", 1)); words != "" {
			removed = append(removed, words)
		}
	}
	c.rows = kept
	return at, removed
}
