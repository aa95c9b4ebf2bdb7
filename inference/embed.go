package inference

import (
	"context"

	"solnotice/inference/onnx"
)

// Embed is a retrieval.Embedder that uses the model's encoder.
func (d *Drafter) Embed(ctx context.Context, functions [][]string) ([][]float32, error) {
	vocabulary, err := d.engine.vocabulary()
	if err != nil {
		return nil, err
	}
	sources, vectors := make([][]int, len(functions)), make([][]float32, len(functions))
	for i, words := range functions {
		sources[i] = vocabulary.Source(words)
	}
	err = inBatches(ctx, d.engine, sources, func(ctx context.Context, network *onnx.Network, batch [][]int, _ []int) ([][]float32, error) {
		return network.Embed(ctx, batch)
	}, func(i int, vector []float32) { vectors[i] = vector })
	if err != nil {
		return nil, err
	}
	return vectors, nil
}
