package program

import (
	"slices"
	"strings"

	"solnotice/analysis/syntax"
)

// MaxDepth is the longest chain of bases that is followed.
const MaxDepth = 1000

// GapKind says why a base is not followed.
type GapKind uint8

// The reasons for a gap.
const (
	BaseNotFound GapKind = iota + 1
	BaseCyclic
	BaseTooDeep
)

// Gap is a place where a contract's ancestry cannot be followed.
type Gap struct {
	Kind     GapKind
	Contract *syntax.Decl // the one that names the base: the contract asked about, or an ancestor
	Base     syntax.Invocation
	Import   *ImportRef // the unreadable import that would probably have supplied the base, if there is one
}

// contract is a node of the inheritance graph. The graph has no cycles: a base that leads to one is left out.
type contract struct {
	decl    *syntax.Decl
	members map[string][]*syntax.Decl
	bases   []*contract // as written, most basic first
	depth   int

	gap              *Gap // the first, here or in an ancestor
	cyclic           bool // it is in a cycle, or leads to one
	missingInterface bool // a base that was not found, here or in an ancestor, is named like an interface
	writesOverride   bool // some member has the `override` keyword
}

func (p *Program) contract(decl *syntax.Decl) *contract {
	if c, ok := p.contracts.load(decl); ok {
		return c
	}
	return p.buildContract(decl, map[*syntax.Decl]bool{})
}

// buildContract returns nil for a contract that is still being built further up the stack.
func (p *Program) buildContract(decl *syntax.Decl, building map[*syntax.Decl]bool) *contract {
	if building[decl] {
		return nil
	}
	return p.contracts.get(decl, func() *contract {
		building[decl] = true
		defer delete(building, decl)
		c := &contract{decl: decl, members: map[string][]*syntax.Decl{}}
		for _, member := range decl.Members {
			if member.Kind != syntax.Using && member.Kind != syntax.Constructor {
				c.members[member.Name] = append(c.members[member.Name], member)
			}
			c.writesOverride = c.writesOverride || member.Override
		}
		for _, written := range decl.Bases {
			if gap := p.addBase(c, written, building); c.gap == nil {
				c.gap = gap
			}
		}
		return c
	})
}

func (p *Program) addBase(c *contract, written syntax.Invocation, building map[*syntax.Decl]bool) *Gap {
	b := p.resolveBase(c.decl.File, written.Name)
	if !isContract(b.decl) {
		c.missingInterface = c.missingInterface || namedLikeInterface(written.Name)
		return &Gap{Kind: BaseNotFound, Contract: c.decl, Base: written, Import: b.missing}
	}
	base := p.buildContract(b.decl, building)
	switch {
	case base == nil || base.cyclic:
		c.cyclic = true
		return &Gap{Kind: BaseCyclic, Contract: c.decl, Base: written}
	case base.depth >= MaxDepth:
		return &Gap{Kind: BaseTooDeep, Contract: c.decl, Base: written}
	}
	c.bases = append(c.bases, base)
	c.depth = max(c.depth, base.depth+1)
	c.missingInterface = c.missingInterface || base.missingInterface
	return base.gap
}

func isContract(decl *syntax.Decl) bool {
	return decl != nil && decl.Kind.IsContract()
}

func namedLikeInterface(name string) bool {
	name = lastPart(name)
	return len(name) > 1 && name[0] == 'I' && 'A' <= name[1] && name[1] <= 'Z' || strings.HasSuffix(name, "Interface")
}

func lastPart(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// Gap returns the first place where a contract's ancestry cannot be followed, or nil when all of it is known.
func (p *Program) Gap(contract *syntax.Decl) *Gap { return p.contract(contract).gap }

// Linearize returns a contract and its ancestors in solc's C3 order, most derived first.
// When some are missing, complete is false and the order holds the rest.
func (p *Program) Linearize(contract *syntax.Decl) (order []*syntax.Decl, complete bool) {
	c := p.contract(contract)
	return p.order(c), c.gap == nil
}

func (p *Program) order(c *contract) []*syntax.Decl {
	return p.orders.get(c, func() []*syntax.Decl {
		if len(c.bases) == 1 {
			return append([]*syntax.Decl{c.decl}, p.order(c.bases[0])...)
		}
		var lists [][]*syntax.Decl
		var direct []*syntax.Decl
		for _, base := range slices.Backward(c.bases) {
			lists = append(lists, p.order(base))
			direct = append(direct, base.decl)
		}
		return mergeC3(c.decl, append(lists, direct))
	})
}

// mergeC3 repeatedly takes the first head that is in no list's tail. Where there is none, solc refuses the
// contract; the first head is taken then, so that half-written code still has every ancestor.
func mergeC3(first *syntax.Decl, lists [][]*syntax.Decl) []*syntax.Decl {
	inTails := map[*syntax.Decl]int{}
	for _, list := range lists {
		for _, decl := range list[min(1, len(list)):] {
			inTails[decl]++
		}
	}
	order, taken := []*syntax.Decl{first}, map[*syntax.Decl]bool{}
	for {
		lists = slices.DeleteFunc(lists, func(list []*syntax.Decl) bool { return len(list) == 0 })
		if len(lists) == 0 {
			return order
		}
		free := slices.IndexFunc(lists, func(list []*syntax.Decl) bool { return inTails[list[0]] == 0 })
		next := lists[max(free, 0)][0]
		order, taken[next] = append(order, next), true
		for i, list := range lists {
			for len(list) > 0 && taken[list[0]] {
				if list = list[1:]; len(list) > 0 {
					inTails[list[0]]--
				}
			}
			lists[i] = list
		}
	}
}
