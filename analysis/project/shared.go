package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The search for the projects that share a folder of dependencies is bounded, since /var/lib has that name too.
const (
	maxSharingDepth   = 3
	maxSharingFolders = 500
)

// sharedNames are what a folder of dependencies is called. One named otherwise may be a package of the user's own.
var sharedNames = []string{"lib", "dependencies"}

// isShared reports whether a Foundry project beside the folder, or a little below that, takes its dependencies from it,
// as with libs = ["../../lib"].
func (f *Finder) isShared(d *folder) bool {
	p := d.parent
	if !slices.Contains(sharedNames, d.name) || p.host != nil || p.marked && p.root.layout.inSources(d.path) ||
		d.has(foundryFile, "package.json", ".git") || d.has(hardhatFiles...) || d.has(sourceNames...) {
		return false
	}
	level, left := subfolders(p.path, p.entries), maxSharingFolders
	for range maxSharingDepth {
		var next []string
		for _, path := range level[:min(len(level), left)] {
			left--
			entries, _ := os.ReadDir(path)
			if listed := (&folder{entries: entries}); !listed.has(foundryFile, remappingsFile) {
				next = append(next, subfolders(path, entries)...)
			} else if f.folder(path).takesPackagesFrom(d.path) {
				return true
			}
		}
		level = next
	}
	return false
}

// subfolders leaves out those that may be shared themselves: each would wait for the other's answer.
func subfolders(path string, entries []os.DirEntry) (paths []string) {
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && !strings.HasPrefix(name, ".") && name != nodeModules && !slices.Contains(sharedNames, name) {
			paths = append(paths, filepath.Join(path, name))
		}
	}
	return paths
}

func (root *folder) takesPackagesFrom(lib string) bool {
	return slices.Contains(root.layout.libs, lib) || slices.ContainsFunc(root.layout.remappings, func(r Remapping) bool {
		target := join(root.path, r.Target)
		return target != lib && within(target, lib) && !isSolidity(target)
	})
}
