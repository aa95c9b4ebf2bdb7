package inference

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"solnotice/inference/onnx"
)

// The most room that a batch takes, in tokens. Each step reads all the decoder's weights, so a large batch shares that cost,
// until it outgrows a CPU's caches.
const (
	editorBatchRoom = 768 // keeps a language server small
	cpuBatchRoom    = 1408
	gpuBatchRoom    = 512 * (64 + sentenceRoom)
	sentenceRoom    = 32 // what the beams of one source take, beside its own tokens
)

// smallestShare is the fewest sources that are worth a core of their own.
const smallestShare = 4

// queue hands out batches of sources of like length, the longest first, so that the cores finish together.
type queue struct {
	sources [][]int
	mu      sync.Mutex
	waiting []int
}

func newQueue(sources [][]int) *queue {
	q, all := &queue{sources: sources}, make([]int, len(sources))
	for i := range all {
		all[i] = i
	}
	q.add(all)
	return q
}

func (q *queue) add(batch []int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.Concat(batch, q.waiting)
	slices.SortStableFunc(q.waiting, func(i, j int) int { return len(q.sources[j]) - len(q.sources[i]) })
}

// take gives no core more than its share of what is left, so that the last batches are small and none is long waited for.
func (q *queue) take(room, cores int) (batch []int, sources [][]int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		return nil, nil
	}
	fit, share := max(1, room/(len(q.sources[q.waiting[0]])+sentenceRoom)), max(smallestShare, (len(q.waiting)+cores-1)/cores)
	count := min(fit, share, len(q.waiting))
	batch, q.waiting = q.waiting[:count:count], q.waiting[count:]
	for _, i := range batch {
		sources = append(sources, q.sources[i])
	}
	return batch, sources
}

func (q *queue) empty() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.waiting) == 0
}

// inBatches runs all sources through the network, on the engine's cores. run gets a batch and its places among the sources.
// found hears each result, from several goroutines at once.
func inBatches[R any](ctx context.Context, e *engine, sources [][]int,
	run func(ctx context.Context, network *onnx.Network, batch [][]int, places []int) ([]R, error), found func(i int, result R),
) error {
	q := newQueue(sources)
	return inParallel(ctx, min(e.cores(), len(sources)), func(ctx context.Context) error {
		for !q.empty() {
			var places []int
			var results []R
			err := e.use(ctx, len(sources), func(network *onnx.Network) (err error) {
				room, cores := gpuBatchRoom, 1
				if network.Device == onnx.CPU {
					room, cores = e.batchRoom, e.cores()
				}
				var batch [][]int
				if places, batch = q.take(room, cores); len(batch) == 0 {
					return nil
				}
				if results, err = run(ctx, network, batch, places); err != nil {
					q.add(places) // for the CPU, if a GPU has failed
				}
				return err
			})
			if err != nil {
				return err
			}
			for j, i := range places {
				found(i, results[j])
			}
		}
		return nil
	})
}

// inParallel runs work several times at once, and stops at the first error. A panic comes back to the caller,
// where a language server can survive it.
func inParallel(ctx context.Context, times int, work func(context.Context) error) error {
	if times == 1 {
		return work(ctx)
	}
	group, ctx := errgroup.WithContext(ctx)
	for range times {
		group.Go(func() (err error) {
			defer func() {
				if fault := recover(); fault != nil {
					err = panicked(fmt.Sprintf("%v\n%s", fault, debug.Stack()))
				}
			}()
			return work(ctx)
		})
	}
	err := group.Wait()
	if fault, ok := errors.AsType[panicked](err); ok {
		panic(fault)
	}
	return err
}

type panicked string

func (p panicked) Error() string { return string(p) }
