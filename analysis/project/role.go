package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"solnotice/analysis/safefile"
)

// Role is the part that a file plays in its project.
type Role int

// The roles. A search of a project finds its Source files only. The rest are checked when named, but for Excluded.
const (
	Source Role = iota
	Test
	Script
	BuildOutput
	Ignored     // by .gitignore, or hidden
	NotIncluded // by the include list of solnotice.toml
	Dependency  // never edited
	Excluded    // by solnotice.toml
)

// String completes "the file is …".
func (r Role) String() string {
	return [...]string{
		Source:      "a source file",
		Test:        "a test",
		Script:      "a script",
		BuildOutput: "build output",
		Ignored:     "hidden or ignored by .gitignore",
		NotIncluded: "not matched by include in solnotice.toml",
		Dependency:  "part of a dependency",
		Excluded:    "excluded by solnotice.toml",
	}[r]
}

// RoleOf returns the role of a folder, or of a file that need not exist yet.
// An editor should show findings for Source files alone.
func (f *Finder) RoleOf(path string) Role {
	path = absolute(path)
	dir, name := f.locate(path)
	if role := f.foreignRole(path); role != Source {
		return role
	}
	role := dir.role
	if name == "" {
		return role
	}
	if role <= Script && ignored(dir.ignores, path, false) {
		return Ignored
	}
	if role == Source {
		role = roleByName(name)
	}
	if c := dir.includer(); c != nil && role <= Script {
		if !c.Include.Match(relative(path, c.dir.path)) {
			return NotIncluded
		}
		return Source
	}
	return role
}

// IsOwn reports whether path is the user's to edit: neither excluded nor part of a dependency.
func (f *Finder) IsOwn(path string) bool { return f.foreignRole(absolute(path)) == Source }

// foreignRole is Excluded or Dependency if the path, or where it leads, is one; else Source.
func (f *Finder) foreignRole(path string) Role {
	role := Source
	for _, spelling := range slices.Compact([]string{path, f.realPath(path)}) {
		dir, _ := f.locate(spelling)
		if dir.excludes(spelling) {
			return Excluded
		}
		if dir.host != nil {
			role = Dependency
		}
	}
	return role
}

// excludes reports whether any solnotice.toml at or above the folder excludes a path in it.
func (d *folder) excludes(path string) bool {
	return slices.ContainsFunc(d.configs, func(c *configFile) bool {
		return len(c.Exclude) > 0 && c.Exclude.Match(relative(path, c.dir.path))
	})
}

// includer returns the settings whose include list applies here, or nil.
func (d *folder) includer() *configFile {
	if c := d.nearestConfig(); c != nil && len(c.Include) > 0 {
		return c
	}
	return nil
}

func roleByName(file string) Role {
	switch {
	case strings.HasSuffix(file, ".t.sol"):
		return Test
	case strings.HasSuffix(file, ".s.sol"):
		return Script
	}
	return Source
}

var sourceNames = []string{"src", "contracts"}

// conventionalRoles hold for folders at the top of a project. Deeper down, build or cache may well be source.
var conventionalRoles = map[string]Role{
	"test": Test, "tests": Test,
	"script": Script, "scripts": Script,
	"out": BuildOutput, "cache": BuildOutput, "broadcast": BuildOutput, "artifacts": BuildOutput,
	"build": BuildOutput, "coverage": BuildOutput, "typechain": BuildOutput, "typechain-types": BuildOutput,
}

func (d *folder) findRole() {
	p := d.parent
	if p == nil {
		return
	}
	if d.entered == Source {
		d.entered = d.enteredRole()
	}
	switch {
	case d.host != nil:
		d.role = Dependency
	case d.marked && d.root == d:
		// A project is whole wherever it is kept, be it ~/test or a folder that an outer repository ignores.
	case !d.marked && d.entered == Ignored:
		d.role = p.role // with no project around, there is nothing for it to be hidden from
	default:
		d.role = max(p.role, d.entered)
	}

	// Patterns that ignore a folder would ignore everything in it, even when the user names it.
	if !d.startsRepository() && d.entered != Ignored && !d.isPackage() {
		d.ignores = p.ignores
	}
	if d.has(".gitignore") {
		d.ignores = slices.Concat(d.ignores, readIgnores(d))
	}
}

func (d *folder) enteredRole() Role {
	p := d.parent
	if strings.HasPrefix(d.name, ".") || ignored(p.ignores, d.path, true) {
		return Ignored
	}
	if p.holdsPackages || p.root.layout.leadsToSources(d.path) {
		return Source
	}
	if role, ok := p.root.layout.roles[d.path]; ok {
		return role
	}
	role := conventionalRoles[d.name]
	if p.marked && p.root == p || role != BuildOutput && p.has(sourceNames...) {
		return role
	}
	return Source
}

// readIgnores returns nothing for a file that cannot be read: more is then checked, not less.
func readIgnores(d *folder) []gitignore.Pattern {
	text, _ := safefile.ReadSettings(d.join(".gitignore"))
	domain := segments(d.path)
	var patterns []gitignore.Pattern
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, gitignore.ParsePattern(line, domain))
		}
	}
	return patterns
}

func ignored(patterns []gitignore.Pattern, path string, isDir bool) bool {
	return len(patterns) > 0 && gitignore.NewMatcher(patterns).Match(segments(path), isDir)
}

func segments(path string) []string {
	return strings.FieldsFunc(path, func(c rune) bool { return c == filepath.Separator })
}
