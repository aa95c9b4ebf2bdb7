package inference

import (
	"context"
	"slices"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/inference/features"
	"solnotice/inference/retrieval"
)

// Similar returns the notice of a near-identical documented function, with this one's parameter names.
// It searches what has been indexed so far.
func (d *Drafter) Similar(ctx context.Context, p *program.Program, decl *syntax.Decl) (Draft, bool) {
	drafts, err := d.retrieve(ctx, p, decl)
	if err != nil || len(drafts) == 0 || drafts[0].LowConfidence {
		return Draft{}, false
	}
	return drafts[0], true
}

func (d *Drafter) subject(p *program.Program, decl *syntax.Decl) (subject, error) {
	vocabulary, err := d.engine.vocabulary()
	if err != nil {
		return subject{}, err
	}
	input, _ := features.Extract(p, decl)
	return newSubject(p, decl, vocabulary, input), nil
}

func (d *Drafter) search(ctx context.Context, s subject) ([]retrieval.Match, error) {
	return d.library.index.Load().Search(ctx, retrieval.Function{Program: s.program, Decl: s.decl})
}

// retrieve adapts the notices that fit, those of near-identical functions first. There may be none.
func (d *Drafter) retrieve(ctx context.Context, p *program.Program, decl *syntax.Decl) ([]Draft, error) {
	if decl.Kind != syntax.Function {
		return nil, nil
	}
	s, err := d.subject(p, decl)
	if err != nil {
		return nil, err
	}
	matches, err := d.search(ctx, s)
	byFit := map[retrieval.Fit][]Draft{}
	for _, match := range matches {
		summary, fit := match.Adapt(retrieval.Function{Program: p, Decl: decl})
		byFit[fit] = append(byFit[fit], Draft{Summary: summary, Source: FromRetrieval, Origin: match.Origin, LowConfidence: fit != retrieval.Twin})
	}
	var drafts []Draft
	for _, draft := range s.verified(append(byFit[retrieval.Twin], byFit[retrieval.Loose]...)...) {
		if len(drafts) < maxDrafts && !slices.ContainsFunc(drafts, func(d Draft) bool { return d.Summary == draft.Summary }) {
			drafts = append(drafts, draft)
		}
	}
	return drafts, err
}

// fromRetrieval is the retrieval generator.
func (d *Drafter) fromRetrieval(ctx context.Context, p *program.Program, decl *syntax.Decl) ([]Draft, error) {
	drafts, err := d.retrieve(ctx, p, decl)
	if err != nil || len(drafts) > 0 {
		return drafts, err
	}
	return d.instead(ctx, p, decl, "no documented function is close enough")
}
