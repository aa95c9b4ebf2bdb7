package server

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solnotice/server/location"
)

// puller serves the diagnostics that are not pushed: those of unopened files.
type puller struct {
	pulled atomic.Bool // the editor has shown an interest in the workspace
	latest atomic.Pointer[survey]
}

func (s *server) pullDocument(_ context.Context, v *view, params *protocol.DocumentDiagnosticParams) (any, error) {
	diagnostics := []protocol.Diagnostic{}
	if path, ok := location.Path(params.TextDocument.URI); ok && !v.pushes(path) {
		diagnostics = s.diagnose(v, s.snapshot(v), path)
	}
	return &protocol.RelatedFullDocumentDiagnosticReport{FullDocumentDiagnosticReport: fullReport(diagnostics)}, nil
}

func (s *server) pullWorkspace(ctx context.Context, v *view, params *protocol.WorkspaceDiagnosticParams) (any, error) {
	s.pulled.Store(true)
	// VS Code asks again every two seconds, which must cost nothing while nothing changes.
	result := s.latest.Load()
	if result == nil || result.view != v {
		var err error
		if result, err = s.survey(ctx, v, unreported); err != nil {
			return nil, err
		}
		s.latest.Store(result)
		for _, problem := range result.problems {
			s.tellOnce(problem.Error())
		}
	}

	// A file that the editor holds a result for gets an answer even when it is clean, gone or now pushed.
	previous := map[string]string{}
	for path := range result.diagnostics {
		if !v.pushes(path) {
			previous[path] = ""
		}
	}
	for _, known := range params.PreviousResultIds {
		if path, ok := location.Path(known.URI); ok {
			previous[path] = known.Value
		}
	}
	items := []protocol.WorkspaceDocumentDiagnosticReport{}
	for _, path := range slices.Sorted(maps.Keys(previous)) {
		diagnostics := []protocol.Diagnostic{}
		if !v.pushes(path) {
			diagnostics = append(diagnostics, result.diagnostics[path]...)
		}
		items = append(items, workspaceReport(uri.File(path), fullReport(diagnostics), previous[path]))
	}
	return &protocol.WorkspaceDiagnosticReport{Items: items}, nil
}

func fullReport(diagnostics []protocol.Diagnostic) protocol.FullDocumentDiagnosticReport {
	report := protocol.FullDocumentDiagnosticReport{Kind: string(protocol.DocumentDiagnosticReportKindFull), Items: diagnostics}
	encoded, _ := protocol.Marshal(&report) // if it does not encode, neither will the answer
	report.ResultID = new(digest(encoded))
	return report
}

func workspaceReport(file uri.URI, report protocol.FullDocumentDiagnosticReport, previousID string) protocol.WorkspaceDocumentDiagnosticReport {
	if *report.ResultID != previousID {
		return &protocol.WorkspaceFullDocumentDiagnosticReport{URI: file, FullDocumentDiagnosticReport: report}
	}
	unchanged := protocol.UnchangedDocumentDiagnosticReport{Kind: string(protocol.DocumentDiagnosticReportKindUnchanged), ResultID: previousID}
	return &protocol.WorkspaceUnchangedDocumentDiagnosticReport{URI: file, UnchangedDocumentDiagnosticReport: unchanged}
}

// askEditorToPull waits for a first pull, because Neovim would answer by loading every file that has a finding.
func (s *server) askEditorToPull() {
	if s.client.refreshesPulls && s.pulled.Load() {
		s.ask(protocol.MethodWorkspaceDiagnosticRefresh, nil)
	}
}
