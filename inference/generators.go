package inference

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

// The generators.
const (
	ByModel     = "model"
	ByRetrieval = "retrieval"
	ByLLM       = "llm"
)

// DraftAll is Draft for many declarations, in batches. progress, if not nil, hears how many are done.
func (d *Drafter) DraftAll(ctx context.Context, p *program.Program, decls []*syntax.Decl, progress func(done int)) ([][]Draft, error) {
	group, groupCtx := errgroup.WithContext(ctx)
	generate := d.fromRetrieval
	switch d.options.Generator {
	case ByRetrieval:
		group.SetLimit(1)
	case ByLLM:
		generate = d.fromLLM
		group.SetLimit(2 * d.llm.Concurrency()) // the next prompts are built while requests are under way
	default:
		return d.draftLocally(ctx, p, decls, progress)
	}
	drafts := make([][]Draft, len(decls))
	var counting sync.Mutex
	done := 0
	for i, decl := range decls {
		group.Go(func() (err error) {
			if err := groupCtx.Err(); err != nil {
				return err
			}
			drafts[i], err = generate(groupCtx, p, decl)
			counting.Lock()
			defer counting.Unlock()
			if done++; progress != nil {
				progress(done)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return drafts, nil
}

// instead returns the local drafts, labelled with the reason why the chosen generator has none.
func (d *Drafter) instead(ctx context.Context, p *program.Program, decl *syntax.Decl, reason string) ([]Draft, error) {
	all, err := d.draftLocally(ctx, p, []*syntax.Decl{decl}, nil)
	if err != nil {
		return nil, err
	}
	for i := range all[0] {
		all[0][i].Fallback = reason
	}
	return all[0], nil
}
