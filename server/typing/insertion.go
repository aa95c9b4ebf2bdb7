package typing

import (
	"slices"
	"strings"

	"solnotice/analysis/edit"
	"solnotice/analysis/natspec"
	"solnotice/analysis/syntax"
)

const inheritdocTag = "@" + natspec.TagInheritdoc

// Insertion finishes a doc comment from the cursor on.
type Insertion struct {
	Span   syntax.Span // what it replaces: from the cursor, on the cursor's line
	Lines  []string    // those after the first lack Indent
	Indent string
}

// Text returns the lines, indented.
func (i Insertion) Text(lineBreak string) string { return strings.Join(i.Lines, lineBreak+i.Indent) }

// Finish returns the insertion that ends the notice as an edit to Without would write it: wrapped alike, and followed
// by the same tags, which keep what the declaration inherits. There is none if that notice does not start with Typed.
func (n *Notice) Finish(written edit.Edit) (Insertion, bool) {
	words, tags := n.rowsOf(written)
	if len(words) == 0 {
		return Insertion{}, false
	}
	words[0] = strings.TrimPrefix(words[0], noticeTag+" ")
	notice := strings.Join(words, " ")
	if !strings.HasPrefix(notice, n.Typed) || notice == n.Typed {
		return Insertion{}, false
	}
	rows := strings.Split(strings.Join(words, "\n")[len(n.Typed):], "\n")
	rows[0] = n.lead() + rows[0]
	return n.insert(append(rows, tags...), notice)
}

// Inherit returns the insertion that writes, on a blank row, the @inheritdoc of an edit to Without, and no notice.
func (n *Notice) Inherit(written edit.Edit) (Insertion, bool) {
	_, tags := n.rowsOf(written)
	if !n.Alone {
		tags = slices.DeleteFunc(rows(written.Text), func(row string) bool { return !strings.HasPrefix(row, inheritdocTag) })
	}
	if !n.Blank || len(tags) == 0 || !strings.HasPrefix(tags[0], inheritdocTag) {
		return Insertion{}, false
	}
	tags[0] = n.gap() + tags[0]
	return n.insert(tags, "")
}

// rowsOf returns the rows of an edit's notice, and those of the other tags that it adds.
func (n *Notice) rowsOf(written edit.Edit) (notice, tags []string) {
	inNotice := false
	for _, row := range rows(written.Text) {
		if strings.HasPrefix(row, "@") {
			inNotice = strings.HasPrefix(row, noticeTag)
		}
		if inNotice {
			notice = append(notice, row)
		} else if n.Alone {
			tags = append(tags, row)
		}
	}
	return notice, tags
}

// rows returns the lines of a comment that say something, without their bullets.
func rows(comment string) (found []string) {
	for _, line := range strings.FieldsFunc(comment, func(r rune) bool { return r == '\r' || r == '\n' }) {
		parts := beforeCursor().FindStringSubmatch(strings.TrimSuffix(strings.TrimSpace(line), "*/"))
		if row := strings.TrimSpace(parts[3]); row != "" && !strings.HasPrefix(row, "//") {
			found = append(found, row)
		}
	}
	return found
}

// insert lays rows out in the comment's style, and checks that solc would read them as meant.
func (n *Notice) insert(rows []string, notice string) (Insertion, bool) {
	c := n.cursor
	bullet, closer := map[string]string{"///": "/// ", "/**": " * ", "*": "* "}[c.bullet], "*/"
	if c.bullet == "/**" {
		closer = " */"
	}
	insertion := Insertion{Span: n.replaced, Lines: rows[:1:1], Indent: c.indent}
	for _, row := range rows[1:] {
		insertion.Lines = append(insertion.Lines, bullet+row)
	}
	switch {
	case n.closes && c.bullet == "/**" && len(rows) == 1 && notice != "":
		insertion.Lines[0] += closer
	case n.closes: // solc refuses anything after the name in @inheritdoc, even the space before "*/"
		insertion.Lines = append(insertion.Lines, closer)
	}
	doc, _ := n.read(insertion.Text("\n"))
	return insertion, doc != nil && strings.Join(strings.Fields(doc.Notice()), " ") == notice &&
		(notice != "" || len(doc.Find(natspec.TagNotice)) == 0) && !strings.ContainsAny(doc.Text(natspec.TagInheritdoc), " \t")
}
