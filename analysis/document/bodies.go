package document

import (
	"slices"

	"solnotice/analysis/syntax"
)

func unimplemented(decl *syntax.Decl) bool { return decl.Kind == syntax.Function && decl.Body.Empty() }

// bodyFor returns the declaration from which a target's notice is drafted: itself, unless it is unimplemented.
func (p *Plan) bodyFor(target *syntax.Decl) *syntax.Decl {
	if !unimplemented(target) {
		return target
	}
	if p.bodies[target] == nil {
		p.bodies[target] = p.borrowBody(target)
	}
	return p.bodies[target]
}

func (p *Plan) borrowBody(target *syntax.Decl) *syntax.Decl {
	if all := p.implementations(target); len(all) == 1 && p.p.Notice(all[0]).Text == "" && !p.alwaysReverts(all[0]) {
		return all[0]
	}
	// An interface that repeats a function of another shares its draft, as there is nothing more to draft from.
	for _, base := range p.p.Overridden(target) {
		if p.isTarget[base] && unimplemented(p.bodyFor(base)) {
			return p.bodyFor(base)
		}
	}
	return target
}

// implementations lists what implements a target in its whole project, since an implementation is no less there for
// being outside the paths that are fixed, and in the files of the plan, which may be of other projects.
func (p *Plan) implementations(target *syntax.Decl) []*syntax.Decl {
	if p.planned == nil {
		p.planned = p.implementationsInPlan()
	}
	all := slices.DeleteFunc(p.p.Overriders(target), func(decl *syntax.Decl) bool { return unimplemented(decl) || p.isPlanned[decl.File] })
	return append(all, p.planned[target]...)
}

func (p *Plan) implementationsInPlan() map[*syntax.Decl][]*syntax.Decl {
	found := map[*syntax.Decl][]*syntax.Decl{}
	for file := range p.isPlanned {
		for decl := range file.All() {
			if decl.Parent == nil || unimplemented(decl) {
				continue
			}
			for _, base := range p.ancestors(decl) {
				found[base] = append(found[base], decl)
			}
		}
	}
	return found
}
