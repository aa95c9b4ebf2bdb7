package program

import "solnotice/analysis/syntax"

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
				if member := p.declaredIn(base, decl); member != nil {
					found = append(found, member)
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

// slot identifies the members that can override each other: those of one name and the same parameter types.
type slot struct {
	key      string
	resolved bool // false when the key holds a type or a length as it was written
}

func (p *Program) slot(decl *syntax.Decl) slot {
	return p.slots.get(decl, func() slot {
		w := typeWriter{program: p, spelling: byIdentity}
		w.WriteString(decl.Name)
		// Modifiers, fallback and receive cannot be overloaded.
		if decl.Kind == syntax.Function || decl.Kind == syntax.Variable {
			w.writeTuple(decl, Params(decl))
		}
		return slot{w.String(), !w.unresolved}
	})
}

// overloads are the members of one name in one contract.
type overloads struct {
	bySlot     map[string]*syntax.Decl
	unresolved bool // the slot of one of them is
}

func (p *Program) overloadsOf(members []*syntax.Decl) overloads {
	return p.overloads.get(members[0], func() overloads {
		o := overloads{bySlot: map[string]*syntax.Decl{}}
		for _, member := range members {
			slot := p.slot(member)
			if o.unresolved = o.unresolved || !slot.resolved; overridable(member) {
				o.bySlot[slot.key] = member
			}
		}
		return o
	})
}

// declaredIn returns the member of a contract that has decl's slot, or nil.
func (p *Program) declaredIn(c *contract, decl *syntax.Decl) *syntax.Decl {
	switch members := c.members[decl.Name]; {
	case len(members) > 1:
		return p.overloadsOf(members).bySlot[p.slot(decl).key]
	case len(members) == 1 && overridable(members[0]) && p.slot(members[0]).key == p.slot(decl).key:
		return members[0]
	}
	return nil
}

// mayMatch reports whether a type that cannot be resolved keeps decl from being compared with a contract's members.
func (p *Program) mayMatch(c *contract, decl *syntax.Decl) bool {
	members := c.members[decl.Name]
	return len(members) > 0 && (!p.slot(decl).resolved || p.overloadsOf(members).unresolved)
}

// lookupFrom resolves a name written in a declaration.
func (p *Program) lookupFrom(decl *syntax.Decl, name string) *syntax.Decl {
	return p.Lookup(decl.File, decl.Parent, name)
}
