package server

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solnotice/analysis/document"
	"solnotice/analysis/program"
	"solnotice/analysis/project"
	"solnotice/analysis/syntax"
)

// bulkResult is the answer to the commands that document many declarations.
type bulkResult struct {
	Files      int      `json:"files"`
	Drafted    int      `json:"drafted"`
	Mechanical int      `json:"mechanical"`
	Applied    bool     `json:"applied"`
	Problems   []string `json:"problems"`
}

// documentFile takes the URI of an open file, or none if only one is open, and whether to ask for confirmation.
func (s *server) documentFile(ctx context.Context, v *view, given arguments, report reporter) (any, error) {
	named, confirm := "", true
	if err := given.decode(&named, &confirm); err != nil {
		return nil, err
	}
	b := v.find(uri.URI(named))
	if named == "" && len(v.buffers) == 1 {
		b = v.find(slices.Collect(maps.Values(v.buffers))[0].uri)
	}
	if b == nil {
		return nil, failed("name an open Solidity file to document")
	}
	if role := s.snapshot(v).Finder.RoleOf(b.path); role != project.Source {
		return nil, failed(fmt.Sprintf("this is not one of the project's source files (%s)", role))
	}
	return s.documentAll(ctx, v, []string{b.path}, nil, confirm, report)
}

func (s *server) documentWorkspace(ctx context.Context, v *view, _ arguments, report reporter) (any, error) {
	snapshot := s.snapshot(v)
	paths, problems := v.sources(snapshot)
	paths = slices.DeleteFunc(paths, func(path string) bool {
		err := v.mayEdit(snapshot, path)
		if err != nil {
			problems = append(problems, err)
		}
		return err != nil
	})
	return s.documentAll(ctx, v, paths, problems, true, report)
}

// documentAll has the editor make the edits that `fix --yes` would make.
func (s *server) documentAll(ctx context.Context, v *view, paths []string, problems []error, confirm bool, report reporter) (any, error) {
	outcome, err := document.FixAll(s.workspace, v.overlay(), paths, func(p *program.Program, decls []*syntax.Decl) ([]string, error) {
		defer s.lane.Claim()()
		drafts, err := s.drafter.DraftAll(ctx, p, decls, func(done int) { report(done, len(decls)) })
		texts := make([]string, len(drafts))
		for i, ranked := range drafts {
			if len(ranked) > 0 {
				texts[i] = ranked[0].Notice
			}
		}
		return texts, err
	})
	if err != nil {
		return nil, failed(err.Error())
	}
	result := &bulkResult{Files: len(outcome.Changes), Drafted: outcome.Drafted, Mechanical: outcome.Mechanical, Problems: inertProblems(append(problems, outcome.Problems...))}
	if len(result.Problems) > 0 {
		s.show(ctx, protocol.MessageTypeWarning, "passed over "+strings.Join(result.Problems, "; "))
	} else if result.Files == 0 {
		s.show(ctx, protocol.MessageTypeInfo, "nothing to document")
	}
	if result.Files > 0 {
		result.Applied, err = s.applyChanges(ctx, "Document "+count(result.Files, "file"), outcome.Changes, confirm)
	}
	return result, err
}
