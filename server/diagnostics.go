package server

import (
	"errors"
	"io/fs"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solnotice/analysis/config"
	"solnotice/analysis/project"
	"solnotice/analysis/rules"
	"solnotice/analysis/workspace"
	"solnotice/server/position"
	"solnotice/server/rpc"
)

var severities = map[config.Severity]protocol.DiagnosticSeverity{
	config.Info:    protocol.DiagnosticSeverityInformation,
	config.Warning: protocol.DiagnosticSeverityWarning,
	config.Error:   protocol.DiagnosticSeverityError,
}

// findings checks a file that `check` would find in its project. Dependencies, tests and scripts have none.
func findings(snapshot *workspace.Snapshot, path string) ([]rules.Finding, error) {
	if snapshot.Finder.RoleOf(path) != project.Source {
		return nil, nil
	}
	return snapshot.Check(path)
}

// diagnose never returns nil, which would be sent as null. A file that cannot be checked gets one diagnostic that says
// why, so that it does not look clean.
func (s *server) diagnose(v *view, snapshot *workspace.Snapshot, path string) []protocol.Diagnostic {
	var found []rules.Finding
	err := rpc.Guard(s.log, func() (err error) {
		switch b := v.buffers[path]; {
		case b != nil && b.lost != nil:
			err = b.lost
		case b != nil && snapshot == s.read(v).snapshot:
			found, err = v.reading.findings(path)
		default:
			found, err = findings(snapshot, path)
		}
		return err
	})
	diagnostics := []protocol.Diagnostic{}
	if err != nil {
		if unread, ok := errors.AsType[*fs.PathError](err); ok && unread.Path == path && errors.Is(err, fs.ErrNotExist) {
			return diagnostics
		}
		s.tellOnce(err.Error())
		return append(diagnostics, protocol.Diagnostic{
			Severity: protocol.DiagnosticSeverityError,
			Source:   protocol.NewOptional(name),
			Message:  protocol.String(inert("this file is not checked: " + err.Error())),
		})
	}
	if len(found) == 0 {
		return diagnostics
	}
	var mapper *position.Mapper
	if b := v.buffers[path]; b != nil {
		mapper = b.mapper
	} else {
		mapper = position.ForFile(found[0].File.Text, s.client.encoding)
	}
	for _, finding := range found {
		diagnostics = append(diagnostics, s.diagnostic(finding, mapper))
	}
	return diagnostics
}

func (s *server) diagnostic(finding rules.Finding, mapper *position.Mapper) protocol.Diagnostic {
	d := protocol.Diagnostic{
		Range:    mapper.Range(finding.Span),
		Severity: severities[finding.Severity],
		Code:     protocol.String(finding.Rule),
		Source:   protocol.NewOptional(name),
		Message:  protocol.String(finding.Message),
	}
	if rule, ok := rules.Find(finding.Rule); ok && s.reference() != "" {
		d.CodeDescription.Href = s.reference() + "#" + uri.URI(rule.Anchor())
	}
	return d
}
