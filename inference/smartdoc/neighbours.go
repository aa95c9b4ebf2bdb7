package smartdoc

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"solnotice/inference/metrics"
	"solnotice/inference/tokens"
)

// Neighbour is a training notice, and the cosine of its function's TF-IDF vector with the query's.
type Neighbour struct {
	Notice     []string
	Similarity float64
}

type posting struct {
	pair   int
	weight float64
}

// Index is the exact TF-IDF search that the paper's score is compared with.
type Index struct {
	pairs     []Pair
	frequency map[string]float64
	postings  map[string][]posting
}

// terms counts a function's tokens, their pairs, and the words of its identifiers.
func terms(code []string) map[string]float64 {
	counts := map[string]float64{}
	for i, token := range code {
		counts[token]++
		if i > 0 {
			counts[code[i-1]+" "+token]++
		}
		if words := tokens.Lower(token); len(words) > 1 {
			for _, word := range words {
				counts[word]++
			}
		}
	}
	return counts
}

// NewIndex indexes training pairs.
func NewIndex(pairs []Pair) *Index {
	x := &Index{pairs, map[string]float64{}, map[string][]posting{}}
	for _, pair := range pairs {
		for term := range terms(pair.Code) {
			x.frequency[term]++
		}
	}
	for i, pair := range pairs {
		for term, weight := range x.vector(pair.Code) {
			x.postings[term] = append(x.postings[term], posting{i, weight})
		}
	}
	return x
}

func (x *Index) vector(code []string) map[string]float64 {
	vector, squares := terms(code), 0.0
	for _, term := range slices.Sorted(maps.Keys(vector)) {
		vector[term] = (1 + math.Log(vector[term])) * (1 + math.Log(float64(len(x.pairs)+1)/(x.frequency[term]+1)))
		squares += vector[term] * vector[term]
	}
	for term := range vector {
		vector[term] /= math.Sqrt(squares)
	}
	return vector
}

// Nearest returns the ten nearest neighbours, nearest first.
func (x *Index) Nearest(code []string) []Neighbour {
	all := make([]Neighbour, len(x.pairs))
	for i, pair := range x.pairs {
		all[i].Notice = pair.Notice
	}
	vector := x.vector(code)
	for _, term := range slices.Sorted(maps.Keys(vector)) {
		for _, p := range x.postings[term] {
			all[p.pair].Similarity += vector[term] * p.weight
		}
	}
	slices.SortStableFunc(all, func(a, b Neighbour) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return slices.Clone(all[:min(len(all), 10)])
}

// Vote joins the model and retrieval: each sentence supports those like it, by its similarity raised to Sharpness.
type Vote struct {
	Sharpness float64
	Model     float64 // the similarity that the model's sentence counts as
}

// Choose returns the sentence with the most support.
func (v Vote) Choose(neighbours []Neighbour, model []string) []string {
	voters := append(slices.Clip(neighbours), Neighbour{model, v.Model})
	support := func(candidate Neighbour) (sum float64) {
		for _, voter := range voters {
			sum += math.Pow(voter.Similarity, v.Sharpness) * metrics.RougeL(candidate.Notice, voter.Notice)
		}
		return sum
	}
	return slices.MaxFunc(voters, func(a, b Neighbour) int { return cmp.Compare(support(a), support(b)) }).Notice
}
