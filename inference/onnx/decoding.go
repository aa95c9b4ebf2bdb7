package onnx

import (
	"context"
	"errors"
	"slices"

	ort "github.com/yalue/onnxruntime_go"
)

// Decoding is the state of one batch: its encoded sources and the decoder's key/value cache.
type Decoding struct {
	network              *Network
	batch                int
	memory, past, chance []ort.Value
}

func destroy(values []ort.Value) {
	for _, value := range values {
		if value != nil {
			_ = value.Destroy() // it cannot fail on a live value
		}
	}
}

func integers(values []int, shape ...int64) (ort.Value, error) {
	data := make([]int64, len(values))
	for i, value := range values {
		data[i] = int64(value)
	}
	tensor, err := ort.NewTensor(shape, data)
	if err != nil {
		return nil, err
	}
	return tensor, nil
}

// run stops the graph between two of its nodes when ctx ends.
func run(ctx context.Context, session *ort.DynamicAdvancedSession, inputs []ort.Value, count int) ([]ort.Value, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	options, err := ort.NewRunOptions()
	if err != nil {
		return nil, err
	}
	terminated := make(chan error, 1)
	stop := context.AfterFunc(ctx, func() { terminated <- options.Terminate() })
	outputs := make([]ort.Value, count)
	err = session.RunWithOptions(inputs, outputs, options)
	if !stop() {
		<-terminated
		err = ctx.Err()
	}
	if err = errors.Join(err, options.Destroy()); err != nil {
		destroy(outputs)
		return nil, err
	}
	return outputs, nil
}

// Encode reads a batch of sources. Close the result.
func (n *Network) Encode(ctx context.Context, sources [][]int) (*Decoding, error) {
	length := 0
	for _, source := range sources {
		length = max(length, len(source))
	}
	padded := make([]int, len(sources)*length)
	for i, source := range sources {
		copy(padded[i*length:], source)
	}
	input, err := integers(padded, int64(len(sources)), int64(length))
	if err != nil {
		return nil, err
	}
	defer destroy([]ort.Value{input})

	config := n.Manifest.Config
	d := &Decoding{network: n, batch: len(sources)}
	if d.memory, err = run(ctx, n.encoder, []ort.Value{input}, 4+2*config.DecoderLayers); err != nil {
		return nil, err
	}
	heads, width := int64(config.Heads), int64(config.HeadWidth)
	for _, shape := range slices.Repeat([]ort.Shape{{1, heads, width, 1}, {1, heads, 1, width}}, config.DecoderLayers) {
		placeholder, err := ort.NewEmptyTensor[float32](shape)
		if err != nil {
			d.Close()
			return nil, err
		}
		d.past = append(d.past, placeholder)
	}
	return d, nil
}

// Step feeds each beam one token. Beams are in order of their source, the same number for each.
// parents names the beam of the last step that each continues, and is all zeros at first.
// For each beam it returns the chance to generate each token and to copy each source position, valid until the next call.
func (d *Decoding) Step(ctx context.Context, tokens, parents []int) (generate, copied []float32, err error) {
	fed, fedErr := integers(tokens, int64(d.batch), int64(len(tokens)/d.batch))
	rows, rowsErr := integers(parents, int64(len(parents)))
	defer destroy([]ort.Value{fed, rows})
	if err := errors.Join(fedErr, rowsErr); err != nil {
		return nil, nil, err
	}
	outputs, err := run(ctx, d.network.decoder, slices.Concat([]ort.Value{fed, rows}, d.past, d.memory), 2+len(d.past))
	if err != nil {
		return nil, nil, err
	}
	destroy(slices.Concat(d.chance, d.past))
	d.chance, d.past = outputs[:2], outputs[2:]
	return outputs[0].(*ort.Tensor[float32]).GetData(), outputs[1].(*ort.Tensor[float32]).GetData(), nil
}

// Close frees the state.
func (d *Decoding) Close() { destroy(slices.Concat(d.memory, d.past, d.chance)) }
