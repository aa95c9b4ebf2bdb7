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

	background context.Context
	stop       context.CancelFunc

	mu      sync.Mutex
	next    *refresh // the newest request that has not started
	running bool
}

type refresh struct {
	snapshot *workspace.Snapshot
	paths    []string
	done     chan struct{}
}

func newLibrary(embed retrieval.Embedder) *library {
	l := &library{}
	l.index.Store(retrieval.NewIndex(embed))
	l.background, l.stop = context.WithCancel(context.Background())
	return l
}

// IndexEntries replaces the functions that retrieval and the LLM's examples draw on.
func (d *Drafter) IndexEntries(ctx context.Context, entries []retrieval.Entry) error {
	l := d.library
	l.building.Lock()
	defer l.building.Unlock()
	index, err := l.index.Load().With(ctx, entries)
	if err == nil {
		l.index.Store(index)
	}
	return err
}

// IndexNow is IndexEntries for the documented functions of the projects at some paths, and of what they import.
func (d *Drafter) IndexNow(ctx context.Context, snapshot *workspace.Snapshot, paths []string) error {
	entries, err := retrieval.Gather(ctx, snapshot, paths, authorSentence)
	if err != nil {
		return err
	}
	return d.IndexEntries(ctx, entries)
}

// Index is IndexNow in the background. Of the calls that wait, only the last is carried out.
// The channel closes once the snapshot, or a later one, has been dealt with.
func (d *Drafter) Index(snapshot *workspace.Snapshot, paths []string) <-chan struct{} {
	l := d.library
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.next == nil {
		l.next = &refresh{done: make(chan struct{})}
	}
	l.next.snapshot, l.next.paths = snapshot, paths
	if !l.running {
		l.running = true
		go func() {
			for r := l.take(); r != nil; r = l.take() {
				_ = d.IndexNow(l.background, r.snapshot, r.paths) // it fails as the next draft will, which tells the user
				close(r.done)
			}
		}()
	}
	return l.next.done
}

func (l *library) take() *refresh {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.next
	l.next, l.running = nil, r != nil
	return r
}
