package render

import (
	"slices"
	"strings"

	"solnotice/analysis/syntax"
)

// substitute rewrites an expression in terms of a call's own arguments: `amount * 2` becomes `(a + b) * 2`.
// It fails unless every name in it is such an argument.
func (e *evaluator) substitute(root *syntax.Node) (string, bool) {
	var text strings.Builder
	end, replaced := 0, false
	var visit func(node *syntax.Node) bool
	visit = func(node *syntax.Node) bool {
		if g, ok := e.givenFor(node); ok && g.source != nil {
			text.WriteString(root.Text[end:node.Span.Start])
			if slices.Contains([]string{"binary", "conditional", "assignment", "prefix"}, g.source.Kind) {
				text.WriteString("(" + g.String() + ")")
			} else {
				text.WriteString(g.String())
			}
			end, replaced = node.Span.End, true
			return text.Len() < maxFilled
		}
		children := node.Children
		if node.Kind == "member" {
			children = children[:1]
		}
		return node.Kind != "identifier" && !slices.ContainsFunc(children, func(child *syntax.Node) bool { return !visit(child) })
	}
	if !visit(root) || !replaced {
		return "", false
	}
	return text.String() + root.Text[end:], true
}
