package retrieval

import (
	"context"
	"hash/crc32"
	"math"
	"slices"
)

const hashedWidth = 1024

// TFIDF returns an embedder that weighs each word by its rarity among the entries, and hashes it to a dimension.
func TFIDF(entries []Entry) Embedder {
	holders := map[string]int{}
	for _, entry := range entries {
		for _, word := range slices.Compact(slices.Sorted(slices.Values(entry.words()))) {
			holders[word]++
		}
	}
	return func(_ context.Context, functions [][]string) ([][]float32, error) {
		vectors := make([][]float32, len(functions))
		for i, words := range functions {
			vector, seen := make([]float32, hashedWidth), map[string]int{}
			for _, word := range words {
				seen[word]++
				// The sum of 1/n grows as the logarithm of the count.
				weight := math.Log(float64(1+len(entries))/float64(1+holders[word])) / float64(seen[word])
				hash := crc32.ChecksumIEEE([]byte(word))
				vector[hash%hashedWidth] += float32(weight) * (1 - 2*float32(hash>>31))
			}
			vectors[i] = unit(vector)
		}
		return vectors, nil
	}
}
