package program

import (
	"cmp"
	"slices"
	"strings"

	"solnotice/analysis/syntax"
)

// MaxAncestors is the most bases, direct or not, that are followed from one contract.
const MaxAncestors = 2000

// GapKind says why a base is not followed.
type GapKind uint8

// The reasons for a gap.
const (
	BaseNotFound GapKind = iota + 1
	BaseCyclic
	TooManyAncestors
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
	decl      *syntax.Decl
	members   map[string][]*syntax.Decl
	usings    []*syntax.Decl
	bases     []*contract // as written, most basic first
	ancestors int         // at most this many: those that two bases share may count twice

	gap              *Gap // the first, here or in an ancestor
	cyclic           bool // it is in a cycle, or leads to one
	full             bool // it has more than MaxAncestors, so its remaining bases are left out
	missingInterface bool // a base that was not found, here or in an ancestor, is named like an interface
	writesOverride   bool // some member has the `override` keyword
}

// contract builds a node after its bases. It keeps its own stack, since a chain may be as long as a file allows.
func (p *Program) contract(decl *syntax.Decl) *contract {
	c, built := p.contracts.load(decl)
	if built {
		return c
	}
	type unfinished struct {
		*contract
		rest []syntax.Invocation
	}
	stack, started := []unfinished{{newContract(decl), decl.Bases}}, map[*syntax.Decl]bool{decl: true}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if len(top.rest) == 0 || top.full {
			c = p.contracts.get(top.decl, func() *contract { return top.contract })
			stack = stack[:len(stack)-1]
			continue
		}
		b := p.resolveBase(top.decl.File, top.rest[0].Name)
		base, built := p.contracts.load(b.decl)
		if isContract(b.decl) && !built && !started[b.decl] {
			stack, started[b.decl] = append(stack, unfinished{newContract(b.decl), b.decl.Bases}), true
			continue
		}
		top.gap = cmp.Or(top.gap, top.addBase(top.rest[0], b, base))
		top.rest = top.rest[1:]
	}
	return c
}

func newContract(decl *syntax.Decl) *contract {
	c := &contract{decl: decl, members: make(map[string][]*syntax.Decl, len(decl.Members))}
	for i, member := range decl.Members {
		switch named := c.members[member.Name]; {
		case member.Kind == syntax.Using:
			c.usings = append(c.usings, member)
		case member.Kind == syntax.Constructor:
		case named == nil:
			c.members[member.Name] = decl.Members[i : i+1 : i+1]
		default:
			c.members[member.Name] = append(named, member)
		}
		c.writesOverride = c.writesOverride || member.Override
	}
	return c
}

// addBase takes a nil base for one that is itself waiting for c.
func (c *contract) addBase(written syntax.Invocation, b binding, base *contract) *Gap {
	switch {
	case !isContract(b.decl):
		c.missingInterface = c.missingInterface || namedLikeInterface(written.Name)
		return &Gap{Kind: BaseNotFound, Contract: c.decl, Base: written, Import: b.missing}
	case base == nil || base.cyclic:
		c.cyclic = true
		return &Gap{Kind: BaseCyclic, Contract: c.decl, Base: written}
	}
	bases, ancestors := append(c.bases, base), c.ancestors+base.ancestors+1
	if ancestors > MaxAncestors {
		ancestors = countWithAncestors(bases)
	}
	if c.full = ancestors > MaxAncestors || len(bases) > MaxAncestors; c.full {
		return &Gap{Kind: TooManyAncestors, Contract: c.decl, Base: written}
	}
	c.bases, c.ancestors = bases, ancestors
	c.missingInterface = c.missingInterface || base.missingInterface
	return base.gap
}

func countWithAncestors(contracts []*contract) int {
	seen := map[*contract]bool{}
	for queue := slices.Clone(contracts); len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]] = true
			queue = append(queue, queue[0].bases...)
		}
	}
	return len(seen)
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
	return p.linearizations.get(c, func() []*syntax.Decl {
		var decls []*syntax.Decl
		for _, ancestor := range p.order(c) {
			decls = append(decls, ancestor.decl)
		}
		return decls
	}), c.gap == nil
}

func (p *Program) order(c *contract) []*contract {
	return p.orders.get(c, func() []*contract {
		if len(c.bases) == 1 {
			return append([]*contract{c}, p.order(c.bases[0])...)
		}
		var lists [][]*contract
		var direct []*contract
		for _, base := range slices.Backward(c.bases) {
			lists = append(lists, p.order(base))
			direct = append(direct, base)
		}
		return mergeC3(c, append(lists, direct))
	})
}

// mergeC3 repeatedly takes the first head that is in no list's tail. Where there is none, solc refuses the
// contract; the first head is taken then, so that half-written code still has every ancestor.
func mergeC3(first *contract, lists [][]*contract) []*contract {
	inTails := map[*contract]int{}
	for _, list := range lists {
		for _, c := range list[min(1, len(list)):] {
			inTails[c]++
		}
	}
	order, taken := []*contract{first}, map[*contract]bool{}
	for {
		lists = slices.DeleteFunc(lists, func(list []*contract) bool { return len(list) == 0 })
		if len(lists) == 0 {
			return order
		}
		free := slices.IndexFunc(lists, func(list []*contract) bool { return inTails[list[0]] == 0 })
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
