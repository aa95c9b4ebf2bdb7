// Package retrieval finds the documented functions that are closest to a given one, in SCCLLM's two stages,
// and adapts their notices.
package retrieval

import (
	"cmp"
	"context"
	"slices"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/inference/features"
)

// Candidates is how many functions the first stage hands to the second.
const Candidates = 10

// Function is a function and the program that it is part of.
type Function struct {
	Program *program.Program
	Decl    *syntax.Decl
}

func (f Function) words() []string {
	input, _ := features.Extract(f.Program, f.Decl)
	return input.Words
}

// is compares by name and not by pointer, since the index may be older than the file.
func (f Function) is(other Function) bool {
	a, b := f.Decl, other.Decl
	return a.File.Path == b.File.Path && a.Name == b.Name && contractName(a) == contractName(b) && f.Program.Signature(a) == other.Program.Signature(b)
}

func contractName(decl *syntax.Decl) string {
	if decl.Parent == nil {
		return ""
	}
	return decl.Parent.Name
}

// Entry is a documented function.
type Entry struct {
	Function
	Summary string       // one sentence
	Origin  *syntax.Decl // where it was written: the function, or a base whose parameter names it uses
}

// Index is a searchable set of entries. It never changes, so it is safe for concurrent use.
type Index struct {
	embedder  *embedder
	entries   []Entry
	points    []*point // one for each entry
	byWords   map[key]*point
	whitening *whitening
	unfitted  int // the points that were added since the whitening was fitted
}

type point struct{ raw, white []float32 }

// NewIndex returns an empty index.
func NewIndex(embed Embedder) *Index { return &Index{embedder: newEmbedder(embed)} }

// With returns an index of the given entries alone. It embeds only those whose code x has not seen.
// progress, if not nil, hears how many of those are done. If ctx ends, the next call goes on from there.
func (x *Index) With(ctx context.Context, entries []Entry, progress func(done, total int)) (*Index, error) {
	next := &Index{embedder: x.embedder, entries: entries, byWords: map[key]*point{}, whitening: x.whitening}
	var distinct, added []*point
	var unseen [][]string
	for _, entry := range entries {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		words := entry.words()
		key := keyOf(words)
		if next.byWords[key] == nil {
			p := &point{}
			if old := x.byWords[key]; old != nil {
				*p = *old
			} else {
				added, unseen = append(added, p), append(unseen, words)
			}
			next.byWords[key], distinct = p, append(distinct, p)
		}
		next.points = append(next.points, next.byWords[key])
	}
	vectors, err := x.embedder.all(ctx, unseen, progress)
	if err != nil {
		return nil, err
	}
	for i, p := range added {
		p.raw = vectors[i]
	}
	// An edit moves the statistics too little to pay for a new fit.
	if next.unfitted = x.unfitted + len(added); next.unfitted > len(distinct)/5 && len(distinct) > 0 {
		next.whitening, next.unfitted, added = fit(distinct), 0, distinct
	}
	for _, p := range added {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.white = next.whitening.apply(p.raw)
	}
	x.embedder.forgetUnfinished()
	return next, nil
}

// Unwhitened returns an index that compares the embeddings as they are, to measure what whitening is worth.
func (x *Index) Unwhitened() *Index {
	plain := &Index{embedder: x.embedder, entries: x.entries}
	for _, p := range x.points {
		plain.points = append(plain.points, &point{p.raw, plain.whitening.apply(p.raw)})
	}
	return plain
}

// Match is an entry and its likeness to the function that was asked about. The higher, the closer; 1 is the most.
type Match struct {
	Entry
	Score float64
}

// Search returns the closest entries, best first, by both stages. The function itself is never among them.
func (x *Index) Search(ctx context.Context, target Function) ([]Match, error) {
	matches, err := x.Nearest(ctx, target)
	return Rerank(target, matches), err
}

// Nearest is the first stage: the entries with the nearest whitened embeddings.
func (x *Index) Nearest(ctx context.Context, target Function) ([]Match, error) {
	if len(x.entries) == 0 {
		return nil, nil
	}
	raw, err := x.embedder.one(ctx, target.words())
	if err != nil {
		return nil, err
	}
	query := x.whitening.apply(raw)
	var best []Match
	for i, p := range x.points {
		score := float64(dot(query, p.white))
		if len(best) == Candidates && score <= best[Candidates-1].Score || x.entries[i].is(target) {
			continue
		}
		best = append(best, Match{x.entries[i], score})
		bestFirst(best)
		best = best[:min(len(best), Candidates)]
	}
	return best, nil
}

func bestFirst(matches []Match) {
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
}
