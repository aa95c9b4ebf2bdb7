package inference

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"solnotice/inference/beam"
	"solnotice/inference/onnx"
	"solnotice/inference/tokens"
	"solnotice/models"
)

const (
	beamWidth    = 4
	batchSize    = 16
	cachedInputs = 4096
)

var errClosed = errors.New("the drafter is closed")

// engine loads the model on first need, and remembers its sentences by the content that it read.
type engine struct {
	model      *models.Model
	options    onnx.Options
	vocabulary func() (*tokens.Vocabulary, error)
	cache      *lru.Cache[string, []beam.Hypothesis]

	inUse   sync.RWMutex // read-locked by each batch, so that close waits for it
	closed  bool
	loading sync.Mutex
	network *onnx.Network
}

func newEngine(model *models.Model, options onnx.Options) (*engine, error) {
	cache, err := lru.New[string, []beam.Hypothesis](cachedInputs)
	vocabulary := sync.OnceValues(func() (*tokens.Vocabulary, error) { return tokens.ReadVocabulary(model.Vocabulary) })
	return &engine{model: model, options: options, vocabulary: vocabulary, cache: cache}, err
}

// use runs work on the loaded network. A failed load is tried again next time, since the user may have applied the cure.
func (e *engine) use(work func(*onnx.Network) error) error {
	e.inUse.RLock()
	defer e.inUse.RUnlock()
	if e.closed {
		return errClosed
	}
	var err error
	e.loading.Lock()
	if e.network == nil {
		e.network, err = onnx.Load(e.model, e.options)
	}
	network := e.network
	e.loading.Unlock()
	if err != nil {
		return err
	}
	return work(network)
}

func (e *engine) close() {
	e.inUse.Lock()
	defer e.inUse.Unlock()
	if e.network != nil {
		e.network.Close()
	}
	e.closed, e.network = true, nil
}

// decode calls found with the sentences for each query, in no set order.
func (e *engine) decode(ctx context.Context, queries []beam.Query, found func(i int, sentences []beam.Hypothesis)) error {
	waiting := map[string][]int{}
	var distinct []beam.Query
	for i, query := range queries {
		key := fmt.Sprint(query)
		if sentences, ok := e.cache.Get(key); ok {
			found(i, sentences)
			continue
		}
		if waiting[key] == nil {
			distinct = append(distinct, query)
		}
		waiting[key] = append(waiting[key], i)
	}
	slices.SortStableFunc(distinct, func(a, b beam.Query) int { return len(a.Source) - len(b.Source) })
	for batch := range slices.Chunk(distinct, batchSize) {
		sources := make([][]int, len(batch))
		for j, query := range batch {
			sources[j] = query.Source
		}
		var results [][]beam.Hypothesis
		err := e.use(func(network *onnx.Network) error {
			decoding, err := network.Encode(ctx, sources)
			if err != nil {
				return err
			}
			defer decoding.Close()
			results, err = beam.Search(ctx, decoding, batch, beamWidth)
			return err
		})
		if err != nil {
			return err
		}
		for j, query := range batch {
			key := fmt.Sprint(query)
			e.cache.Add(key, results[j])
			for _, i := range waiting[key] {
				found(i, results[j])
			}
		}
	}
	return nil
}
