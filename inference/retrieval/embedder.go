package retrieval

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	// chunkWords bounds what is embedded at once, and so the work that an interruption wastes.
	chunkWords = 2048
	// keptQueries covers the undocumented functions of the files that an editor has open.
	keptQueries = 1024
)

// Embedder turns the words of each function into a vector. All have one length.
type Embedder func(ctx context.Context, functions [][]string) ([][]float32, error)

// key names the words of a function.
type key [sha256.Size]byte

func keyOf(words []string) key { return sha256.Sum256([]byte(strings.Join(words, " "))) }

// embedder remembers the vectors that no index holds. An index shares it with those that are made from it.
type embedder struct {
	embed      Embedder
	queries    *lru.Cache[key, []float32]
	unfinished sync.Map // from key to vector, since the last index that was finished
}

func newEmbedder(embed Embedder) *embedder {
	queries, _ := lru.New[key, []float32](keptQueries) // fails only for a size below 1
	return &embedder{embed: embed, queries: queries}
}

func (e *embedder) one(ctx context.Context, words []string) ([]float32, error) {
	if vector, ok := e.queries.Get(keyOf(words)); ok {
		return vector, nil
	}
	vectors, err := e.embed(ctx, [][]string{words})
	if err != nil {
		return nil, err
	}
	e.queries.Add(keyOf(words), vectors[0])
	return vectors[0], nil
}

// all embeds functions of like length together, which spares padding.
func (e *embedder) all(ctx context.Context, functions [][]string, progress func(done, total int)) ([][]float32, error) {
	vectors := make([][]float32, len(functions))
	var left []int
	for i, words := range functions {
		if vector, ok := e.unfinished.Load(keyOf(words)); ok {
			vectors[i] = vector.([]float32)
		} else {
			left = append(left, i)
		}
	}
	slices.SortStableFunc(left, func(i, j int) int { return len(functions[i]) - len(functions[j]) })
	for len(left) > 0 {
		if progress != nil {
			progress(len(functions)-len(left), len(functions))
		}
		chunk := [][]string{functions[left[0]]}
		for n := 1; n < len(left) && (n+1)*len(functions[left[n]]) <= chunkWords; n++ {
			chunk = append(chunk, functions[left[n]])
		}
		embedded, err := e.embed(ctx, chunk)
		if err != nil {
			return nil, err
		}
		for n, vector := range embedded {
			vectors[left[n]] = vector
			e.unfinished.Store(keyOf(chunk[n]), vector)
		}
		left = left[len(chunk):]
	}
	return vectors, nil
}

func (e *embedder) forgetUnfinished() { e.unfinished.Clear() }
