package onnx

import (
	"context"

	ort "github.com/yalue/onnxruntime_go"
)

// Embed returns one vector for each source: the mean of the encoder's pointer keys over its tokens.
func (n *Network) Embed(ctx context.Context, sources [][]int) ([][]float32, error) {
	decoding, err := n.Encode(ctx, sources)
	if err != nil {
		return nil, err
	}
	defer decoding.Close()
	keys := decoding.memory[1].(*ort.Tensor[float32])
	data, shape := keys.GetData(), keys.GetShape()
	length, width := int(shape[1]), int(shape[2])
	vectors := make([][]float32, len(sources))
	for i, source := range sources {
		vectors[i] = MeanRow(data[i*length*width:][:len(source)*width], width)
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
