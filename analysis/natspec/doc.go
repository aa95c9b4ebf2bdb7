// Package natspec reads doc comments as solc does, quirks included, for any release from 0.4 on.
// It knows one comment at a time: inheritance is package program's job.
package natspec

import (
	"strings"

	"solnotice/analysis/syntax"
)

// Style is the form of a doc comment.
type Style uint8

// The two forms.
const (
	Line  Style = iota + 1 // a run of `///` lines
	Block                  // one `/** */`
)

// The tags that solc knows, besides `custom:NAME`.
const (
	TagNotice     = "notice"
	TagDev        = "dev"
	TagParam      = "param"
	TagReturn     = "return"
	TagInheritdoc = "inheritdoc"
	TagAuthor     = "author"
	TagTitle      = "title"
)

// Doc is one doc comment. Its spans are offsets into the file. Its methods accept a nil Doc, which has no tags.
type Doc struct {
	Style    Style
	Span     syntax.Span      // with its delimiters, without the last line break
	Comments []syntax.Comment // one for a Block, one a line for a run
	Tags     []Tag            // in source order
	Dropped  []syntax.Span    // words that solc throws away because an `@` follows them on their line
	Problems []Problem        // what solc refuses wherever the doc stands
}

// Tag is one tag with its text.
type Tag struct {
	Name     string // without the `@`
	Implicit bool   // untagged text at the start of the doc, which is a notice
	Param    string // the name after @param
	Text     string // exactly as solc joins it; may be empty, and may end in spaces

	Span      syntax.Span // from the `@` to the last character that is not a space
	NameSpan  syntax.Span // the `@` and the name; empty when Implicit
	ParamSpan syntax.Span

	origin origin
}

// Problem is something in a doc that solc refuses to compile.
type Problem struct {
	Span    syntax.Span
	Message string
}

// Of returns the doc that solc attaches to a declaration, or nil. That is the last one before it, even if empty.
func Of(decl *syntax.Decl, v Version) *Doc {
	docs := Parse(decl.File.Text, decl.Leading, v)
	if len(docs) == 0 {
		return nil
	}
	return docs[len(docs)-1]
}

// OnlyDev reports whether the one comment above a declaration is plainly a doc with a @dev and no other tag, as most
// in a library are. Every release accepts that anywhere, and it neither has a notice nor inherits one.
func OnlyDev(decl *syntax.Decl) bool {
	if len(decl.Leading) != 1 {
		return false
	}
	before, after, _ := strings.Cut(decl.Leading[0].Text, "@dev ")
	if strings.Contains(after, "@") || after == "" {
		return false
	}
	margin, isBlock := strings.CutPrefix(strings.TrimSuffix(before, " * "), "/**")
	return before == "/// " || isBlock && strings.Trim(margin, " \t\r\n") == ""
}

// Parse returns the docs among some comments of a text, in source order.
func Parse(text string, comments []syntax.Comment, v Version) []*Doc {
	var docs []*Doc
	r := tagReaders.Get().(*tagReader)
	defer tagReaders.Put(r)
	for first := 0; first < len(comments); {
		style := StyleOf(comments[first], v)
		if style == 0 {
			first++
			continue
		}
		r.in.reset()
		count := 1
		if style == Line {
			count = r.in.readRun(text, comments[first:], v)
		} else {
			r.in.readBlock(text, comments[first].Span, v)
		}
		used := comments[first : first+count : first+count]
		doc := &Doc{Style: style, Comments: used, Span: syntax.Span{Start: used[0].Span.Start, End: used[count-1].Span.End}}
		r.readTags(doc, v)
		docs = append(docs, doc)
		first += count
	}
	return docs
}

// StyleOf returns the style of doc that a comment starts, or 0 for an ordinary comment.
func StyleOf(comment syntax.Comment, v Version) Style {
	starts := func(prefix string) bool { return strings.HasPrefix(comment.Text, prefix) }
	switch {
	case starts("/**/"), v >= BannersAreNotDocs && (starts("////") || starts("/***")):
		return 0
	case starts("///"):
		return Line
	case starts("/**"):
		return Block
	}
	return 0
}

// Find returns the tags of one name.
func (d *Doc) Find(name string) []Tag {
	if d == nil {
		return nil
	}
	var found []Tag
	for _, tag := range d.Tags {
		if tag.Name == name {
			found = append(found, tag)
		}
	}
	return found
}

// Empty reports whether the doc has no tags, so that an override inherits as if it had no doc.
func (d *Doc) Empty() bool { return d == nil || len(d.Tags) == 0 }

// Text joins the tags of one name with nothing between them, as userdoc and devdoc do.
func (d *Doc) Text(name string) string {
	var text strings.Builder
	for _, tag := range d.Find(name) {
		text.WriteString(tag.Text)
	}
	return text.String()
}

// Notice returns the doc's own notice. solc leaves an empty one out of userdoc.
func (d *Doc) Notice() string { return d.Text(TagNotice) }

// Locate returns where the bytes Text[start:end] are in the file. The range must not be empty.
func (t Tag) Locate(start, end int) syntax.Span { return t.origin.locate(start, end) }
