// Package project finds the project that a Solidity file belongs to, its settings and its imports,
// and tells the user's own files from the rest. It reads files and never runs a tool or a script.
package project

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"solnotice/analysis/config"
)

// Kind says what marks a project's root.
type Kind string

// The kinds of project. A folder set up for several tools has the first of these kinds.
const (
	Foundry Kind = "foundry"
	Hardhat Kind = "hardhat"
	Truffle Kind = "truffle"
	Package Kind = "npm package"
	Plain   Kind = "folder"
)

// builds reports whether the root is set up to compile Solidity.
func (k Kind) builds() bool { return k == Foundry || k == Hardhat || k == Truffle }

// Project holds the settings in force for one path.
// Files that share a Root may differ in Config, LineLength and TabWidth.
type Project struct {
	Root        string
	Kind        Kind
	Config      config.Config // the nearest solnotice.toml, or the defaults
	SolcVersion string        // such as "0.8.24"; "" unless exactly one is configured
	LineLength  int
	TabWidth    int
	Remappings  []Remapping // those written in remappings.txt and foundry.toml

	// StyleProblem names a formatter's settings that could not be read, so that the widths may not be the project's.
	// It deserves a note, and is no failure.
	StyleProblem error
}

// Finder answers questions about files on disk. It reads each thing once, so make a new one
// to see changes. It is safe for concurrent use. Relative paths start at the working directory.
type Finder struct {
	profile string // Foundry's selected profile

	folders    memo[string, *folder]
	realPaths  memo[string, string]
	givenPaths memo[string, string]
	regular    memo[string, bool]

	mu        sync.Mutex
	importers map[*folder][]*folder // a root → the projects whose imports led there from outside it
}

// NewFinder returns a Finder that has read nothing yet. Like forge, it obeys $FOUNDRY_PROFILE.
func NewFinder() *Finder {
	return &Finder{
		profile:   cmp.Or(os.Getenv("FOUNDRY_PROFILE"), defaultProfile),
		importers: map[*folder][]*folder{},
	}
}

// ProjectOf returns the project of a folder, or of a file that need not exist yet. A dependency is a project of its own.
// The result is never nil: with an error, which names a broken settings file, it has defaults in that file's place.
func (f *Finder) ProjectOf(path string) (*Project, error) {
	dir, name := f.locate(path)
	p := &Project{
		Root:        dir.root.path,
		Kind:        dir.root.kind,
		Config:      dir.config(),
		SolcVersion: dir.solcVersion(),
		Remappings:  dir.root.layout.remappings,
	}
	style := dir.style(cmp.Or(name, "Contract.sol"))
	p.LineLength, p.TabWidth = style.lineLength, style.tabWidth
	if style.problem != nil {
		p.StyleProblem = fmt.Errorf("%w, so notices wrap at %d columns; line-length in %s sets that", style.problem, p.LineLength, config.FileName)
	}
	return p, dir.settingsError()
}

// ConfigOf returns ProjectOf(path).Config, and its error, without reading any formatter's settings.
func (f *Finder) ConfigOf(path string) (config.Config, error) {
	dir, _ := f.locate(path)
	return dir.config(), dir.settingsError()
}

// SolcVersion returns ProjectOf(file).SolcVersion, likewise.
func (f *Finder) SolcVersion(file string) string {
	return f.folder(filepath.Dir(absolute(file))).solcVersion()
}

// Consulted returns, sorted, the folders on whose content the answers so far depend. Some may not exist.
func (f *Finder) Consulted() []string {
	var dirs []string
	for path, dir := range f.folders.all() {
		dirs = append(dirs, path)
		if dir.layout != nil && dir.layout.extended != "" {
			dirs = append(dirs, filepath.Dir(dir.layout.extended))
		}
	}
	for path := range f.regular.all() {
		dirs = append(dirs, filepath.Dir(path))
	}
	for _, resolved := range f.realPaths.all() {
		dirs = append(dirs, filepath.Dir(resolved))
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// locate returns the folder at path, or else the folder that holds it and its name there.
func (f *Finder) locate(path string) (dir *folder, name string) {
	path = absolute(path)
	dir, name = f.folder(filepath.Dir(path)), filepath.Base(path)
	if dir.listsFile(name) {
		return dir, name
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return f.folder(path), ""
	}
	return dir, name
}
