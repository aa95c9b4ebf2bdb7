package server

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"
)

// checkResult is the answer to checkCommand.
type checkResult struct {
	Files    int      `json:"files"`
	Findings int      `json:"findings"`
	Problems []string `json:"problems"`
}

// checkBeforeDeploy checks the whole workspace. It publishes the findings before it answers, and they stay current after.
func (s *server) checkBeforeDeploy(ctx context.Context, v *view, _ arguments, report reporter) (any, error) {
	found, err := s.survey(ctx, v, report)
	if err != nil {
		return nil, err
	}
	result := &checkResult{Files: found.checked, Problems: inertProblems(found.problems)}
	reported := map[string]bool{}
	for path, diagnostics := range found.diagnostics {
		result.Findings += len(diagnostics)
		reported[path] = true
	}
	s.update(func(v *view) { v.reported = reported })
	// Not under ctx: what is now left out of pulls must be pushed, even if the command is cancelled.
	if err := s.publishAll(s.ctx, func() bool { return false }); err != nil {
		return nil, err
	}
	s.askEditorToPull()
	kind, summary := result.summary()
	s.show(ctx, kind, summary)
	return result, nil
}

func (r *checkResult) summary() (protocol.MessageType, string) {
	switch {
	case len(r.Problems) > 0:
		return protocol.MessageTypeError, "the check is incomplete: " + strings.Join(r.Problems, "; ")
	case r.Files == 0:
		return protocol.MessageTypeWarning, "found no Solidity source files to check"
	case r.Findings > 0:
		return protocol.MessageTypeWarning, fmt.Sprintf("checked %s: %s", count(r.Files, "file"), count(r.Findings, "finding"))
	}
	return protocol.MessageTypeInfo, fmt.Sprintf("checked %s: no findings", count(r.Files, "file"))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
