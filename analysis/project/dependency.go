package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"solnotice/analysis/safefile"
)

const nodeModules = "node_modules"

// isPackage reports whether the folder is one installed dependency, or an npm scope of them.
func (d *folder) isPackage() bool {
	p := d.parent
	return p != nil && !d.holdsPackages &&
		(d.entered == Dependency || p.holdsPackages || strings.HasPrefix(p.name, "@") && p.isPackage())
}

func (d *folder) placeAmongDependencies(f *Finder) {
	p := d.parent
	d.holdsPackages = d.name == nodeModules || d.name == ".deps" || // .deps is Remix's
		d.name == "lib" && d.has("forge-std") ||
		p.marked && slices.Contains(p.root.layout.libs, d.path) || f.isShared(d)
	d.host = p.host
	if d.holdsPackages || !p.holdsPackages && d.isUndeclaredPackage() {
		d.entered = Dependency
		d.host = cmp.Or(d.host, p.root)
	}
}

// isUndeclaredPackage recognises a dependency in a folder that no settings set aside, and that may hold the user's code too.
func (d *folder) isUndeclaredPackage() bool {
	p := d.parent
	if !p.marked {
		return false
	}
	// A submodule of a repository that builds no Solidity itself may well be where its owner keeps the contracts.
	if d.isSubmodule() && (p.name == "lib" || p.root.kind.builds()) {
		return true
	}
	return p.name == "lib" && p.parent == p.root && p.root.kind == Foundry && !p.root.layout.inSources(d.path) &&
		d.has(".git", foundryFile, "package.json")
}

func (d *folder) isSubmodule() bool {
	if git := d.entry(".git"); git == nil || git.IsDir() {
		return false
	}
	// A second work tree has a .git file too.
	pointer, _ := safefile.ReadSettings(d.join(".git"))
	return path.Base(path.Dir(strings.TrimSpace(pointer))) != "worktrees"
}
