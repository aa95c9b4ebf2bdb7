// Package program joins files into a program: it follows imports, resolves names, and works out overrides and
// inherited docs as solc does. It reads a file only when an answer depends on it.
package program

import (
	"io/fs"
	"slices"
	"strings"
	"sync"

	"solnotice/analysis/natspec"
	"solnotice/analysis/syntax"
)

// Source supplies a program's files. Its methods may be called from several goroutines.
type Source interface {
	// Read parses the file at a path.
	Read(path string) (*syntax.File, error)
	// Resolve returns the path of the file that an import names.
	Resolve(from, importPath string) (string, bool)
	// SolcVersion returns the compiler version configured for a file, or "".
	SolcVersion(path string) string
	// IsOwn reports whether findings are given for a file, as they are not for a dependency.
	IsOwn(path string) bool
}

// Program answers questions about one unchanging set of files, and remembers its answers.
// It is safe for concurrent use. The slices that it returns are shared: do not change them.
type Program struct {
	source Source

	files           memo[string, func() (*syntax.File, error)]
	imports         memo[*syntax.File, []func() (*syntax.File, error)]
	compilers       memo[*syntax.File, compiler]
	sharedCompilers memo[compilerKey, compiler]
	scopes          memo[*syntax.File, *fileScope]
	names           memo[fileName, binding]
	contracts       memo[*syntax.Decl, *contract]
	orders          memo[*contract, []*contract]
	linearizations  memo[*contract, []*syntax.Decl]
	members         memo[memberName, []*syntax.Decl] // only where they take long to find
	slots           memo[*syntax.Decl, slot]
	overloads       memo[*syntax.Decl, overloads] // by the first of a contract's members of one name
	overridden      memo[*syntax.Decl, []*syntax.Decl]
	ownDocs         memo[*syntax.Decl, *natspec.Doc]
	docs            memo[*syntax.Decl, Docs]
	notices         memo[*syntax.Decl, Notice]
	roots           memo[*syntax.File, string]
	projects        memo[string, func() *family] // by root
	families        memo[*syntax.File, *family]
	heirs           memo[*syntax.Decl, []*syntax.Decl]
}

// New returns a program over a source.
func New(source Source) *Program { return &Program{source: source} }

// Single returns a program of one file, such as a flattened contract. It never reads the disk.
func Single(file *syntax.File) *Program { return New(singleFile{file}) }

type singleFile struct{ file *syntax.File }

func (s singleFile) Read(path string) (*syntax.File, error) {
	if path != s.file.Path {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrNotExist}
	}
	return s.file, nil
}
func (singleFile) Resolve(string, string) (string, bool) { return "", false }
func (singleFile) SolcVersion(string) string             { return "" }
func (singleFile) IsOwn(string) bool                     { return true }

// File returns the file at a path, reading it once.
func (p *Program) File(path string) (*syntax.File, error) {
	return p.files.get(path, func() func() (*syntax.File, error) {
		return sync.OnceValues(func() (*syntax.File, error) { return p.source.Read(path) })
	})()
}

// IsOwn reports whether a file is the user's own, not a dependency.
func (p *Program) IsOwn(file *syntax.File) bool { return p.source.IsOwn(file.Path) }

// Imported returns the file that file.Imports[index] names. The error is fs.ErrNotExist when there is none.
func (p *Program) Imported(file *syntax.File, index int) (*syntax.File, error) {
	return p.imports.get(file, func() []func() (*syntax.File, error) {
		loaders := make([]func() (*syntax.File, error), len(file.Imports))
		for i, directive := range file.Imports {
			loaders[i] = sync.OnceValues(func() (*syntax.File, error) {
				path, ok := p.source.Resolve(file.Path, directive.Path)
				if !ok {
					return nil, fs.ErrNotExist
				}
				return p.File(path)
			})
		}
		return loaders
	})[index]()
}

// Version returns the compiler that a file is read by: the configured one, else the newest that its pragmas allow.
func (p *Program) Version(file *syntax.File) natspec.Version { return p.compiler(file).version }

// Versions returns every compiler that may build a file, oldest first. An edit should compile with them all.
func (p *Program) Versions(file *syntax.File) []natspec.Version { return p.compiler(file).versions() }

// compiler keeps Version apart from Versions, which asks every release and is not needed for most findings.
type compiler struct {
	version  natspec.Version
	versions func() []natspec.Version
}

func (p *Program) compiler(file *syntax.File) compiler {
	return p.compilers.get(file, func() compiler {
		key := compilerKey{strings.Join(file.Versions, ";"), p.source.SolcVersion(file.Path)}
		return p.sharedCompilers.get(key, func() compiler { return chooseCompiler(natspec.PragmasOf(file), key.configured) })
	})
}

// compilerKey is what a project's files mostly share.
type compilerKey struct{ pragmas, configured string }

// chooseCompiler passes over a configured version that the pragmas refuse: it cannot be the one that builds the file.
func chooseCompiler(pragmas natspec.Pragmas, written string) compiler {
	configured, isConfigured := natspec.ParseVersion(written)
	var newest natspec.Version
	for v := range pragmas.Allowed() {
		if isConfigured && v == min(configured, natspec.Latest) {
			return compiler{configured, func() []natspec.Version { return []natspec.Version{configured} }}
		}
		if newest = max(newest, v); v < configured || !isConfigured {
			break
		}
	}
	return compiler{newest, sync.OnceValue(func() []natspec.Version { return slices.Sorted(pragmas.Allowed()) })}
}

// memo remembers answers. It holds no lock while computing one, so answers may depend on each other;
// when two goroutines race, both get the first that was stored.
type memo[K comparable, V any] struct {
	mu     sync.RWMutex
	values map[K]V // most keys are written once and read a few times, for which sync.Map is slower and larger
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	if value, ok := m.load(key); ok {
		return value
	}
	value := compute()
	m.mu.Lock()
	defer m.mu.Unlock()
	if first, ok := m.values[key]; ok {
		return first
	}
	if m.values == nil {
		m.values = map[K]V{}
	}
	m.values[key] = value
	return value
}

func (m *memo[K, V]) load(key K) (V, bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	value, ok := m.values[key]
	return value, ok
}
