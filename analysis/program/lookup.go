package program

import (
	"iter"
	"strings"

	"solnotice/analysis/syntax"
)

// binding is what a name stands for: a declaration, an imported file, or nothing.
type binding struct {
	decl   *syntax.Decl
	module *syntax.File
	// missing is set when nothing was found but an import that cannot be read might have supplied the name.
	missing *ImportRef
}

func (b binding) found() bool { return b.decl != nil || b.module != nil }

// ImportRef names the directive File.Imports[Index].
type ImportRef struct {
	File  *syntax.File
	Index int
}

type fileName struct {
	file *syntax.File
	name string
}

// fileScope indexes the names that a file declares or imports.
type fileScope struct {
	decls     map[string]*syntax.Decl
	imported  map[string]importedName
	wildcards []int // imports that bring in every name
}

type importedName struct {
	index int
	name  string // in the imported file; empty for the file itself
}

func (p *Program) scope(file *syntax.File) *fileScope {
	return p.scopes.get(file, func() *fileScope {
		scope := &fileScope{decls: map[string]*syntax.Decl{}, imported: map[string]importedName{}}
		for _, decl := range file.Decls {
			if decl.Kind != syntax.Using && scope.decls[decl.Name] == nil {
				scope.decls[decl.Name] = decl
			}
		}
		for i, directive := range file.Imports {
			if directive.Alias != "" {
				scope.imported[directive.Alias] = importedName{index: i}
			} else if len(directive.Symbols) == 0 {
				scope.wildcards = append(scope.wildcards, i)
			}
			for _, symbol := range directive.Symbols {
				scope.imported[symbol.Alias] = importedName{i, symbol.Name}
			}
		}
		return scope
	})
}

// Lookup returns the declaration that a name such as "Pkg.Order" means inside a contract, or at the top level of
// the file when contract is nil. It returns nil for an unknown name, and one of the overloads for a function.
func (p *Program) Lookup(file *syntax.File, contract *syntax.Decl, name string) *syntax.Decl {
	return p.resolve(file, contract, name).decl
}

// InScope reports whether a name means anything inside a contract (which may be nil), or might do so through
// an import or a base that is missing.
func (p *Program) InScope(file *syntax.File, contract *syntax.Decl, name string) bool {
	b := p.resolve(file, contract, name)
	return b.found() || b.missing != nil || contract != nil && p.contract(contract).gap != nil
}

func (p *Program) resolve(file *syntax.File, contract *syntax.Decl, name string) binding {
	parts := strings.Split(name, ".")
	var b binding
	if contract != nil {
		b.decl = p.member(contract, parts[0])
	}
	if b.decl == nil {
		b = p.inFile(file, parts[0])
	}
	for _, part := range parts[1:] {
		switch {
		case b.module != nil:
			b = p.inFile(b.module, part)
		case b.decl != nil:
			b = binding{decl: p.member(b.decl, part)}
		}
	}
	return b
}

// resolveBase looks through imported files only. A base is never a member, and finding members needs the bases.
func (p *Program) resolveBase(file *syntax.File, name string) binding {
	b := binding{module: file}
	for part := range strings.SplitSeq(name, ".") {
		if b.module == nil {
			return binding{missing: b.missing}
		}
		b = p.inFile(b.module, part)
	}
	return b
}

func (p *Program) member(contract *syntax.Decl, name string) *syntax.Decl {
	for decl := range p.visible(contract, name) {
		return decl
	}
	return nil
}

// visible yields the members of a name that a contract can see, most derived first.
func (p *Program) visible(contract *syntax.Decl, name string) iter.Seq[*syntax.Decl] {
	return func(yield func(*syntax.Decl) bool) {
		order, _ := p.Linearize(contract)
		for _, owner := range order {
			for _, decl := range p.contract(owner).members[name] {
				if (owner == contract || decl.Visibility != "private") && !yield(decl) {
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
	var members []*syntax.Decl
	taken := map[string]bool{}
	for decl := range p.visible(contract, name) {
		if overridable(decl) {
			key := p.slot(decl).key
			if taken[key] {
				continue
			}
			taken[key] = true
		}
		members = append(members, decl)
	}
	return members
}

// inFile finds a name at the top level of a file. The search is breadth first, and visits a file once for each
// name, so import cycles end.
func (p *Program) inFile(file *syntax.File, name string) binding {
	if decl := p.scope(file).decls[name]; decl != nil {
		return binding{decl: decl}
	}
	start := fileName{file, name}
	return p.names.get(start, func() binding {
		var missing *ImportRef
		queue, seen := []fileName{start}, map[fileName]bool{start: true}
		follow := func(from *syntax.File, index int, name string) *syntax.File {
			target, err := p.Imported(from, index)
			if err != nil {
				if missing == nil {
					missing = &ImportRef{from, index}
				}
				return nil
			}
			if next := (fileName{target, name}); name != "" && !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
			return target
		}
		for ; len(queue) > 0; queue = queue[1:] {
			at := queue[0]
			scope := p.scope(at.file)
			if decl := scope.decls[at.name]; decl != nil {
				return binding{decl: decl}
			}
			if imported, ok := scope.imported[at.name]; ok {
				if target := follow(at.file, imported.index, imported.name); target != nil && imported.name == "" {
					return binding{module: target}
				}
			}
			for _, index := range scope.wildcards {
				follow(at.file, index, at.name)
			}
		}
		return binding{missing: missing}
	})
}
