package document

import (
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
	if p.implementations == nil {
		p.implementations = p.findImplementations()
	}
	if all := p.implementations[target]; len(all) == 1 && p.p.Notice(all[0]).Text == "" && !p.alwaysReverts(all[0]) {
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

// findImplementations lists what implements each unimplemented target. It searches the targets' whole projects, since
// an implementation is no less there for being outside the paths that are fixed.
func (p *Plan) findImplementations() map[*syntax.Decl][]*syntax.Decl {
	names, files, searched := map[string]bool{}, map[*syntax.File]bool{}, map[*projectFiles]bool{}
	for _, target := range p.targets {
		files[target.File] = true
		if !unimplemented(target) {
			continue
		}
		names[target.Name] = true
		if project := p.projectOf(target.File); !searched[project] {
			searched[project] = true
			for _, file := range project.files {
				files[file] = true
			}
		}
	}
	found := map[*syntax.Decl][]*syntax.Decl{}
	for file := range files {
		for decl := range file.All() {
			if !names[decl.Name] || unimplemented(decl) {
				continue
			}
			for _, base := range p.ancestors(decl) {
				found[base] = append(found[base], decl)
			}
		}
	}
	return found
}
