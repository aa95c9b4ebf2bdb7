package retrieval

import (
	"math"
	"slices"
)

const (
	// maxSample bounds the cost of a fit.
	maxSample = 4096
	// shrinkage is added to each variance, as a share of their mean. Like the paper's cut to the main components it
	// keeps noise from being scaled up, and it also works when there are fewer functions than dimensions.
	shrinkage = 0.5
)

// whitening maps vectors to a space in which their mean is zero and their covariance is near the identity.
type whitening struct {
	mean  []float32
	lower [][]float32 // the rows of the covariance's Cholesky factor
}

func fit(points []*point) *whitening {
	count, width := min(len(points), maxSample), len(points[0].raw)
	w := &whitening{mean: make([]float32, width)}
	columns := make([][]float32, width)
	var variance float32
	for j := range columns {
		column := make([]float32, count)
		for i := range column {
			column[i] = points[i*len(points)/count].raw[j]
			w.mean[j] += column[i] / float32(count)
		}
		for i := range column {
			column[i] -= w.mean[j]
		}
		columns[j], variance = column, variance+dot(column, column)/float32(width)
	}
	ridge := max(shrinkage*variance, 1e-9)
	for i := range width {
		row := make([]float32, i+1)
		for j, above := range w.lower {
			row[j] = (dot(columns[i], columns[j]) - dot(row[:j], above)) / above[j]
		}
		row[i] = root(max(dot(columns[i], columns[i])-dot(row[:i], row), 0) + ridge)
		w.lower = append(w.lower, row)
	}
	return w
}

// apply returns a whitened vector of length 1, so that the highest dot product is the least distance.
// A nil whitening only scales.
func (w *whitening) apply(raw []float32) []float32 {
	white := slices.Clone(raw)
	if w == nil {
		return unit(white)
	}
	for i, row := range w.lower {
		white[i] = (raw[i] - w.mean[i] - dot(white[:i], row)) / row[i]
	}
	return unit(white)
}

func unit(vector []float32) []float32 {
	if length := root(dot(vector, vector)); length > 0 {
		for i := range vector {
			vector[i] /= length
		}
	}
	return vector
}

func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// dot reads as much of b as a has. Its four sums do not wait for each other.
func dot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	b = b[:len(a)]
	i := 0
	for ; i+4 <= len(a); i += 4 {
		x, y := a[i:i+4:i+4], b[i:i+4:i+4]
		s0, s1, s2, s3 = s0+x[0]*y[0], s1+x[1]*y[1], s2+x[2]*y[2], s3+x[3]*y[3]
	}
	for ; i < len(a); i++ {
		s0 += a[i] * b[i]
	}
	return s0 + s1 + s2 + s3
}
