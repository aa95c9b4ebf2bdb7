package natspec

import (
	"sort"
	"strings"

	"solnotice/analysis/syntax"
)

// origin maps offsets in a text that was pieced together back to the file.
type origin []piece

// piece says that the text from offset `at` onwards was copied from the file at `source`.
type piece struct{ at, source int }

func (o origin) index(at int) int {
	return sort.Search(len(o), func(i int) bool { return o[i].at > at }) - 1
}

func (o origin) source(at int) int {
	p := o[o.index(at)]
	return p.source + at - p.at
}

func (o origin) locate(start, end int) syntax.Span {
	return syntax.Span{Start: o.source(start), End: o.source(end-1) + 1}
}

// literal is text without its comment delimiters, and where it came from.
type literal struct {
	text   []byte
	origin origin
}

func (l *literal) reset() { l.text, l.origin = l.text[:0], l.origin[:0] }

func (l *literal) add(text string, source int) {
	if text != "" {
		l.continueFrom(source)
		l.text = append(l.text, text...)
	}
}

// continueFrom notes where the text that is added next stands in the file.
func (l *literal) continueFrom(source int) {
	if n := len(l.origin); n == 0 || l.origin[n-1].source+len(l.text)-l.origin[n-1].at != source {
		l.origin = append(l.origin, piece{len(l.text), source})
	}
}

// addFrom copies a range of another literal, keeping track of its origin.
func (l *literal) addFrom(from *literal, start, end int) {
	for i := from.origin.index(start); start < end; i++ {
		stop := end
		if i+1 < len(from.origin) {
			stop = min(end, from.origin[i+1].at)
		}
		l.continueFrom(from.origin[i].source + start - from.origin[i].at)
		l.text = append(l.text, from.text[start:stop]...)
		start = stop
	}
}

// readRun reads the `///` run that starts at the first comment, and returns how many comments it takes.
func (l *literal) readRun(text string, comments []syntax.Comment, v Version) int {
	first := comments[0]
	body := strings.TrimLeft(first.Text[len("///"):], " \t")
	l.add(body, first.Span.End-len(body))
	justJoined := false
	for i := 1; i < len(comments); i++ {
		previous, next := comments[i-1], comments[i]
		gap := text[previous.Span.End:next.Span.Start]
		if strings.Trim(gap, " \t\r\n") != "" {
			return i
		}
		// Old releases take the character after a later line's slashes unseen. When it is the line break,
		// the whole of the next line becomes text, slashes and all.
		if v < BlankLineEndsRun && justJoined && previous.Text == "///" && strings.HasPrefix(next.Text, "//") &&
			strings.LastIndexAny(gap, "\r\n") == 0 {
			l.add(gap+next.Text, previous.Span.End)
			justJoined = false
			continue
		}
		if StyleOf(next, v) != Line || !continuesRun(gap, v) {
			return i
		}
		justJoined = true
		if body := next.Text[len("///"):]; body != "" || v < BlankLineEndsRun {
			l.add("\n", previous.Span.End)
			l.add(body, next.Span.End-len(body))
		}
	}
	return len(comments)
}

// continuesRun reports whether two `///` lines with this white space between them are one doc.
func continuesRun(gap string, v Version) bool {
	if v < BlankLineEndsRun {
		return !strings.HasPrefix(gap, "\r") || v >= CRLFJoinsRun || v < CarriageReturnEndsLine
	}
	lineBreak := strings.TrimRight(gap, " \t")
	return lineBreak == "\n" || lineBreak == "\r\n" || lineBreak == "\r"
}

// readBlock reads a `/** */` comment, dropping the indentation and the star that start each line.
func (l *literal) readBlock(text string, span syntax.Span, v Version) {
	lineBreaks := "\r\n"
	if v < CRLFJoinsRun || !strings.Contains(text[span.Start:span.End], "\r") { // one byte is much quicker to find
		lineBreaks = "\n"
	}
	at, end := span.Start+len("/**"), span.End
	if end-len("*/") >= at && strings.HasSuffix(text[:end], "*/") {
		end -= len("*/")
	}
	atBreak := func() bool { return at < end && strings.IndexByte(lineBreaks, text[at]) >= 0 }
	for at < end && isSpace(text[at]) && !atBreak() {
		at++
	}
	for at < end {
		if atBreak() {
			lineEnd := at
			for at < end && isSpace(text[at]) {
				at++
			}
			if at == end {
				return
			}
			newLine := len(l.text) > 0
			switch {
			case strings.HasPrefix(text[at:span.End], "**"):
				newLine = false // both stars are text, and continue the line above
			case text[at] == '*' && v < BlankLineEndsRun:
				at = min(at+2, end) // the character after the star goes too, whatever it is
			case text[at] == '*':
				if at++; atBreak() {
					continue
				}
			}
			if newLine {
				l.add("\n", lineEnd)
			}
			if at == end {
				return
			}
		}
		stop := end
		if n := strings.IndexAny(text[at+1:end], lineBreaks); n >= 0 {
			stop = at + 1 + n
		}
		l.add(text[at:stop], at)
		at = stop
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }
