package server

import (
	"context"
	"slices"

	"go.uber.org/zap"

	"solnotice/analysis/edit"
	"solnotice/inference"
)

const maxDrafts = 3

// draftFixes returns a fix for each distinct draft, best first. Choosing one is its review, so it is not marked.
func (s *server) draftFixes(ctx context.Context, subject subject) (fixes []edit.Fix, err error) {
	drafts, err := s.drafter.Draft(ctx, subject.program, subject.source)
	for _, draft := range drafts {
		fix, ok := s.fixFor(subject, confidence("Add notice", draft), draft)
		if ok && len(fixes) < maxDrafts && !slices.ContainsFunc(fixes, func(other edit.Fix) bool { return slices.Equal(other.Edits, fix.Edits) }) {
			fixes = append(fixes, fix)
		}
	}
	return fixes, err
}

func (s *server) fixFor(subject subject, heading string, draft inference.Draft) (edit.Fix, bool) {
	written, err := subject.write(draft.Notice, false)
	if err != nil {
		s.log.Warn("a draft cannot be written", zap.String("declaration", subject.decl.Name), zap.Error(err))
	}
	return edit.Fix{Title: heading + ": " + draft.Notice, Edits: []edit.Edit{written}}, err == nil
}

// confidence adds a warning to the heading of a doubtful draft.
func confidence(heading string, draft inference.Draft) string {
	if draft.LowConfidence {
		return heading + " (low confidence)"
	}
	return heading
}

func (s *server) draftingFailed(ctx context.Context, err error) {
	if ctx.Err() == nil {
		s.tellOnce("cannot draft notices: " + err.Error())
	}
}
