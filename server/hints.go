package server

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"solnotice/analysis/document"
	"solnotice/analysis/edit"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/inference"
)

// inlayHints shows, on each declaration that lacks a notice, the first quick fix that would give it one.
func (s *server) inlayHints(ctx context.Context, v *view, params *protocol.InlayHintParams) (any, error) {
	hints := []protocol.InlayHint{}
	b := v.find(params.TextDocument.URI)
	if b == nil || !v.settings.InlayHints {
		return hints, nil
	}
	snapshot, visible := s.read(v).snapshot, b.mapper.Span(params.Range)
	found := slices.DeleteFunc(s.read(v).missingNotices(b.path), func(f rules.Finding) bool { return !visible.Contains(hintOffset(f.Decl)) })
	var all []edit.Edit
	for _, subject := range subjectsOf(snapshot, found) {
		fix, ok, err := s.hintFor(ctx, snapshot, subject)
		if err != nil {
			s.draftingFailed(ctx, err)
			break
		}
		if s.view.Load().buffers[b.path] != b {
			return nil, errTextChanged
		}
		if ok && sendable(fix.Edits) {
			all = append(all, fix.Edits...)
			hints = append(hints, protocol.InlayHint{
				Position:    b.mapper.Position(hintOffset(subject.decl)),
				Label:       protocol.String(inert(fix.Title)),
				TextEdits:   textEdits(b.mapper, fix.Edits),
				PaddingLeft: new(true),
			})
		}
	}
	if _, err := edit.Apply(b.text, all); err != nil || ctx.Err() != nil {
		return nil, cmp.Or(err, ctx.Err())
	}
	return s.unlessChanged(b, hints)
}

// hintFor waits for the model only in an editor that cannot be told to ask again.
func (s *server) hintFor(ctx context.Context, snapshot *workspace.Snapshot, subject subject) (fix edit.Fix, ok bool, err error) {
	if fix, ok = document.Inherit(snapshot, subject.decl); ok {
		notice, base, _ := document.BaseNotice(snapshot, subject.decl)
		fix.Title = "from " + base + ": " + notice
		return fix, true, nil
	}
	var drafts []inference.Draft
	if s.isPrepared(subject) {
		drafts, err = s.drafter.Draft(ctx, subject.program, subject.source)
	} else if !s.client.refreshesHints {
		drafts, err = s.prepare(ctx, subject)
	}
	if len(drafts) > 0 {
		fix, ok = s.fixFor(subject, confidence("draft", drafts[0]), drafts[0])
	}
	return fix, ok, err
}

// hintOffset is the end of the line with a declaration's name, where a hint moves no code aside.
func hintOffset(decl *syntax.Decl) int {
	rest := decl.File.Text[decl.NameSpan.End:decl.Span.End]
	if n := strings.IndexAny(rest, "\r\n"); n >= 0 {
		return decl.NameSpan.End + n
	}
	return decl.Span.End
}
