// Package beam searches for the likeliest sentences of a batch of sources.
package beam

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"solnotice/inference/tokens"
)

// Decoder gives the chances of the next token for each beam of a batch of sources.
type Decoder interface {
	// Step feeds each beam one token. Beams are in order of their source, the same number for each.
	// parents says which of its source's beams of the last step each continues, and is all zeros at first.
	// For each beam it returns the chance to generate each token and to copy each source position, which are the caller's
	// until the next call.
	Step(ctx context.Context, tokens, parents []int) (generate, copied []float32, err error)
	// Keep narrows the batch to the sources at these places in it.
	Keep(ctx context.Context, sources []int) error
}

// Hypothesis is a sentence, or the start of one.
type Hypothesis struct {
	Tokens  []int
	LogProb float64
	Weakest float64 // the log probability of its least likely token
}

// Query asks for sentences about one source.
type Query struct {
	Source []int
	Forced []int // the tokens that every sentence starts with
	Next   []int // if not empty, the token after Forced is one of these
}

// Search returns finished sentences for each query, likeliest first. It may find none for a query.
func Search(ctx context.Context, decoder Decoder, queries []Query, width int) ([][]Hypothesis, error) {
	searches := make([]*search, len(queries))
	for i, query := range queries {
		searches[i] = &search{Query: query, width: width, live: []branch{{}}}
	}
	batch := slices.Clone(searches)
	fed, parents := make([]int, len(batch)*firstBeams), make([]int, len(batch)*firstBeams)
	for range tokens.MaxTarget {
		generate, copied, err := decoder.Step(ctx, fed, parents)
		if err != nil {
			return nil, err
		}
		var going []int
		for i, s := range batch {
			if s.advance(part(generate, i, len(batch)), part(copied, i, len(batch)), len(fed)/len(batch)); len(s.live) > 0 {
				going = append(going, i)
			}
		}
		if len(going) == 0 {
			break
		}
		if float64(len(going)) <= worthKeeping*float64(len(batch)) {
			if err := decoder.Keep(ctx, going); err != nil {
				return nil, err
			}
			batch = slices.DeleteFunc(batch, func(s *search) bool { return len(s.live) == 0 })
		}
		fed, parents = make([]int, len(batch)*width), make([]int, len(batch)*width)
		for i, s := range batch {
			for j, b := range s.live {
				fed[i*width+j], parents[i*width+j] = b.Tokens[len(b.Tokens)-1], b.parent
			}
		}
	}
	results := make([][]Hypothesis, len(queries))
	for i, s := range searches {
		slices.SortStableFunc(s.finished, func(a, b Hypothesis) int { return cmp.Compare(b.LogProb, a.LogProb) })
		results[i] = s.finished
	}
	return results, nil
}

func part(values []float32, i, count int) []float32 {
	size := len(values) / count
	return values[i*size : (i+1)*size]
}

type branch struct {
	Hypothesis
	parent int
}

type search struct {
	Query
	width    int
	live     []branch
	finished []Hypothesis
}

const (
	leastChance = 1e-3 // of a token worth trying
	hopeless    = 5.0  // how far a branch's log probability may fall behind the best finished sentence's
	// Dropping finished sources copies the state of the rest, so it waits until this share of the batch is left.
	worthKeeping = 0.85
	// The first step needs one beam. But the runtime rounds a lone row in its own way, and a result would depend on its batch.
	firstBeams = 2
)

func (s *search) advance(generate, copied []float32, beams int) {
	type option struct {
		parent, token  int
		logProb, total float64
	}
	var next []option
	for j, b := range s.live {
		for token, chance := range s.options(b.Tokens, part(generate, j, beams), part(copied, j, beams)) {
			logProb := math.Log(float64(chance))
			next = append(next, option{j, token, logProb, b.LogProb + logProb})
		}
	}
	slices.SortStableFunc(next, func(a, b option) int { return cmp.Compare(b.total, a.total) })
	parents := s.live
	s.live = nil
	for _, o := range next {
		if len(s.live) == s.width {
			break
		}
		parent := parents[o.parent]
		grown := Hypothesis{append(slices.Clip(parent.Tokens), o.token), o.total, min(parent.Weakest, o.logProb)}
		if o.token == tokens.End {
			s.finished = append(s.finished, grown)
		} else {
			s.live = append(s.live, branch{grown, o.parent})
		}
	}
	best := math.Inf(-1)
	for _, h := range s.finished {
		best = max(best, h.LogProb)
	}
	if len(s.live) > 0 && (s.live[0].LogProb < best-hopeless || len(s.finished) >= s.width && s.live[0].LogProb < best-1) {
		s.live = nil
	}
}

// options yields the tokens worth trying next, each with the pointer's chance added to the generator's.
func (s *search) options(before []int, generate, copied []float32) iter.Seq2[int, float32] {
	return func(yield func(int, float32) bool) {
		if len(before) < len(s.Forced) {
			yield(s.Forced[len(before)], 1)
			return
		}
		least, allowed := float32(leastChance), func(token int) bool { return s.allows(before, token) }
		if len(before) == len(s.Forced) && len(s.Next) > 0 {
			least, allowed = math.SmallestNonzeroFloat32, func(token int) bool { return slices.Contains(s.Next, token) }
		}
		// A copied token's chances gather at the generator's, or else at its first position.
		for position, token := range s.Source {
			if token < len(generate) {
				generate[token], copied[position] = generate[token]+copied[position], 0
			} else if first := slices.Index(s.Source, token); first < position {
				copied[first], copied[position] = copied[first]+copied[position], 0
			}
		}
		for token, chance := range generate {
			if chance >= least && allowed(token) && !yield(token, chance) {
				return
			}
		}
		for position, token := range s.Source {
			if copied[position] >= least && allowed(token) && !yield(token, copied[position]) {
				return
			}
		}
	}
}

// allows rules out slots that the function lacks, stutters and loops.
func (s *search) allows(before []int, token int) bool {
	isSlot := token >= tokens.FirstSlot && token < tokens.FirstSlot+tokens.MaxSlots
	if token == tokens.Pad || token == tokens.Unknown || isSlot && !slices.Contains(s.Source, token) {
		return false
	}
	n := len(before)
	for i := 3; i < n; i++ {
		if before[i] == token && slices.Equal(before[i-3:i], before[n-3:]) {
			return false
		}
	}
	return n > 0 || token != tokens.End
}
