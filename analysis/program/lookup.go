package program

import (
	"cmp"
	"strings"
	"sync"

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
	decls    map[string][]*syntax.Decl
	usings   []*syntax.Decl
	imported map[string]importedName
	// wildcards returns the files whose every name is imported, each once, and the first such import that cannot be read.
	wildcards func() ([]*syntax.File, *ImportRef)
}

type importedName struct {
	index int
	name  string // in the imported file; empty for the file itself
}

func (p *Program) scope(file *syntax.File) *fileScope {
	return p.scopes.get(file, func() *fileScope {
		scope := &fileScope{decls: map[string][]*syntax.Decl{}, imported: map[string]importedName{}}
		for _, decl := range file.Decls {
			if decl.Kind == syntax.Using {
				scope.usings = append(scope.usings, decl)
			} else {
				scope.decls[decl.Name] = append(scope.decls[decl.Name], decl)
			}
		}
		for i, directive := range file.Imports {
			if directive.Alias != "" {
				scope.imported[directive.Alias] = importedName{index: i}
			}
			for _, symbol := range directive.Symbols {
				scope.imported[symbol.Alias] = importedName{i, symbol.Name}
			}
		}
		scope.wildcards = sync.OnceValues(func() ([]*syntax.File, *ImportRef) { return p.readWildcards(file) })
		return scope
	})
}

func (p *Program) readWildcards(file *syntax.File) (files []*syntax.File, missing *ImportRef) {
	seen := map[*syntax.File]bool{}
	for i, directive := range file.Imports {
		if directive.Alias != "" || len(directive.Symbols) > 0 {
			continue
		}
		if target, err := p.Imported(file, i); err != nil {
			missing = cmp.Or(missing, &ImportRef{file, i})
		} else if !seen[target] {
			files, seen[target] = append(files, target), true
		}
	}
	return files, missing
}

// TopLevel returns what a file itself declares under a name, outside any contract.
func (p *Program) TopLevel(file *syntax.File, name string) []*syntax.Decl {
	return p.scope(file).decls[name]
}

// Usings returns the `using` directives written in a contract, or at the top level of the file when it is nil.
func (p *Program) Usings(file *syntax.File, contract *syntax.Decl) []*syntax.Decl {
	if contract == nil {
		return p.scope(file).usings
	}
	return p.contract(contract).usings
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

// inFile finds a name at the top level of a file. The search is breadth first, and visits a file once for each
// name, so import cycles end.
func (p *Program) inFile(file *syntax.File, name string) binding {
	if decls := p.TopLevel(file, name); decls != nil {
		return binding{decl: decls[0]}
	}
	start := fileName{file, name}
	return p.names.get(start, func() binding {
		var missing *ImportRef
		queue, seen := []fileName{start}, map[fileName]bool{start: true}
		visit := func(next fileName) {
			if !seen[next] {
				queue, seen[next] = append(queue, next), true
			}
		}
		for ; len(queue) > 0; queue = queue[1:] {
			at := queue[0]
			scope := p.scope(at.file)
			if decls := scope.decls[at.name]; decls != nil {
				return binding{decl: decls[0]}
			}
			if imported, ok := scope.imported[at.name]; ok {
				switch target, err := p.Imported(at.file, imported.index); {
				case err != nil:
					missing = cmp.Or(missing, &ImportRef{at.file, imported.index})
				case imported.name == "":
					return binding{module: target}
				default:
					visit(fileName{target, imported.name})
				}
			}
			targets, unread := scope.wildcards()
			missing = cmp.Or(missing, unread)
			for _, target := range targets {
				visit(fileName{target, at.name})
			}
		}
		return binding{missing: missing}
	})
}
