package project

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"solnotice/analysis/config"
)

// folder is what one listing and the folders above tell about a folder. It never changes once made.
type folder struct {
	path, name string
	parent     *folder
	entries    []fs.DirEntry // sorted by name
	listErr    error

	root   *folder // of its project
	marked bool    // a file marks that root; otherwise it is a guess
	kind   Kind    // read it only at a root
	layout *layout // likewise

	entered       Role    // the role that begins at this folder, or Source
	role          Role    // the role that holds here
	holdsPackages bool    // node_modules, or Foundry's lib
	host          *folder // in a dependency: the root of the project that installed it

	configs []*configFile // every solnotice.toml at or above it, nearest first
	ignores []gitignore.Pattern

	manifest   func() table // package.json
	formatters func() formatters
	libraries  func() *libraries
}

func (f *Finder) folder(path string) *folder {
	return f.folders.get(path, func() *folder {
		d := &folder{path: path, name: filepath.Base(path)}
		d.entries, d.listErr = os.ReadDir(path)
		if above := filepath.Dir(path); above != path {
			d.parent = f.folder(above)
			d.placeAmongDependencies(f)
		}
		d.findRoot(f.profile)
		d.findRole()
		d.readConfig()
		d.manifest = sync.OnceValue(func() table { return readJSON(d.join("package.json")) })
		d.formatters = sync.OnceValue(d.readFormatters)
		d.libraries = sync.OnceValue(func() *libraries { return f.indexLibraries(d) })
		return d
	})
}

func (d *folder) join(name string) string { return filepath.Join(d.path, name) }

func (d *folder) entry(name string) fs.DirEntry {
	i, ok := slices.BinarySearchFunc(d.entries, name, func(e fs.DirEntry, name string) int {
		return strings.Compare(e.Name(), name)
	})
	if !ok {
		return nil
	}
	return d.entries[i]
}

// listsFile spares a system call where it is true. Where it is false, the name may still lead to a file.
func (d *folder) listsFile(name string) bool {
	entry := d.entry(name)
	return entry != nil && entry.Type().IsRegular()
}

// first returns the first of the names that the folder holds, or "".
func (d *folder) first(names ...string) string {
	for _, name := range names {
		if d.entry(name) != nil {
			return name
		}
	}
	return ""
}

func (d *folder) has(names ...string) bool { return d.first(names...) != "" }

// upwards yields the folder and those above it.
func (d *folder) upwards() iter.Seq[*folder] {
	return func(yield func(*folder) bool) {
		for ; d != nil && yield(d); d = d.parent {
		}
	}
}

// startsRepository reports whether settings from above stop here.
func (d *folder) startsRepository() bool { return d.parent == nil || d.has(".git") }

func (d *folder) findRoot(profile string) {
	p := d.parent
	// OpenZeppelin publishes from contracts/package.json, which starts no new project.
	inSources := p != nil && p.marked && p.root.kind.builds() && p.root.layout.inSources(d.path)
	switch {
	case d.has(foundryFile):
		d.kind = Foundry
	case d.has(hardhatFiles...):
		d.kind = Hardhat
	case d.has(truffleFiles...):
		d.kind = Truffle
	case d.has(remappingsFile):
		d.kind = Foundry
	case d.has("package.json") && (!inSources || d.isPackage()):
		d.kind = Package
	case d.has(".git") || d.isPackage() || d.has(config.FileName) && (p == nil || !p.marked):
		d.kind = Plain
	}
	switch {
	case d.kind != "":
		d.root, d.marked, d.layout = d, true, readLayout(d, profile)
		return
	case p != nil && p.marked:
		d.root, d.marked = p.root, true
		return
	}
	// With no mark anywhere above, the root is the parent of the nearest src, or else the folder itself.
	d.root, d.kind, d.layout = d, Plain, &layout{}
	if p != nil && slices.Contains(sourceNames, d.name) {
		d.root = p
	} else if p != nil && p.root != p {
		d.root = p.root
	}
}
