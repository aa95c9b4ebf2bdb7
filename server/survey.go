package server

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"solnotice/analysis/project"
	"solnotice/analysis/workspace"
)

// survey is the result of checking the whole workspace, unopened files included.
type survey struct {
	view        *view
	checked     int
	diagnostics map[string][]protocol.Diagnostic // by path, for the files that have any
	problems    []error                          // what kept files from being checked
}

func (s *server) survey(ctx context.Context, v *view) (*survey, error) {
	snapshot := s.snapshot(v)
	discovery := snapshot.Finder.Discover(v.roots(snapshot))
	paths := slices.AppendSeq(discovery.Files, maps.Keys(v.buffers))
	paths = slices.DeleteFunc(paths, func(path string) bool { return snapshot.Finder.RoleOf(path) != project.Source })
	slices.Sort(paths)
	paths = slices.Compact(paths)

	result := &survey{view: v, checked: len(paths), diagnostics: map[string][]protocol.Diagnostic{}, problems: discovery.Problems}
	for _, path := range paths {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if diagnostics := s.diagnose(v, snapshot, path); len(diagnostics) > 0 {
			result.diagnostics[path] = diagnostics
		}
	}
	if s.pulled.Load() {
		s.watch("pulled", v, snapshot, paths)
	}
	return result, nil
}

// roots returns the workspace folders, or in an editor that has none, the projects of the open files.
func (v *view) roots(snapshot *workspace.Snapshot) (roots []string) {
	if len(v.folders) > 0 {
		return v.folders
	}
	for path, b := range v.buffers {
		if _, saved := filePath(b.uri); saved && snapshot.Finder.RoleOf(path) == project.Source {
			owner, _ := snapshot.Finder.ProjectOf(path) // Discover reports broken settings
			roots = append(roots, owner.Root)
		}
	}
	return roots
}
