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

// The most tokens in a batch, padding included. A CPU's batch should stay in its caches, and a GPU's should fill it.
const (
	cpuBatchTokens = 512
	gpuBatchTokens = 512 * 64
)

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

func (q *queue) take(tokens int) (batch []int, sources [][]int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.waiting) > 0 && (batch == nil || (len(batch)+1)*len(sources[0]) <= tokens) {
		batch, sources, q.waiting = append(batch, q.waiting[0]), append(sources, q.sources[q.waiting[0]]), q.waiting[1:]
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
				tokens := gpuBatchTokens
				if network.Device == onnx.CPU {
					tokens = cpuBatchTokens
				}
				var batch [][]int
				if places, batch = q.take(tokens); len(batch) == 0 {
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
