package inference

import (
	"context"
	"sync"
	"sync/atomic"

	"solnotice/analysis/workspace"
	"solnotice/inference/retrieval"
)

// library keeps the index of documented functions up to date. Readers see the last finished index, and never wait.
type library struct {
	index    atomic.Pointer[retrieval.Index]
	building sync.Mutex
}

func newLibrary(embed retrieval.Embedder) *library {
	l := &library{}
	l.index.Store(retrieval.NewIndex(embed))
	return l
}

// IndexEntries replaces the functions that retrieval and the LLM's examples draw on. progress may be nil.
func (d *Drafter) IndexEntries(ctx context.Context, entries []retrieval.Entry, progress func(done, total int)) error {
	l := d.library
	l.building.Lock()
	defer l.building.Unlock()
	index, err := l.index.Load().With(ctx, entries, progress)
	if err == nil {
		l.index.Store(index)
	}
	return err
}

// Index is IndexEntries for the documented functions at and below absolute paths, and in what those import.
func (d *Drafter) Index(ctx context.Context, snapshot *workspace.Snapshot, paths []string, progress func(done, total int)) error {
	entries, err := retrieval.Gather(ctx, snapshot, paths, authorSentence)
	if err != nil {
		return err
	}
	return d.IndexEntries(ctx, entries, progress)
}
