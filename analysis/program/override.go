package program

import (
	"slices"

	"solnotice/analysis/syntax"
)

// Overridden returns what a function, modifier or public variable directly overrides: on each path through the
// bases, the nearest declaration with the same name and parameter types. They come in the order of the bases.
func (p *Program) Overridden(decl *syntax.Decl) []*syntax.Decl {
	if decl.Parent == nil || len(decl.Parent.Bases) == 0 || !overridable(decl) {
		return nil
	}
	return p.overridden.get(decl, func() []*syntax.Decl {
		var found []*syntax.Decl
		seen := map[*contract]bool{}
		var search func(*contract)
		search = func(c *contract) {
			for _, base := range c.bases {
				if seen[base] {
					continue
				}
				seen[base] = true
				candidates := base.members[decl.Name]
				if i := slices.IndexFunc(candidates, func(d *syntax.Decl) bool { return p.sameSlot(decl, d) }); i >= 0 {
					found = append(found, candidates[i])
				} else {
					search(base)
				}
			}
		}
		search(p.contract(decl.Parent))
		return found
	})
}

// OverriddenIn returns the declaration in a given ancestor that decl overrides, directly or not, or nil.
func (p *Program) OverriddenIn(decl, ancestor *syntax.Decl) *syntax.Decl {
	seen := map[*syntax.Decl]bool{}
	for queue := []*syntax.Decl{decl}; len(queue) > 0; queue = queue[1:] {
		for _, base := range p.Overridden(queue[0]) {
			if base.Parent == ancestor {
				return base
			}
			if !seen[base] {
				seen[base] = true
				queue = append(queue, base)
			}
		}
	}
	return nil
}

func overridable(decl *syntax.Decl) bool {
	switch decl.Kind {
	case syntax.Function, syntax.Fallback, syntax.Receive, syntax.Modifier:
		return true
	default:
		return decl.Kind == syntax.Variable && decl.Visibility == "public"
	}
}

// sameSlot reports whether one of two members of the same name would override the other.
func (p *Program) sameSlot(a, b *syntax.Decl) bool {
	if !overridable(a) || !overridable(b) {
		return false
	}
	callable := func(d *syntax.Decl) bool { return d.Kind == syntax.Function || d.Kind == syntax.Variable }
	if !callable(a) || !callable(b) {
		return a.Kind == b.Kind
	}
	return p.sameParams(a, Params(a), b, Params(b))
}

func (p *Program) sameParams(a *syntax.Decl, as []syntax.Param, b *syntax.Decl, bs []syntax.Param) bool {
	return slices.EqualFunc(as, bs, func(x, y syntax.Param) bool {
		return (x.Location == "storage") == (y.Location == "storage") && p.sameType(a, x.Type, b, y.Type)
	})
}

// sameType compares types written in two declarations. What cannot be resolved is given the benefit of the doubt.
func (p *Program) sameType(a *syntax.Decl, x *syntax.Type, b *syntax.Decl, y *syntax.Type) bool {
	if x == nil || y == nil || x.Kind != y.Kind {
		return x == y
	}
	switch x.Kind {
	case syntax.Elementary:
		return canonical(x.Name) == canonical(y.Name)
	case syntax.Named:
		first, second := p.lookupFrom(a, x.Name), p.lookupFrom(b, y.Name)
		if first == nil || second == nil {
			return lastPart(x.Name) == lastPart(y.Name)
		}
		return first == second
	case syntax.Array:
		if (x.Length == "") != (y.Length == "") || !p.sameType(a, x.Elem, b, y.Elem) {
			return false
		}
		m, n := p.evaluate(a, x.Length), p.evaluate(b, y.Length)
		return m == nil || n == nil || m.Cmp(n) == 0
	case syntax.Mapping:
		return p.sameType(a, x.Key, b, y.Key) && p.sameType(a, x.Elem, b, y.Elem)
	default:
		return p.sameParams(a, x.Params, b, y.Params) && p.sameParams(a, x.Returns, b, y.Returns)
	}
}

// lookupFrom resolves a name written in a declaration.
func (p *Program) lookupFrom(decl *syntax.Decl, name string) *syntax.Decl {
	return p.Lookup(decl.File, decl.Parent, name)
}
