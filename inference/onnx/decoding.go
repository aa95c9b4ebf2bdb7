package onnx

import (
	"context"
	"errors"
	"math"
	"slices"

	"solnotice/inference/beam"
)

// Decoding is one batch under way. Its encoded sources and its key/value cache stay on the device:
// only tokens go there, and only their successors' chances come back.
type Decoding struct {
	network *Network
	state   state
	length  int // of the padded sources
	entries int // in the cache, for each source
	// paths lists, for each source and beam, the cache's entries that hold the beam's tokens.
	paths            [][][]int
	generate, copied []float32
}

func padded(sources [][]int) hosted[int32] {
	length := 0
	for _, source := range sources {
		length = max(length, len(source))
	}
	data := make([]int32, len(sources)*length)
	for i, source := range sources {
		copy(data[i*length:], narrow(source))
	}
	return hosted[int32]{"source", data, []int{len(sources), length}}
}

func narrow(values []int) []int32 {
	data := make([]int32, len(values))
	for i, value := range values {
		data[i] = int32(value)
	}
	return data
}

// Encode reads a batch of sources. Close the result.
func (n *Network) Encode(ctx context.Context, sources [][]int) (*Decoding, error) {
	source := padded(sources)
	// The encoder starts the cache with one entry, which is on no path.
	d := &Decoding{network: n, state: state{}, length: source.shape[1], entries: 1, paths: slices.Repeat([][][]int{{nil}}, len(sources))}
	if err := n.encoder.run(ctx, d.state, []hosted[int32]{source}); err != nil {
		return nil, err
	}
	return d, nil
}

// Step implements beam.Decoder.
func (d *Decoding) Step(ctx context.Context, tokens, parents []int) (generate, copied []float32, err error) {
	batch, beams, generated := len(d.paths), len(tokens)/len(d.paths), d.network.Manifest.Config.Generated
	ages := d.extend(parents, beams)
	d.generate = slices.Grow(d.generate[:0], len(tokens)*generated)[:len(tokens)*generated]
	d.copied = slices.Grow(d.copied[:0], len(tokens)*d.length)[:len(tokens)*d.length]
	err = d.network.decoder.run(ctx, d.state,
		[]hosted[int32]{{"tokens", narrow(tokens), []int{batch, beams}}, {"ages", ages, []int{batch, beams, d.entries}}},
		hosted[float32]{"generate", d.generate, []int{batch, beams, generated}},
		hosted[float32]{"copy", d.copied, []int{batch, beams, d.length}})
	if err == nil && slices.ContainsFunc(d.copied, func(chance float32) bool { return math.IsNaN(float64(chance)) }) {
		err = errors.New("the decoder's results are not numbers")
	}
	return d.generate, d.copied, err
}

// extend gives each beam a new entry, and returns how many tokens ago each beam wrote each entry, or -1 if another did.
func (d *Decoding) extend(parents []int, beams int) []int32 {
	first := d.entries
	d.entries += beams
	ages := slices.Repeat([]int32{-1}, len(parents)*d.entries)
	for i, before := range d.paths {
		d.paths[i] = make([][]int, beams)
		for j := range beams {
			row := i*beams + j
			path := append(slices.Clip(before[parents[row]]), first+j)
			for at, entry := range path {
				ages[row*d.entries+entry] = int32(len(path) - 1 - at)
			}
			d.paths[i][j] = path
		}
	}
	return ages
}

// Keep implements beam.Decoder.
func (d *Decoding) Keep(ctx context.Context, sources []int) error {
	paths := make([][][]int, len(sources))
	for i, source := range sources {
		paths[i] = d.paths[source]
	}
	d.paths = paths
	return d.network.keeper.run(ctx, d.state, []hosted[int32]{{"kept", narrow(sources), []int{len(sources)}}})
}

// Close frees the state.
func (d *Decoding) Close() { d.state.release() }

// Search returns finished sentences for each query of one batch, likeliest first.
func (n *Network) Search(ctx context.Context, queries []beam.Query, width int) ([][]beam.Hypothesis, error) {
	sources := make([][]int, len(queries))
	for i, query := range queries {
		sources[i] = query.Source
	}
	decoding, err := n.Encode(ctx, sources)
	if err != nil {
		return nil, err
	}
	defer decoding.Close()
	return beam.Search(ctx, decoding, queries, width)
}
