package server

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"solnotice/analysis/project"
	"solnotice/analysis/workspace"
	"solnotice/server/location"
)

// survey is the result of checking the whole workspace, unopened files included.
type survey struct {
	view        *view
	checked     int
	diagnostics map[string][]protocol.Diagnostic // by path, for the files that have any
	problems    []error                          // what kept files from being checked
}

func (s *server) survey(ctx context.Context, v *view, report reporter) (*survey, error) {
	snapshot := s.snapshot(v)
	paths, problems := v.sources(snapshot)
	result := &survey{view: v, checked: len(paths), diagnostics: map[string][]protocol.Diagnostic{}, problems: problems}
	for i, path := range paths {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if diagnostics := s.diagnose(v, snapshot, path); len(diagnostics) > 0 {
			result.diagnostics[path] = diagnostics
		}
		report(i+1, len(paths))
	}
	if s.pulled.Load() {
		s.watch("pulled", v, snapshot, paths)
	}
	return result, nil
}

// sources returns the workspace's source files, sorted, and what kept others from being found.
func (v *view) sources(snapshot *workspace.Snapshot) (paths []string, problems []error) {
	discovery := snapshot.Finder.Discover(v.roots(snapshot))
	paths = slices.AppendSeq(discovery.Files, maps.Keys(v.buffers))
	paths = slices.DeleteFunc(paths, func(path string) bool { return snapshot.Finder.RoleOf(path) != project.Source })
	slices.Sort(paths)
	return slices.Compact(paths), discovery.Problems
}

// roots returns the workspace folders, or in an editor that has none, the projects of the open files.
func (v *view) roots(snapshot *workspace.Snapshot) (roots []string) {
	if len(v.folders) > 0 {
		return v.folders
	}
	for path, b := range v.buffers {
		if _, saved := location.Path(b.uri); saved && snapshot.Finder.RoleOf(path) == project.Source {
			owner, _ := snapshot.Finder.ProjectOf(path) // Discover reports broken settings
			roots = append(roots, owner.Root)
		}
	}
	return roots
}
