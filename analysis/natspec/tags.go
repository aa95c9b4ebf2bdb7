package natspec

import (
	"bytes"
	"fmt"
	"sync"

	"solnotice/analysis/syntax"
)

// tagReader splits a doc's text into tags, a line at a time. It keeps its buffers from one doc to the next.
type tagReader struct {
	doc     *Doc
	in      literal
	version Version
	tags    []Tag
	content literal // of the last tag
}

var tagReaders = sync.Pool{New: func() any { return new(tagReader) }}

// readTags fills a doc from the text in r.in.
func (r *tagReader) readTags(doc *Doc, v Version) {
	r.doc, r.version, r.tags = doc, v, r.tags[:0]
	for at := 0; at < len(r.in.text); {
		at = r.readLine(at)
	}
	r.finishTag()
	doc.Tags, r.doc = append(doc.Tags, r.tags...), nil
}

// readLine reads from an offset and returns where to go on. The first `@` of a line starts a tag, wherever it stands.
func (r *tagReader) readLine(at int) int {
	sign := at + bytes.IndexByte(r.in.text[at:r.find(at, "\n")], '@')
	if sign < at {
		if len(r.tags) > 0 {
			return r.continueTag(at)
		}
		start := r.in.origin.source(at)
		r.startTag(Tag{Name: TagNotice, Implicit: true, Span: syntax.Span{Start: start, End: start}})
		return r.takeLine(r.skipBlanks(at))
	}
	if dropped := r.trimmed(at, sign); !dropped.Empty() {
		r.doc.Dropped = append(r.doc.Dropped, dropped)
	}
	nameEnd := r.find(sign, " \t\n")
	name := r.in.origin.locate(sign, nameEnd)
	tag := Tag{Name: string(r.in.text[sign+1 : nameEnd]), Span: name, NameSpan: name}
	if nameEnd == len(r.in.text) && r.version < TagMayEndDoc {
		r.refuse(name, fmt.Sprintf("solc %s refuses a doc that ends in a tag with no text", r.version))
	}
	// One character is skipped after the name. If that is a line break, the tag takes the next line as its text.
	at = min(nameEnd+1, len(r.in.text))
	switch {
	case tag.Name == "" && len(r.tags) > 0:
		return r.continueTag(at)
	case tag.Name == TagParam:
		return r.readParam(tag, at)
	}
	r.startTag(tag)
	return r.takeLine(r.skipBlanks(at))
}

func (r *tagReader) readParam(tag Tag, at int) int {
	start := r.skipBlanks(at)
	end := start
	if r.version < ParamNameIsIdentifier {
		end = r.find(start, " \t")
	} else {
		end += identifierLength(r.in.text[start:])
	}
	if end > start {
		tag.Param, tag.ParamSpan = string(r.in.text[start:end]), r.in.origin.locate(start, end)
		tag.Span.End = tag.ParamSpan.End
	}
	at = r.skipBlanks(end)
	if at == len(r.in.text) || r.in.text[at] == '\n' {
		r.refuse(tag.Span, "@param needs a name and a description on the same line")
	}
	r.startTag(tag)
	return r.takeLine(at)
}

func (r *tagReader) startTag(tag Tag) {
	r.finishTag()
	r.tags = append(r.tags, tag)
}

func (r *tagReader) finishTag() {
	if n := len(r.tags); n > 0 {
		r.tags[n-1].Text, r.tags[n-1].origin = string(r.content.text), append(origin(nil), r.content.origin...)
	}
	r.content.reset()
}

func (r *tagReader) continueTag(at int) int {
	if at < len(r.in.text) && r.skipBlanks(at) == at {
		r.content.add(" ", r.in.origin.source(at))
	}
	return r.takeLine(at)
}

// takeLine adds the rest of a line to the last tag and returns the start of the next line.
func (r *tagReader) takeLine(at int) int {
	end := r.find(at, "\n")
	r.content.addFrom(&r.in, at, end)
	if words := r.trimmed(at, end); !words.Empty() {
		span := &r.tags[len(r.tags)-1].Span
		if span.Empty() {
			span.Start = words.Start
		}
		span.End = words.End
	}
	return end + 1
}

func (r *tagReader) refuse(span syntax.Span, message string) {
	r.doc.Problems = append(r.doc.Problems, Problem{span, message})
}

// find returns the offset of the next of some characters, or the end of the text.
func (r *tagReader) find(at int, characters string) int {
	if n := bytes.IndexAny(r.in.text[at:], characters); n >= 0 {
		return at + n
	}
	return len(r.in.text)
}

func (r *tagReader) skipBlanks(at int) int {
	return len(r.in.text) - len(bytes.TrimLeft(r.in.text[at:], " \t"))
}

// trimmed locates a range in the file, less the white space around it.
func (r *tagReader) trimmed(start, end int) syntax.Span {
	for start < end && isSpace(r.in.text[start]) {
		start++
	}
	for start < end && isSpace(r.in.text[end-1]) {
		end--
	}
	if start == end {
		return syntax.Span{}
	}
	return r.in.origin.locate(start, end)
}

func identifierLength(text []byte) int {
	for i, c := range text {
		letter := c == '_' || c == '$' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		if !letter && (i == 0 || c < '0' || c > '9') {
			return i
		}
	}
	return len(text)
}
