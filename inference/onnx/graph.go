package onnx

import (
	"context"
	"errors"
	"runtime"

	ort "github.com/yalue/onnxruntime_go"
)

// state is the tensors that pass from run to run without leaving the device, by name.
type state map[string]resident

func (s state) release() {
	for name, value := range s {
		release(value)
		delete(s, name)
	}
}

// hosted is a tensor in Go's memory: an input, or the room for an output.
type hosted[T ort.TensorData] struct {
	name  string
	data  []T
	shape []int
}

// bind returns a function to call after the run.
func (h hosted[T]) bind(to func(string, ort.Value) error) (free func(), err error) {
	shape := make(ort.Shape, len(h.shape))
	for i, size := range h.shape {
		shape[i] = int64(size)
	}
	tensor, err := ort.NewTensor(shape, h.data)
	if err != nil {
		return func() {}, err
	}
	return func() { _ = tensor.Destroy() }, to(h.name, tensor)
}

// graph is one loaded ONNX graph. It reads all of a state, and its first outputs are "next_" and a name in that state.
type graph struct {
	session *ort.DynamicAdvancedSession
	writes  []string
	places  []place
}

func loadGraph(onnx, weights []byte, writes []string, otherOutputs int, options *ort.SessionOptions) (*graph, error) {
	if err := shareWeights(options, weights); err != nil {
		return nil, err
	}
	session, err := ort.NewDynamicAdvancedSessionWithONNXData(onnx, nil, nil, options)
	if runtime.KeepAlive(weights); err != nil {
		return nil, err
	}
	places, err := outputPlaces(session, len(writes)+otherOutputs)
	if err != nil {
		return nil, errors.Join(err, session.Destroy())
	}
	return &graph{session, writes, places}, nil
}

// run fills the outputs, and updates the state unless it is nil. It stops between two nodes when ctx ends.
func (g *graph) run(ctx context.Context, s state, inputs []hosted[int32], outputs ...hosted[float32]) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	binding, err := g.session.CreateIoBinding()
	if err != nil {
		return err
	}
	defer func() { _ = binding.Destroy() }()
	writes := g.writes
	if s == nil {
		writes = nil
	}
	var problems []error
	for name, value := range s {
		problems = append(problems, bindResidentInput(binding, name, value))
	}
	for i, name := range writes {
		problems = append(problems, bindResidentOutput(binding, "next_"+name, g.places[i]))
	}
	for _, input := range inputs {
		free, err := input.bind(binding.BindInput)
		defer free()
		problems = append(problems, err)
	}
	for _, output := range outputs {
		free, err := output.bind(binding.BindOutput)
		defer free()
		problems = append(problems, err)
	}
	for _, err := range problems {
		if err != nil {
			return err
		}
	}
	written, err := g.runUntilDone(ctx, binding, len(writes))
	if err != nil {
		release(written...)
		return err
	}
	for i, name := range writes {
		release(s[name])
		s[name] = written[i]
	}
	return nil
}

func (g *graph) runUntilDone(ctx context.Context, binding *ort.IoBinding, count int) ([]resident, error) {
	options, err := ort.NewRunOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }()
	terminated := make(chan error, 1)
	stop := context.AfterFunc(ctx, func() { terminated <- options.Terminate() })
	written, err := runBound(g.session, options, binding, count)
	if !stop() {
		<-terminated
		err = ctx.Err()
	}
	return written, err
}
