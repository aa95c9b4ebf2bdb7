package inference

import (
	"context"
	"sync"
	"sync/atomic"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/inference/beam"
	"solnotice/inference/confidence"
	"solnotice/inference/features"
	"solnotice/inference/tokens"
)

// draftLocally is the model generator.
func (d *Drafter) draftLocally(ctx context.Context, p *program.Program, decls []*syntax.Decl, progress func(done int)) ([][]Draft, error) {
	drafts := make([][]Draft, len(decls))
	var counting sync.Mutex
	done := 0
	err := d.consultModel(ctx, p, decls, func(i int, s subject, model []Draft) {
		drafts[i] = choose(s, model)
		counting.Lock()
		defer counting.Unlock()
		if done++; progress != nil {
			progress(done)
		}
	})
	if err != nil {
		return nil, err
	}
	return drafts, nil
}

// consultModel calls finish with the model's drafts for each declaration, from several goroutines at once.
// Where a body leaves the model in doubt, it reads the signature again by itself.
func (d *Drafter) consultModel(ctx context.Context, p *program.Program, decls []*syntax.Decl, finish func(i int, s subject, model []Draft)) error {
	vocabulary, err := d.engine.vocabulary()
	if err != nil {
		return err
	}
	inputs, err := d.extractAll(ctx, p, decls)
	if err != nil {
		return err
	}
	whole := make([][]string, len(decls))
	for i, decl := range decls {
		if decl.Kind == syntax.Function { // the model knows functions only
			whole[i] = inputs[i].Words
		} else {
			finish(i, newSubject(p, decl, vocabulary, inputs[i]), nil)
		}
	}
	signatures, resume := make([][]string, len(decls)), make([]func([]beam.Hypothesis), len(decls))
	err = d.read(ctx, vocabulary, whole, func(i int, first []beam.Hypothesis) {
		s := newSubject(p, decls[i], vocabulary, inputs[i])
		model := s.fromModel(first)
		if decls[i].Body.Empty() || len(model) > 0 && confidence.Sure(model[0].Score) {
			finish(i, s, model)
			return
		}
		signatures[i] = features.Signature(decls[i])
		resume[i] = func(second []beam.Hypothesis) { finish(i, s, append(model, s.fromSignature(second, first)...)) }
	})
	if err != nil {
		return err
	}
	return d.read(ctx, vocabulary, signatures, func(i int, second []beam.Hypothesis) { resume[i](second) })
}

func (d *Drafter) extractAll(ctx context.Context, p *program.Program, decls []*syntax.Decl) ([]tokens.Input, error) {
	inputs := make([]tokens.Input, len(decls))
	var next atomic.Int64
	return inputs, inParallel(ctx, min(d.engine.cores(), len(decls)), func(ctx context.Context) error {
		for i := int(next.Add(1)) - 1; i < len(decls) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			inputs[i], _ = features.Extract(p, decls[i])
		}
		return ctx.Err()
	})
}

// read calls found with the model's sentences for each text that is not nil, from several goroutines at once.
func (d *Drafter) read(ctx context.Context, vocabulary *tokens.Vocabulary, texts [][]string, found func(i int, sentences []beam.Hypothesis)) error {
	var places []int
	var queries []beam.Query
	for i, words := range texts {
		if words != nil {
			places, queries = append(places, i), append(queries, beam.Query{Source: vocabulary.Source(words)})
		}
	}
	return d.engine.decode(ctx, queries, func(j int, sentences []beam.Hypothesis) { found(places[j], sentences) })
}
