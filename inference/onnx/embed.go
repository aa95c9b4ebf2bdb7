package onnx

import "context"

// Embed returns one vector for each source: the mean of the encoder's pointer keys over its tokens.
func (n *Network) Embed(ctx context.Context, sources [][]int) ([][]float32, error) {
	input := padded(sources)
	length, width := input.shape[1], n.Manifest.Config.Width/2
	keys := hosted[float32]{"next_pointer_keys", make([]float32, len(input.data)*width), []int{len(sources), length, width}}
	if err := n.encoder.run(ctx, nil, []hosted[int32]{input}, keys); err != nil {
		return nil, err
	}
	vectors := make([][]float32, len(sources))
	for i, source := range sources {
		vectors[i] = MeanRow(keys.data[i*length*width:][:len(source)*width], width)
	}
	return vectors, nil
}

// MeanRow averages the rows of a matrix.
func MeanRow(matrix []float32, width int) []float32 {
	mean, share := make([]float32, width), float32(width)/float32(len(matrix))
	for i, value := range matrix {
		mean[i%width] += value * share
	}
	return mean
}
