package program

import (
	"iter"
	"slices"

	"solnotice/analysis/syntax"
)

type memberName struct {
	contract *contract
	name     string
}

func (p *Program) member(contract *syntax.Decl, name string) *syntax.Decl {
	for decl := range p.visible(p.contract(contract), name) {
		return decl
	}
	return nil
}

// visible yields the members of a name that a contract can see, most derived first.
func (p *Program) visible(c *contract, name string) iter.Seq[*syntax.Decl] {
	return func(yield func(*syntax.Decl) bool) {
		for _, owner := range p.order(c) {
			for _, decl := range owner.members[name] {
				if (owner == c || decl.Visibility != "private") && !yield(decl) {
					return
				}
			}
		}
	}
}

// Members returns the functions, modifiers, variables and other members of a name that a contract can see,
// most derived first, without those that are overridden.
func (p *Program) Members(contract *syntax.Decl, name string) []*syntax.Decl {
	if contract == nil {
		return nil
	}
	key := memberName{p.contract(contract), name}
	if members, known := p.members.load(key); known {
		return members
	}
	const worthKeeping = 16
	all := slices.Collect(p.visible(key.contract, name))
	if len(all) < worthKeeping {
		return p.firstOfEachSlot(all)
	}
	return p.members.get(key, func() []*syntax.Decl { return slices.Clone(p.firstOfEachSlot(all)) })
}

// Super returns what `super.name` may run in a deployed contract, where it is written in one of its ancestors.
func (p *Program) Super(deployed, writtenIn *syntax.Decl, name string) []*syntax.Decl {
	order := p.order(p.contract(deployed))
	var implemented []*syntax.Decl
	for _, base := range order[slices.IndexFunc(order, func(c *contract) bool { return c.decl == writtenIn })+1:] {
		for _, member := range base.members[name] {
			if !member.Body.Empty() {
				implemented = append(implemented, member)
			}
		}
	}
	return p.firstOfEachSlot(implemented)
}

// VersionIn returns decl, or what overrides it in an heir of its contract.
func (p *Program) VersionIn(heir, decl *syntax.Decl) *syntax.Decl {
	for _, c := range p.order(p.contract(heir)) {
		if member := p.declaredIn(c, decl); member != nil {
			return member
		}
	}
	return decl
}

// firstOfEachSlot removes, in place, what an earlier member overrides.
func (p *Program) firstOfEachSlot(members []*syntax.Decl) []*syntax.Decl {
	if len(members) < 2 {
		return members
	}
	taken := map[string]bool{}
	return slices.DeleteFunc(members, func(decl *syntax.Decl) bool {
		if !overridable(decl) {
			return false
		}
		key := p.slot(decl).key
		overridden := taken[key]
		taken[key] = true
		return overridden
	})
}
