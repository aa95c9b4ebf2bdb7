package scla

import (
	"slices"
	"strings"

	"solnotice/analysis/facts"
	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

const maxNodes = 32

// node is a function or modifier in a call graph.
type node struct {
	decl  *syntax.Decl
	depth int     // the fewest calls from the root
	calls []*node // its modifiers, then its callees in the order written
}

// callGraph lists what runs for a call of fn, nearest first, each once. The facts say which functions those are, across
// inheritance and libraries; the calls in each body say how they connect.
func callGraph(p *program.Program, fn *syntax.Decl, f *facts.Facts) []*node {
	reached := append(slices.Clone(f.Callees), fn)
	nodes := []*node{{decl: fn}}
	for i := 0; i < len(nodes); i++ {
		caller := nodes[i]
		if caller.decl.Kind == syntax.Modifier {
			reached = append(reached, facts.Of(p, caller.decl).Callees...)
		}
		for _, decl := range slices.Concat(modifiers(p, fn.Parent, caller.decl), callees(p, fn.Parent, caller.decl, reached)) {
			j := slices.IndexFunc(nodes, func(n *node) bool { return n.decl == decl })
			if j < 0 && len(nodes) < maxNodes {
				j, nodes = len(nodes), append(nodes, &node{decl: decl, depth: caller.depth + 1})
			}
			if j >= 0 && !slices.Contains(caller.calls, nodes[j]) {
				caller.calls = append(caller.calls, nodes[j])
			}
		}
	}
	return nodes
}

func modifiers(p *program.Program, contract, decl *syntax.Decl) (found []*syntax.Decl) {
	if decl.Parent == nil || decl.Parent.Kind == syntax.Library {
		contract = decl.Parent
	}
	for _, invocation := range decl.Modifiers {
		if modifier := p.Lookup(decl.File, contract, invocation.Name); modifier != nil && modifier.Kind == syntax.Modifier {
			found = append(found, modifier)
		}
	}
	return found
}

// callees finds, for each call in a body, the one among the reached functions that it means.
func callees(p *program.Program, contract, caller *syntax.Decl, reached []*syntax.Decl) (found []*syntax.Decl) {
	body := caller.BodyTree()
	if body == nil || body.Broken {
		return nil
	}
	var bases []*syntax.Decl
	if contract != nil {
		bases, _ = p.Linearize(contract)
	}
	for call := range body.All() {
		if call.Kind != "call" {
			continue
		}
		target, count, qualifier := call.Children[0], len(call.Last().Children), ""
		if target.Kind == "member" {
			qualifier, target = target.Children[0].Text, target.Last()
		}
		// owners are where the call may land, in the order of lookup. nil stands for the top level.
		var owners []*syntax.Decl
		switch {
		case qualifier == "super":
			owners = bases[slices.Index(bases, caller.Parent)+1:]
		case qualifier == "" && slices.Contains(bases, caller.Parent):
			owners = append(slices.Clone(bases), nil)
		case qualifier == "":
			owners = []*syntax.Decl{caller.Parent, nil}
		default:
			if owner := p.Lookup(caller.File, caller.Parent, qualifier); owner != nil && owner.Kind.IsContract() {
				owners = []*syntax.Decl{owner}
			} else {
				owners, count = libraries(reached), count+1
			}
		}
		if callee := firstIn(owners, reached, target.Text, count); callee != nil {
			found = append(found, callee)
		}
	}
	return found
}

// libraries returns the owners that a function attached by `using` can have.
func libraries(functions []*syntax.Decl) []*syntax.Decl {
	owners := []*syntax.Decl{nil}
	for _, fn := range functions {
		if fn.Parent != nil && fn.Parent.Kind == syntax.Library && !slices.Contains(owners, fn.Parent) {
			owners = append(owners, fn.Parent)
		}
	}
	return owners
}

func firstIn(owners, functions []*syntax.Decl, name string, params int) *syntax.Decl {
	for _, owner := range owners {
		for _, fn := range functions {
			if fn.Parent == owner && fn.Name == name && len(fn.Params) == params {
				return fn
			}
		}
	}
	return nil
}

// tree writes the graph with indentation. A function's own calls are shown once, which also ends a cycle.
func tree(root *node) (lines []string) {
	shown := map[*node]bool{}
	var show func(n *node, path []*node)
	show = func(n *node, path []*node) {
		line := strings.Repeat("  ", len(path)) + n.decl.QualifiedName()
		switch {
		case slices.Contains(path, n):
			lines = append(lines, line+" (recursion)")
		case shown[n]:
			lines = append(lines, line+" (as above)")
		default:
			lines, shown[n] = append(lines, line), true
			for _, callee := range n.calls {
				show(callee, append(path, n))
			}
		}
	}
	show(root, nil)
	return lines
}
