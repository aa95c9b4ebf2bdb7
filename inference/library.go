package inference

import (
	"context"
	"log"
	"runtime/debug"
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

// IndexNow is IndexEntries for the documented functions at and below absolute paths, and in what those import.
func (d *Drafter) IndexNow(ctx context.Context, snapshot *workspace.Snapshot, paths []string, progress func(done, total int)) error {
	entries, err := retrieval.Gather(ctx, snapshot, paths, authorSentence)
	if err != nil {
		return err
	}
	return d.IndexEntries(ctx, entries, progress)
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
				d.refresh(r)
			}
		}()
	}
	return l.next.done
}

// refresh keeps the last index if it fails. An error is one that the next draft meets too, and tells the user.
func (d *Drafter) refresh(r *refresh) {
	defer close(r.done)
	defer func() {
		if fault := recover(); fault != nil { // no caller is there to catch it, and it would end a language server
			log.Printf("indexing failed: %v\n%s", fault, debug.Stack())
		}
	}()
	_ = d.IndexNow(d.library.background, r.snapshot, r.paths, nil)
}

func (l *library) take() *refresh {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.next
	l.next, l.running = nil, r != nil
	return r
}
