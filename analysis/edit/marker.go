package edit

import (
	"strings"

	"solnotice/analysis/syntax"
)

// Marker stands above a notice that was drafted in bulk until somebody accepts it.
const Marker = "// solnotice: draft"

// FindMarker returns the span of a declaration's draft marker.
func FindMarker(decl *syntax.Decl) (syntax.Span, bool) {
	for _, comment := range decl.Leading {
		if isMarker(comment) {
			return comment.Span, true
		}
	}
	return syntax.Span{}, false
}

func isMarker(comment syntax.Comment) bool {
	rest, ok := strings.CutPrefix(comment.Text, "//")
	name, value, _ := strings.Cut(rest, ":")
	return ok && strings.TrimSpace(name) == "solnotice" && strings.TrimSpace(value) == "draft"
}

// Accept removes a declaration's draft marker. The fix has no edits if there is none.
func Accept(decl *syntax.Decl) Fix {
	fix := Fix{Title: "Accept this notice"}
	text := decl.File.Text
	for i, comment := range decl.Leading {
		if !isMarker(comment) {
			continue
		}
		span := syntax.Span{Start: IndentStart(text, comment.Span.Start), End: comment.Span.End}
		// Between two `///` runs an empty line stays, or the ignored one would join the doc.
		splitsRuns := i > 0 && i+1 < len(decl.Leading) &&
			strings.HasPrefix(decl.Leading[i-1].Text, "///") && strings.HasPrefix(decl.Leading[i+1].Text, "///") &&
			adjacent(text, decl.Leading[i-1].Span.End, span.Start) && adjacent(text, span.End, decl.Leading[i+1].Span.Start)
		if StartsLine(text, span.Start) && !splitsRuns {
			span.End += len(lineBreakAt(text, span.End))
		}
		fix.Edits = append(fix.Edits, Edit{Span: span})
	}
	return fix
}
