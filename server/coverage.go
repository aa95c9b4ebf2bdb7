package server

import (
	"context"

	"go.lsp.dev/protocol"

	"solnotice/analysis/project"
	"solnotice/analysis/rules"
)

const methodCoverage = name + "/coverage"

// coverageParams names one file, or none for the workspace.
type coverageParams struct {
	TextDocument *protocol.TextDocumentIdentifier `json:"textDocument"`
}

type coverageResult struct {
	Documented int `json:"documented"`
	Total      int `json:"total"`
}

// coverage leaves out the files that cannot be checked, whose diagnostics say why.
func (s *server) coverage(ctx context.Context, v *view, params *coverageParams) (any, error) {
	snapshot := s.snapshot(v)
	var paths []string
	if params.TextDocument == nil {
		paths, _ = v.sources(snapshot)
	} else if path := v.pathFor(params.TextDocument.URI); snapshot.Finder.RoleOf(path) == project.Source {
		paths = []string{path}
	}
	var sum rules.Count
	for _, path := range paths {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		owner, settingsErr := snapshot.Finder.ProjectOf(path)
		if file, err := snapshot.File(path); err == nil && settingsErr == nil {
			sum = sum.Add(rules.Coverage(snapshot.Program, file, owner.Config))
		}
	}
	return coverageResult(sum), nil
}
