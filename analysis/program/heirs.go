package program

import (
	"slices"
	"sync"

	"solnotice/analysis/syntax"
)

// Projects is what a Source also implements if it can search a project. Without it, a file is all of its project.
type Projects interface {
	// Root returns the root of a file's project.
	Root(path string) string
	// Importers returns the user's source files below a root that import anything. No other file can build on another.
	Importers(root string) []string
}

// family is some files, and the contracts in them that name each contract as a base, directly or not.
type family struct {
	files []*syntax.File
	heirs func() map[*syntax.Decl][]*syntax.Decl
}

func (p *Program) newFamily(files []*syntax.File) *family {
	return &family{files, sync.OnceValue(func() map[*syntax.Decl][]*syntax.Decl {
		heirs := map[*syntax.Decl][]*syntax.Decl{}
		for _, file := range files {
			for _, decl := range file.Decls {
				if len(decl.Bases) == 0 {
					continue
				}
				for _, base := range p.order(p.contract(decl))[1:] {
					heirs[base.decl] = append(heirs[base.decl], decl)
				}
			}
		}
		return heirs
	})}
}

// projectOf reads the files that may build on a file. What cannot be read is left out: `check` reports it.
func (p *Program) projectOf(file *syntax.File) *family {
	projects, ok := p.source.(Projects)
	if !ok {
		return p.newFamily(nil)
	}
	root := p.roots.get(file, func() string { return projects.Root(file.Path) })
	return p.projects.get(root, func() func() *family {
		return sync.OnceValue(func() *family {
			var files []*syntax.File
			for _, path := range projects.Importers(root) {
				if parsed, err := p.File(path); err == nil {
					files = append(files, parsed)
				}
			}
			return p.newFamily(files)
		})
	})()
}

// Importers returns the source files of a file's project that import anything. Tests and scripts are not among them.
func (p *Program) Importers(file *syntax.File) []*syntax.File { return p.projectOf(file).files }

// Heirs returns the contracts that inherit from a contract, directly or not: those in its file, then those in the
// source files of its project. The first call reads that project.
func (p *Program) Heirs(contract *syntax.Decl) []*syntax.Decl {
	return p.heirs.get(contract, func() []*syntax.Decl {
		file := contract.File
		near := p.families.get(file, func() *family { return p.newFamily([]*syntax.File{file}) }).heirs()[contract]
		far := slices.Clone(p.projectOf(file).heirs()[contract])
		return slices.Concat(near, slices.DeleteFunc(far, func(heir *syntax.Decl) bool { return heir.File == file }))
	})
}

// Overriders returns the declarations that override decl in the heirs of its contract.
func (p *Program) Overriders(decl *syntax.Decl) []*syntax.Decl {
	if decl.Parent == nil || !overridable(decl) {
		return nil
	}
	var found []*syntax.Decl
	for _, heir := range p.Heirs(decl.Parent) {
		if member := p.declaredIn(p.contract(heir), decl); member != nil && p.OverriddenIn(member, decl.Parent) == decl {
			found = append(found, member)
		}
	}
	return found
}
