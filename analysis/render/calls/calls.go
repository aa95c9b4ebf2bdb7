// Package calls finds the call under a cursor and the declaration that solc would bind it to. It says nothing when
// the sources leave room for another answer.
package calls

import (
	"slices"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

// Call is a call, an emit, a revert or a creation, with its callee.
type Call struct {
	Callee *syntax.Decl
	Name   *syntax.Node   // the callee's name, as written in the call
	Args   []*syntax.Node // one for each parameter of the callee, in their order; a using-for receiver is the first
	Value  *syntax.Node   // the ether that it sends; may be nil
}

// At returns the call whose callee's name is at an offset.
func At(p *program.Program, file *syntax.File, offset int) (Call, bool) {
	decl, root := treeAt(file, offset)
	if root == nil {
		return Call{}, false
	}
	path := pathTo(root, offset)
	name := path[len(path)-1]
	if name.Kind != "identifier" || slices.ContainsFunc(path, isBroken) {
		return Call{}, false
	}
	for _, node := range slices.Backward(path) {
		if site, ok := siteOf(node); ok && site.name == name {
			if hasError(node) {
				break
			}
			return newScope(p, decl, path).resolve(site)
		}
	}
	return Call{}, false
}

// treeAt returns the body, initial value or modifier argument at an offset, and the declaration that holds it.
func treeAt(file *syntax.File, offset int) (*syntax.Decl, *syntax.Node) {
	for decl := range file.All() {
		if decl.Kind.IsContract() || !decl.Span.Contains(offset) {
			continue
		}
		if !decl.Body.Empty() && decl.Body.Contains(offset) {
			return decl, decl.BodyTree()
		}
		expressions := []syntax.Span{decl.Value}
		for _, modifier := range decl.Modifiers {
			expressions = append(expressions, modifier.Args...)
		}
		for _, span := range expressions {
			if !span.Empty() && span.Contains(offset) {
				return decl, file.ExpressionTree(span)
			}
		}
	}
	return nil, nil
}

// pathTo returns the nodes from the root down to an offset. A cursor just after a name is still on it.
func pathTo(root *syntax.Node, offset int) []*syntax.Node {
	path := []*syntax.Node{root}
	for {
		var next *syntax.Node
		for _, child := range path[len(path)-1].Children {
			if child.Span.Contains(offset) && (next == nil || child.Kind != "arguments") {
				next = child
			}
		}
		if next == nil {
			return path
		}
		path = append(path, next)
	}
}

// isBroken reports whether a node is text that could not be parsed, or a name that the parser made up.
func isBroken(node *syntax.Node) bool { return node.Kind == syntax.ErrorNode || node.Span.Empty() }

func hasError(root *syntax.Node) bool {
	for node := range root.All() {
		if isBroken(node) || node.Kind == "arguments" && node.Text[len(node.Text)-1] != ')' {
			return true
		}
	}
	return false
}

// site is a call as written.
type site struct {
	callee    *syntax.Node // an identifier, member, path or new, without its options
	name      *syntax.Node
	arguments []*syntax.Node
	value     *syntax.Node
}

func siteOf(node *syntax.Node) (site, bool) {
	isCall := node.Kind == "call" || node.Kind == "emit" || node.Kind == "revert"
	if !isCall || len(node.Children) != 2 || node.Last().Kind != "arguments" {
		return site{}, false
	}
	s := site{callee: node.Children[0], arguments: node.Last().Children}
	s.stripOptions()
	for s.name = s.callee; len(s.name.Children) > 0; {
		s.name = s.name.Last()
	}
	return s, slices.Contains([]string{"identifier", "member", "path", "new"}, s.callee.Kind)
}

// stripOptions takes `{value: v}` and the older `.value(v)` and `.gas(g)` off the callee.
func (s *site) stripOptions() {
	for {
		switch callee := s.callee; {
		case callee.Kind == "call_options":
			for _, option := range callee.Children[1:] {
				if option.Kind == "named_argument" && option.Children[0].Text == "value" {
					s.value = option.Last()
				}
			}
			s.callee = callee.Children[0]
		case callee.Kind == "call" && callee.Children[0].Kind == "member" && len(callee.Last().Children) == 1:
			option := callee.Children[0]
			if name := option.Last().Text; name == "value" {
				s.value = callee.Last().Last()
			} else if name != "gas" {
				return
			}
			s.callee = option.Children[0]
		default:
			return
		}
	}
}
