package edit

import (
	"strings"

	"solnotice/analysis/syntax"
	"solnotice/internal/lazy"
)

// nextLineDirective matches the comments with which linters, formatters and analysers address the line below.
var nextLineDirective = lazy.Pattern(`(?i)^/[/*]\s*([\w-]+[-: ]\s*(disable|ignore|enable)-next|(prettier|solcover|istanbul)[- ]ignore|nosemgrep)`)

// place is where new lines can go above a declaration or its doc.
type place struct {
	offset     int
	sharesLine bool // with code before it, so that the line must be broken first
	guarded    bool // a directive addresses the line of the doc or declaration
}

// placeAbove finds the place above start, which is a declaration's first token or one of its leading comments.
// It lies above any directive for the next line, which must keep its target.
func placeAbove(decl *syntax.Decl, start int) place {
	text := decl.File.Text
	found := place{offset: start, sharesLine: !StartsLine(text, start)}
	top := start
	for i := len(decl.Leading) - 1; i >= 0; i-- {
		above := decl.Leading[i]
		if above.Span.Start >= start {
			continue
		}
		if !adjacent(text, above.Span.End, top) || found.sharesLine && StartsLine(text, top) {
			break
		}
		top = above.Span.Start
		isDirective := nextLineDirective().MatchString(above.Text)
		if StartsLine(text, top) && (found.sharesLine || isDirective) {
			found = place{offset: top, guarded: isDirective}
		}
	}
	return found
}

// indentOf returns the indentation that a declaration has, or would have on a line of its own.
func (w *Writer) indentOf(decl *syntax.Decl) string {
	indent := w.lines.indent(decl.Span.Start)
	if decl.Parent == nil || w.lines.number(decl.Span.Start) != w.lines.number(decl.Parent.Span.Start) {
		return indent
	}
	if w.usesTabs {
		return indent + "\t"
	}
	return indent + strings.Repeat(" ", w.style.TabWidth)
}

// narrowed returns the edit without the whole lines at either end that it leaves as they are.
func narrowed(text string, e Edit) Edit {
	old, updated := text[e.Span.Start:e.Span.End], e.Text
	same := 0
	for same < min(len(old), len(updated)) && old[same] == updated[same] {
		same++
	}
	head := strings.LastIndexByte(old[:same], '\n') + 1
	old, updated = old[head:], updated[head:]
	tail := 0
	for same = 1; same <= min(len(old), len(updated)) && old[len(old)-same] == updated[len(updated)-same]; same++ {
		if same == len(old) || old[len(old)-same-1] == '\n' {
			tail = same
		}
	}
	return Edit{syntax.Span{Start: e.Span.Start + head, End: e.Span.End - tail}, updated[:len(updated)-tail]}
}
