package server

import (
	"context"
	"errors"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"go.uber.org/zap"

	"solnotice/analysis/config"
	"solnotice/analysis/document"
	"solnotice/analysis/edit"
	"solnotice/analysis/program"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
)

const maxDrafts = 3

// draftable is false for a contract, whose placeholder notice is reported too.
func draftable(snapshot *workspace.Snapshot, decl *syntax.Decl) bool {
	return rules.NeedsNotice(snapshot.Program, decl, config.Scope{Constructors: true, Variables: true, Events: true, Errors: true})
}

// draftFixes returns a fix for each distinct draft, best first. Choosing one is its review, so it is not marked.
func (s *server) draftFixes(ctx context.Context, snapshot *workspace.Snapshot, finding rules.Finding) (fixes []edit.Fix, err error) {
	source, write := draftSource(snapshot, finding)
	drafts, err := s.drafter.Draft(ctx, snapshot.Program, source)
	if err != nil {
		return nil, err
	}
	for _, draft := range drafts {
		edits, err := write(draft.Notice)
		if err != nil {
			s.log.Warn("a draft cannot be written", zap.String("declaration", finding.Decl.Name), zap.Error(err))
			continue
		}
		title := "Add notice: "
		if draft.LowConfidence {
			title = "Add notice (low confidence): "
		}
		if len(fixes) < maxDrafts && !slices.ContainsFunc(fixes, func(fix edit.Fix) bool { return slices.Equal(fix.Edits, edits) }) {
			fixes = append(fixes, edit.Fix{Title: title + draft.Notice, Edits: edits})
		}
	}
	return fixes, nil
}

// draftSource returns what to draft from, and how to write such a draft on the finding's declaration. An interface's
// function is drafted from its sole implementation, unless the title would then show other parameter names than the edit.
func draftSource(snapshot *workspace.Snapshot, finding rules.Finding) (*syntax.Decl, func(string) ([]edit.Edit, error)) {
	decl := finding.Decl
	sameName := func(a, b syntax.Param) bool { return a.Name == b.Name }
	plan := document.NewPlan(snapshot, []rules.Finding{finding})
	if bodies := plan.Bodies(); len(bodies) == 1 && bodies[0] != decl && slices.EqualFunc(program.Params(bodies[0]), decl.Params, sameName) {
		return bodies[0], func(text string) ([]edit.Edit, error) {
			result := plan.Edits(map[*syntax.Decl]string{bodies[0]: text}, false)
			return result.Edits[decl.File], errors.Join(result.Problems...)
		}
	}
	return decl, func(text string) ([]edit.Edit, error) {
		fix, err := document.Notice(snapshot, decl, text, false)
		return fix.Edits, err
	}
}

// documentFile returns the edits that `fix --yes` would make to a buffer, and what it would pass over.
func (s *server) documentFile(ctx context.Context, v *view, b *buffer) (edits []edit.Edit, passedOver error, err error) {
	outcome, err := document.FixAll(s.workspace, v.overlay(), []string{b.path}, func(p *program.Program, decls []*syntax.Decl) ([]string, error) {
		drafts, err := s.drafter.DraftAll(ctx, p, decls, func(int) {})
		texts := make([]string, len(drafts))
		for i, ranked := range drafts {
			if len(ranked) > 0 {
				texts[i] = ranked[0].Notice
			}
		}
		return texts, err
	})
	if err != nil {
		return nil, nil, err
	}
	for _, change := range outcome.Changes {
		for _, e := range udiff.Lines(change.Old, change.New) {
			edits = append(edits, edit.Edit{Span: syntax.Span{Start: e.Start, End: e.End}, Text: e.New})
		}
	}
	return edits, errors.Join(outcome.Problems...), nil
}

func (s *server) draftingFailed(ctx context.Context, err error) {
	if ctx.Err() == nil {
		s.tellOnce("cannot draft notices: " + err.Error())
	}
}
