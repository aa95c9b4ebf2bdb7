package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// Resolve returns the regular file that an import in fromFile means.
// A dependency has one path however many symlinks lead to it, so that its contracts are read once.
func (f *Finder) Resolve(fromFile, importPath string) (path string, ok bool) {
	file := absolute(fromFile)
	dir := f.folder(filepath.Dir(file))
	path = f.resolve(dir, file, importPath)
	if path == "" && !isRelative(importPath) {
		path = f.throughImporters(dir, file, importPath)
	}
	if path == "" {
		return "", false
	}
	path = f.canonical(path, dir)
	f.noteImporter(dir, path)
	return path, true
}

func isRelative(importPath string) bool {
	return strings.HasPrefix(importPath, "./") || strings.HasPrefix(importPath, "../")
}

func (f *Finder) resolve(dir *folder, file, importPath string) string {
	if isRelative(importPath) {
		return f.resolveRelative(dir, file, importPath)
	}
	roots := dir.enclosingRoots()
	for _, root := range roots {
		target, ok := root.remap(file, importPath)
		if !ok {
			continue
		}
		if path := f.atTarget(root, dir, target); path != "" {
			return path
		}
		if dir.host == nil {
			// What lib has under this name could be another version. Hardhat, though, never saw the remapping.
			return f.inNodeModules(dir, importPath)
		}
	}
	for _, root := range roots {
		if path := f.inLibraries(root, importPath); path != "" {
			return path
		}
	}
	if path := f.fromRoot(dir, roots, importPath); path != "" {
		return path
	}
	if path := f.inNodeModules(dir, importPath); path != "" {
		return path
	}
	return f.byOwnName(dir, importPath)
}

// resolveRelative, like solc, remaps the path after joining it to the importer's.
func (f *Finder) resolveRelative(dir *folder, file, importPath string) string {
	path := filepath.Join(dir.path, importPath)
	root := cmp.Or(dir.host, dir.root)
	if len(root.layout.remappings) > 0 {
		unit := relative(path, root.path)
		if target, ok := root.remap(file, unit); ok && !isRelative(unit) && f.isFile(join(root.path, target)) {
			return join(root.path, target)
		}
	}
	if f.folder(filepath.Dir(path)).listsFile(filepath.Base(path)) || f.isFile(path) {
		return path
	}
	return f.firstFile(filepath.Join(f.realPath(dir.path), importPath))
}

// enclosingRoots returns the roots whose settings may resolve an import, in order: for a dependency
// the project that compiles it, and then from the nearest root out to the repository's.
func (d *folder) enclosingRoots() []*folder {
	roots := []*folder{cmp.Or(d.host, d.root)}
	for dir := range d.upwards() {
		if dir.marked && dir.root == dir && dir != roots[0] {
			roots = append(roots, dir)
		}
		if dir.startsRepository() && dir.host == nil {
			break
		}
	}
	return roots
}

// atTarget finds the file that a root's remapping led to.
func (f *Finder) atTarget(root, from *folder, target string) string {
	// Foundry forgives an import that repeats the contracts/ which ends its remapping.
	if path := f.firstFile(join(root.path, target), join(root.path, strings.Replace(target, "contracts/contracts/", "contracts/", 1))); path != "" {
		return path
	}
	// The package may have been hoisted, or be named as Hardhat names them.
	return f.inNodeModules(from, strings.TrimPrefix(strings.TrimPrefix(target, "./"), nodeModules+"/"))
}

// fromRoot resolves an import such as src/Token.sol, which starts at a root or at one of its include paths.
func (f *Finder) fromRoot(dir *folder, roots []*folder, importPath string) string {
	bases := []string{dir.root.path} // a dependency means its own src
	for _, root := range roots {
		bases = append(append(bases, root.path), root.layout.libs...)
	}
	for above := range dir.upwards() {
		if above == dir.root {
			break
		}
		// Foundry also tries src, test and script, and in a dependency every folder above the importer's.
		if dir.host != nil && above != dir || above.parent == dir.root || slices.Contains(dir.root.layout.sources, above.path) {
			bases = append(bases, above.path)
		}
	}
	for _, base := range bases {
		if path := join(base, importPath); f.isFile(path) {
			return path
		}
	}
	return ""
}

// inNodeModules searches upwards as Node does, from the folder's real place: pnpm puts a package's dependencies there.
func (f *Finder) inNodeModules(from *folder, importPath string) string {
	if filepath.IsAbs(importPath) || isRelative(importPath) {
		return ""
	}
	parts := strings.SplitAfter(importPath, "/")
	nameLength := 1
	if strings.HasPrefix(importPath, "@") {
		nameLength = min(2, len(parts))
	}
	// Foundry, and the exports of packages made for it, leave out src.
	inSrc := strings.Join(slices.Insert(parts, nameLength, "src/"), "")
	for _, start := range []*folder{f.folder(f.realPath(from.path)), from} {
		for dir := range start.upwards() {
			if !dir.has(nodeModules) {
				continue
			}
			modules := dir.join(nodeModules)
			if path := f.firstFile(filepath.Join(modules, importPath), filepath.Join(modules, inSrc)); path != "" {
				return path
			}
		}
	}
	return ""
}

// byOwnName lets a package that was copied out of node_modules import itself by its npm name.
func (f *Finder) byOwnName(from *folder, importPath string) string {
	for dir := range from.upwards() {
		if dir.has("package.json") {
			if rest, ok := strings.CutPrefix(importPath, dir.manifest().text("name")+"/"); ok {
				return f.firstFile(dir.join(rest))
			}
		}
		if dir == from.root {
			break
		}
	}
	return ""
}

// canonical follows the symlinks to a dependency's folder, but not those by which the user came
// to the importer: an editor knows its buffers by the paths that it opened.
func (f *Finder) canonical(path string, from *folder) string {
	dir := filepath.Dir(path)
	if within(dir, from.root.path) && f.folder(dir).host == nil {
		return path
	}
	dir = f.realPath(dir)
	for above := range from.upwards() {
		if resolved := f.realPath(above.path); within(dir, resolved) {
			dir = above.join(relative(dir, resolved))
			break
		}
	}
	return filepath.Join(dir, filepath.Base(path))
}

// noteImporter remembers which project reached a file outside itself, as with ../shared or a hoisted package.
// That file is compiled with the project's remappings, and nothing on disk leads back to them.
func (f *Finder) noteImporter(from *folder, path string) {
	reached := f.folder(filepath.Dir(path)).root
	if reached == from.root {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, root := range append([]*folder{cmp.Or(from.host, from.root)}, f.importers[from.root]...) {
		known := f.importers[reached]
		i, found := slices.BinarySearchFunc(known, root, func(a, b *folder) int { return strings.Compare(a.path, b.path) })
		if !found && !within(path, root.path) {
			f.importers[reached] = slices.Insert(slices.Clone(known), i, root)
		}
	}
}

func (f *Finder) throughImporters(dir *folder, file, importPath string) string {
	f.mu.Lock()
	roots := f.importers[dir.root]
	f.mu.Unlock()
	for _, root := range roots {
		if path := f.resolve(root, file, importPath); path != "" {
			return path
		}
	}
	return ""
}
