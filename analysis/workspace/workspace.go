// Package workspace joins the disk, open buffers, projects and rules into one view that the command line and the
// server share.
package workspace

import (
	"maps"

	"solnotice/analysis/edit"
	"solnotice/analysis/program"
	"solnotice/analysis/project"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
)

// Workspace remembers parsed files from one snapshot to the next. It is safe for concurrent use.
type Workspace struct {
	disk    cache
	buffers cache
}

// New returns an empty workspace.
func New() *Workspace { return &Workspace{} }

// Snapshot is one view of the sources. It reads a file on first need and never again, so take a new one to see changes.
// It is safe for concurrent use. All paths are absolute and clean.
type Snapshot struct {
	Finder  *project.Finder
	Program *program.Program
}

// Snapshot returns a view of the disk in which the texts of overlay, by path, win over the saved files.
// It reads nothing yet, and keeps its own copy of overlay.
func (w *Workspace) Snapshot(overlay map[string]string) *Snapshot {
	w.buffers.keepOnly(overlay)
	finder := project.NewFinder()
	return &Snapshot{
		Finder:  finder,
		Program: program.New(&source{workspace: w, finder: finder, overlay: maps.Clone(overlay)}),
	}
}

// File returns the declarations of a file. An error names the file.
func (s *Snapshot) File(path string) (*syntax.File, error) { return s.Program.File(path) }

// Check applies the rules of a file's project to it.
func (s *Snapshot) Check(path string) ([]rules.Finding, error) {
	settings, err := s.Finder.ConfigOf(path)
	if err != nil {
		return nil, err
	}
	file, err := s.File(path)
	if err != nil {
		return nil, err
	}
	return rules.Check(s.Program, file, settings), nil
}

// Style returns how a file's project lays out comments. Defaults stand in for broken settings, which Check reports.
func (s *Snapshot) Style(path string) edit.Style {
	owner, _ := s.Finder.ProjectOf(path)
	return edit.Style{LineLength: owner.LineLength, TabWidth: owner.TabWidth}
}
