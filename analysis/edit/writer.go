package edit

import (
	"errors"
	"slices"
	"strings"

	"solnotice/analysis/natspec"
	"solnotice/analysis/syntax"
)

// Tag is a tag to write.
type Tag struct {
	Name    string // without the `@`
	Subject string // the name of a parameter or return value, which stays on the tag's first line
	Text    string
}

// Change says what to add to a declaration's doc.
type Change struct {
	// Notice takes the place of any notice there. The old words move to an ordinary comment, unless Discard is set.
	Notice     string
	Discard    bool
	Inheritdoc string // the name of a base
	Tags       []Tag
	Unreviewed bool // adds the draft marker
}

// Writer makes edits to the docs of one file, in that file's manner.
type Writer struct {
	text     string
	lines    lineIndex
	style    Style
	version  natspec.Version
	docStyle natspec.Style // for a declaration that has no doc yet
	star     string        // what starts a line of a block
	usesTabs bool
}

// NewWriter returns a writer for a file that any of the given compilers, oldest first, may build.
func NewWriter(file *syntax.File, versions []natspec.Version, style Style) *Writer {
	w := &Writer{
		text:     file.Text,
		lines:    newLineIndex(file.Text),
		style:    style.withDefaults(),
		version:  versions[len(versions)-1],
		usesTabs: strings.Contains(file.Text, "\n\t"),
	}
	w.docStyle, w.star = usualStyle(file, w.version), "* "
	if strings.Contains(file.Text, "\n\t *\t") { // forge fmt does this where it indents with tabs
		w.star = "*\t"
	}
	return w
}

// usualStyle returns the style of most docs on the file's functions or, failing that, on all its declarations.
func usualStyle(file *syntax.File, version natspec.Version) natspec.Style {
	vote := map[natspec.Style]int{natspec.Block: 1, natspec.Line: -1}
	functions, all := 0, 0
	for decl := range file.All() {
		var style natspec.Style
		for _, comment := range decl.Leading {
			if s := natspec.StyleOf(comment, version); s != 0 {
				style = s
			}
		}
		all += vote[style]
		if decl.Kind == syntax.Function {
			functions += vote[style]
		}
	}
	if functions > 0 || functions == 0 && all > 0 {
		return natspec.Block
	}
	return natspec.Line
}

// Write returns the edit that makes a change. It merges into the doc that solc reads, and fails rather than alter
// what that doc's other tags say.
func (w *Writer) Write(decl *syntax.Decl, change Change) (Edit, error) {
	tags, err := change.tags()
	if err != nil {
		return Edit{}, err
	}
	doc := natspec.Of(decl, w.version)
	if change.Notice == "" && slices.ContainsFunc(doc.Find(natspec.TagNotice), func(t natspec.Tag) bool { return !t.Span.Empty() }) {
		return Edit{}, errors.New("its own notice would hide the inherited one")
	}
	for _, e := range w.layouts(decl, doc, change, tags) {
		if w.readsAs(decl, e, doc, tags) {
			return narrowed(w.text, e), nil
		}
	}
	return Edit{}, errors.New("solc would misread its doc comment with another tag in it: tidy the comment first")
}

func (c Change) tags() ([]Tag, error) {
	var tags []Tag
	if c.Notice != "" || c.Inheritdoc == "" {
		notice, err := CleanNotice(c.Notice)
		if err != nil {
			return nil, err
		}
		tags = append(tags, Tag{Name: natspec.TagNotice, Text: notice})
	}
	if c.Inheritdoc != "" {
		tags = append(tags, Tag{Name: natspec.TagInheritdoc, Text: c.Inheritdoc})
	}
	return append(tags, c.Tags...), nil
}

// layouts returns the ways to add tags, the most natural first.
func (w *Writer) layouts(decl *syntax.Decl, doc *natspec.Doc, change Change, tags []Tag) []Edit {
	span := syntax.Span{Start: decl.Span.Start, End: decl.Span.Start}
	if doc != nil {
		span = doc.Span
	}
	above := placeAbove(decl, span.Start)
	indent := w.lines.indent(above.offset)
	if above.sharesLine {
		indent = w.indentOf(decl)
	}
	margin := w.lines.lineBreak(above.offset) + indent

	c, noticeRow := w.newComment(w.docStyle, margin), -1
	var notes, removed []string // notes are ordinary comments to go with the doc
	if doc != nil {
		c = w.readComment(doc, margin)
		noticeRow, removed = c.clearNotice(doc)
	}
	if !change.Discard {
		for _, words := range removed {
			notes = append(notes, "// "+words)
		}
	}
	if _, marked := FindMarker(decl); change.Unreviewed && !marked {
		notes = append(notes, Marker)
	}

	// A `///` that trails other code, or that a directive addresses, keeps its line: the run grows downwards.
	pinned := c.style == natspec.Line && (above.sharesLine || above.guarded) &&
		len(c.rows) > 0 && c.rows[0].span.Start == span.Start && noticeRow != 0
	first, second := max(noticeRow, 0), len(c.rows)
	if pinned && noticeRow < 0 {
		first, second = second, first
	}
	candidates := []comment{
		c.with(tags, first, w.style),
		c.with(tags, second, w.style),
		w.restyled(c).with(tags, max(noticeRow, 0), w.style),
	}

	var edits []Edit
	for i, candidate := range candidates {
		e := Edit{Span: syntax.Span{Start: above.offset, End: span.End}}
		between := w.text[above.offset:span.Start]
		switch {
		case doc == nil:
			e.Span.End, e.Text = above.offset, strings.Join(slices.Concat(notes, []string{candidate.String(), ""}), margin)
		case pinned && above.sharesLine && i == 0:
			edits = append(edits, Edit{span, strings.Join(slices.Concat([]string{candidate.String()}, notes), margin)})
			continue
		default:
			e.Text = strings.Join(slices.Concat(notes, []string{between + candidate.String()}), margin)
			if candidate.style == natspec.Line && w.lines.number(span.End) == w.lines.number(decl.Span.Start) {
				e.Text += margin
			}
		}
		if above.sharesLine {
			e.Span.Start, e.Text = IndentStart(w.text, e.Span.Start), margin+e.Text
		}
		edits = append(edits, e)
	}
	return edits
}

// readsAs reports whether solc, after the edit, would find the added tags and every other tag of the old doc.
func (w *Writer) readsAs(decl *syntax.Decl, e Edit, old *natspec.Doc, added []Tag) bool {
	start := e.Span.Start
	if len(decl.Leading) > 0 {
		start = min(start, decl.Leading[0].Span.Start)
	}
	text := w.text[start:e.Span.Start] + e.Text + w.text[e.Span.End:decl.Span.Start]
	var comments []syntax.Comment
	for _, token := range syntax.Tokens(text) {
		if token.Kind != syntax.TokenComment {
			return false
		}
		comments = append(comments, syntax.Comment{Span: token.Span, Text: text[token.Span.Start:token.Span.End]})
	}
	docs := natspec.Parse(text, comments, w.version)
	if len(docs) == 0 {
		return false
	}
	doc := docs[len(docs)-1]
	if old == nil {
		old = &natspec.Doc{}
	}
	found := map[string]int{}
	for _, tag := range doc.Tags {
		found[gist(tag.Name, tag.Param, tag.Text)]++
	}
	take := func(key string) bool { found[key]--; return found[key] >= 0 }
	for _, tag := range old.Tags {
		if tag.Name != natspec.TagNotice && !take(gist(tag.Name, tag.Param, tag.Text)) {
			return false
		}
	}
	notice := ""
	for _, tag := range added {
		if !take(gist(tag.Name, tag.Subject, tag.Text)) || tag.Name == natspec.TagInheritdoc && doc.Text(tag.Name) != tag.Text {
			return false
		}
		if tag.Name == natspec.TagNotice {
			notice = tag.Text
		}
	}
	return gist(doc.Notice()) == gist(notice) && (notice != "" || len(doc.Find(natspec.TagNotice)) == 0) &&
		len(doc.Problems) <= len(old.Problems)
}

// gist joins texts without the differences that layout makes: spacing, and the stars of a comment's frame.
func gist(texts ...string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.Join(texts, " "), "*", " ")), " ")
}
