package inference

import (
	"context"
	"slices"

	"solnotice/inference/onnx"
)

// Embed is a retrieval.Embedder that uses the model's encoder.
func (d *Drafter) Embed(ctx context.Context, functions [][]string) ([][]float32, error) {
	vocabulary, err := d.engine.vocabulary()
	if err != nil {
		return nil, err
	}
	sources, order := make([][]int, len(functions)), make([]int, len(functions))
	for i, words := range functions {
		sources[i], order[i] = vocabulary.Source(words), i
	}
	slices.SortStableFunc(order, func(i, j int) int { return len(sources[i]) - len(sources[j]) })
	vectors := make([][]float32, len(functions))
	for batch := range slices.Chunk(order, batchSize) {
		var alike [][]int
		for _, i := range batch {
			alike = append(alike, sources[i])
		}
		err := d.engine.use(func(network *onnx.Network) error {
			embedded, err := network.Embed(ctx, alike)
			for j, vector := range embedded {
				vectors[batch[j]] = vector
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return vectors, nil
}
