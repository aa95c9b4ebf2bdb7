package inference

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"runtime"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"solnotice/inference/beam"
	"solnotice/inference/onnx"
	"solnotice/inference/tokens"
	"solnotice/models"
)

// BeamWidth is how many sentences the search follows at once.
const BeamWidth = 4

const cachedInputs = 4096

var errClosed = errors.New("the drafter is closed")

// engine loads the model on first need, and remembers its sentences by the content that it read.
type engine struct {
	model      *models.Model
	vocabulary func() (*tokens.Vocabulary, error)
	cache      *lru.Cache[string, []beam.Hypothesis]
	lanes      chan struct{} // one for each core that all callers together may use
	batchRoom  int           // on a CPU

	inUse   sync.RWMutex // read-locked by each batch, so that the network is not freed under it
	closed  bool
	device  string // as it was asked for
	onGPU   sync.Mutex
	loading sync.Mutex
	network *onnx.Network
	// gpuFailed keeps the model on the CPU until another device is asked for.
	gpuFailed  bool
	noFallback bool // for a timing, which must not credit a GPU with the CPU's work
}

func newEngine(model *models.Model, device string, spareCore bool) (*engine, error) {
	cache, err := lru.New[string, []beam.Hypothesis](cachedInputs)
	vocabulary := sync.OnceValues(func() (*tokens.Vocabulary, error) {
		vocabulary, err := tokens.ReadVocabulary(model.Vocabulary)
		if err != nil {
			_, damage := model.Verify() // which names the cure
			err = cmp.Or(damage, err)
		}
		return vocabulary, err
	})
	cores, room := min(runtime.GOMAXPROCS(0), mostCores), cpuBatchRoom
	if spareCore {
		cores, room = max(1, min(runtime.GOMAXPROCS(0)-1, mostCoresBesideAnEditor)), editorBatchRoom
	}
	return &engine{model: model, device: device, vocabulary: vocabulary, cache: cache, lanes: make(chan struct{}, cores), batchRoom: room}, err
}

// Each core at work holds a batch in memory.
const (
	mostCores               = 16
	mostCoresBesideAnEditor = 2
)

func (e *engine) cores() int { return cap(e.lanes) }

// use runs work on the loaded network, and again on the CPU if it fails on a GPU.
// inputs is the size of the whole job, by which Auto chooses a device.
func (e *engine) use(ctx context.Context, inputs int, work func(*onnx.Network) error) error {
	select {
	case e.lanes <- struct{}{}:
		defer func() { <-e.lanes }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		network, err := e.useOnce(inputs, work)
		if err == nil || network == nil || network.Device == onnx.CPU || e.noFallback || ctx.Err() != nil {
			return err
		}
		e.inUse.Lock()
		if e.network == network {
			e.unload()
			e.giveUp(network.Device, err)
		}
		e.inUse.Unlock()
	}
}

func (e *engine) useOnce(inputs int, work func(*onnx.Network) error) (*onnx.Network, error) {
	e.inUse.RLock()
	defer e.inUse.RUnlock()
	network, err := e.load(inputs)
	if err != nil {
		return nil, err
	}
	if network.Device != onnx.CPU {
		e.onGPU.Lock()
		defer e.onGPU.Unlock()
	}
	return network, work(network)
}

// load tries again after a failure, since the user may have applied the cure.
func (e *engine) load(inputs int) (network *onnx.Network, err error) {
	e.loading.Lock()
	defer e.loading.Unlock()
	if e.closed {
		return nil, errClosed
	}
	if e.network != nil {
		return e.network, nil
	}
	device := e.device
	if e.gpuFailed {
		device = onnx.CPU
	} else if device == Auto {
		device = fastest(savedTimings(e.model), inputs)
	}
	e.network, err = onnx.Load(e.model, onnx.Options{Device: device, Cores: e.cores()})
	if err == nil || device == onnx.CPU || e.noFallback || device == e.device && errors.Is(err, onnx.ErrUnavailable) {
		return e.network, err
	}
	problem := err
	if e.network, err = onnx.Load(e.model, onnx.Options{Device: onnx.CPU, Cores: e.cores()}); err == nil {
		e.giveUp(device, problem)
	}
	return e.network, err
}

func (e *engine) giveUp(device string, problem error) {
	e.gpuFailed = true
	log.Printf("device %s failed, so the CPU takes over: %s", device, oneLine(problem))
}

func oneLine(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }

// unload needs inUse to be write-locked.
func (e *engine) unload() {
	if e.network != nil {
		e.network.Close()
	}
	e.network = nil
}

func (e *engine) close() {
	e.inUse.Lock()
	defer e.inUse.Unlock()
	e.unload()
	e.closed = true
}

// decode calls found with the sentences for each query, from several goroutines at once. Equal queries are searched once.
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
	return e.search(ctx, distinct, func(j int, sentences []beam.Hypothesis) {
		key := fmt.Sprint(distinct[j])
		e.cache.Add(key, sentences)
		for _, i := range waiting[key] {
			found(i, sentences)
		}
	})
}

// search is decode with no memory.
func (e *engine) search(ctx context.Context, queries []beam.Query, found func(i int, sentences []beam.Hypothesis)) error {
	sources := make([][]int, len(queries))
	for i, query := range queries {
		sources[i] = query.Source
	}
	return inBatches(ctx, e, sources, func(ctx context.Context, network *onnx.Network, _ [][]int, places []int) ([][]beam.Hypothesis, error) {
		batch := make([]beam.Query, len(places))
		for j, i := range places {
			batch[j] = queries[i]
		}
		return network.Search(ctx, batch, BeamWidth)
	}, found)
}
