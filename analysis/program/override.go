package program

import (
	"fmt"
	"slices"
	"strings"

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
		w := slotWriter{program: p, in: decl}
		w.WriteString(decl.Name)
		// Modifiers, fallback and receive cannot be overloaded.
		if decl.Kind == syntax.Function || decl.Kind == syntax.Variable {
			w.writeParams(Params(decl))
		}
		return slot{w.String(), !w.unresolved}
	})
}

// declaredIn returns the member of a contract that has decl's slot, or nil.
func (p *Program) declaredIn(c *contract, decl *syntax.Decl) *syntax.Decl {
	candidates := c.members[decl.Name]
	if len(candidates) == 0 {
		return nil
	}
	return p.overloads.get(candidates[0], func() map[string]*syntax.Decl {
		bySlot := map[string]*syntax.Decl{}
		for _, candidate := range candidates {
			if overridable(candidate) {
				bySlot[p.slot(candidate).key] = candidate
			}
		}
		return bySlot
	})[p.slot(decl).key]
}

// mayMatch reports whether a type that cannot be resolved keeps decl from being compared with a contract's members.
func (p *Program) mayMatch(c *contract, decl *syntax.Decl) bool {
	return slices.ContainsFunc(c.members[decl.Name], func(member *syntax.Decl) bool {
		return !p.slot(decl).resolved || !p.slot(member).resolved
	})
}

// slotWriter spells types by identity, unlike the ABI, in which two structs or two enums can look the same.
type slotWriter struct {
	strings.Builder
	program    *Program
	in         *syntax.Decl
	unresolved bool
}

func (w *slotWriter) writeParams(params []syntax.Param) {
	w.WriteByte('(')
	for _, param := range params {
		w.writeType(param.Type)
		if param.Location == "storage" {
			w.WriteString(" storage")
		}
		w.WriteByte(',')
	}
	w.WriteByte(')')
}

func (w *slotWriter) writeType(t *syntax.Type) {
	if t == nil {
		return
	}
	switch t.Kind {
	case syntax.Elementary:
		w.WriteString(canonical(t.Name))
	case syntax.Named:
		if named := w.program.lookupFrom(w.in, t.Name); named != nil {
			fmt.Fprintf(&w.Builder, "%p", named)
		} else {
			w.WriteString(lastPart(t.Name))
			w.unresolved = true
		}
	case syntax.Array:
		w.writeType(t.Elem)
		length, known := w.program.arrayLength(w.in, t)
		w.WriteString("[" + length + "]")
		w.unresolved = w.unresolved || !known
	case syntax.Mapping:
		w.WriteString("mapping")
		w.writeParams([]syntax.Param{{Type: t.Key}, {Type: t.Elem}})
	case syntax.FunctionType:
		w.WriteString("function")
		w.writeParams(t.Params)
		w.writeParams(t.Returns)
	}
}

// lookupFrom resolves a name written in a declaration.
func (p *Program) lookupFrom(decl *syntax.Decl, name string) *syntax.Decl {
	return p.Lookup(decl.File, decl.Parent, name)
}
