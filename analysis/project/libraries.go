package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// libraries stands in for Foundry's automatic remappings. Forge reads every folder of every dependency
// to list them; here a package is searched only when an import names it.
type libraries struct {
	byName   map[string][]*folder // least nested first
	declared []declaredRemapping  // the packages' own; longest prefix first, then least nested
}

type declaredRemapping struct {
	Remapping
	by *folder
}

// reservedPrefixes are the project's own, whatever a dependency declares.
var reservedPrefixes = []string{"src/", "test/", "script/", "lib/", "contracts/"}

func (f *Finder) indexLibraries(root *folder) *libraries {
	index := &libraries{byName: map[string][]*folder{}}
	seen := map[string]bool{f.realPath(root.path): true}
	for queue := []*folder{root}; len(queue) > 0; queue = queue[1:] {
		for _, pkg := range f.packagesOf(queue[0]) {
			index.byName[pkg.name] = append(index.byName[pkg.name], pkg)
			if resolved := f.realPath(pkg.path); !seen[resolved] {
				seen[resolved] = true
				queue = append(queue, pkg)
				index.declare(pkg)
			}
		}
	}
	slices.SortStableFunc(index.declared, func(a, b declaredRemapping) int { return cmp.Compare(len(b.Prefix), len(a.Prefix)) })
	return index
}

func (l *libraries) declare(pkg *folder) {
	if pkg.root != pkg {
		return
	}
	for _, r := range pkg.layout.remappings {
		if r.Context == "" && !slices.Contains(reservedPrefixes, r.Prefix) {
			l.declared = append(l.declared, declaredRemapping{r, pkg})
		}
	}
}

// packagesOf lists what a project has installed, but for node_modules, where a package is looked up by name.
func (f *Finder) packagesOf(d *folder) (packages []*folder) {
	var libs []string
	if d.root == d {
		libs = d.layout.libs
	}
	if len(libs) == 0 && d.has("lib") {
		libs = []string{d.join("lib")}
	}
	for _, lib := range libs {
		if filepath.Base(lib) == nodeModules {
			continue
		}
		for _, entry := range f.folder(lib).entries {
			if !entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
				packages = append(packages, f.folder(filepath.Join(lib, entry.Name())))
			}
		}
	}
	return packages
}

// inLibraries resolves an import by the remappings that Foundry would infer for a root.
func (f *Finder) inLibraries(root *folder, importPath string) string {
	name, rest, _ := strings.Cut(importPath, "/")
	if !root.layout.inferred || slices.Contains(reservedPrefixes, name+"/") {
		return ""
	}
	index := root.libraries()
	packages := index.byName[name]
	for _, r := range index.declared {
		tail, ok := strings.CutPrefix(importPath, r.Prefix)
		if !ok {
			continue
		}
		// Of two remappings with one prefix, Foundry keeps the shorter path.
		target := join(r.by.path, r.Target)
		if r.Prefix == name+"/" && len(packages) > 0 && !within(target, packages[0].path) &&
			len(segments(packages[0].path)) < len(segments(target)) {
			continue
		}
		if path := filepath.Join(target, tail); f.isFile(path) {
			return path
		}
	}
	for _, pkg := range packages {
		if path := f.inPackage(pkg, rest); path != "" {
			return path
		}
	}
	return ""
}

// maxSourceDepth bounds the search of a package, which may be a symlink to anywhere.
const maxSourceDepth = 5

// inPackage looks for a file in each place that Foundry may take for a package's source folder.
func (f *Finder) inPackage(pkg *folder, name string) string {
	dirs := []string{pkg.join("src"), pkg.path, pkg.join("contracts")}
	if pkg.root == pkg && len(pkg.layout.sources) > len(sourceNames) {
		dirs = slices.Insert(dirs, 0, pkg.layout.sources[0])
	}
	if pkg.parent.parent != nil && pkg.parent.parent.host != nil {
		dirs = append(dirs, pkg.parent.path) // forge maps some nested packages to the lib that holds them
	}
	for _, dir := range dirs {
		if path := filepath.Join(dir, name); f.isFile(path) {
			return path
		}
	}
	// A repository may keep its contracts further down, as in packages/core/src.
	for queue := []*folder{pkg}; len(queue) > 0; queue = queue[1:] {
		dir := queue[0]
		if slices.Contains(sourceNames, dir.name) && f.isFile(dir.join(name)) {
			return dir.join(name)
		}
		if dir.name == "src" || len(segments(dir.path))-len(segments(pkg.path)) == maxSourceDepth {
			continue
		}
		for _, entry := range dir.entries {
			if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") &&
				!slices.Contains([]string{"lib", nodeModules, "test", "tests", "demo"}, entry.Name()) {
				queue = append(queue, f.folder(dir.join(entry.Name())))
			}
		}
	}
	return ""
}
