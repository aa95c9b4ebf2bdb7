// Package confidence estimates how a sentence of the model's would be rated, from 0 (wrong) to 1 (accepted unchanged).
// It is a logistic regression over the model's own score and a few signs of invention or omission,
// which models/train/calibrate.py fits to blind ratings.
package confidence

import (
	_ "embed"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"sync"

	"solnotice/analysis/syntax"
	"solnotice/inference/beam"
	"solnotice/inference/english"
	"solnotice/inference/metrics"
	"solnotice/inference/tokens"
)

// Signals are the regression's inputs, by name.
type Signals map[string]float64

type calibration struct {
	Weights   Signals
	Threshold float64
}

//go:embed calibration.json
var stored []byte

var fitted = sync.OnceValue(func() (c calibration) {
	if err := json.Unmarshal(stored, &c); err != nil {
		panic(err) // the file is part of this package
	}
	return c
})

// Estimate returns the expected rating.
func (s Signals) Estimate() float64 {
	sum := 0.0
	for name, value := range s {
		sum += fitted().Weights[name] * value
	}
	return math.Round(1e6/(1+math.Exp(-sum))) / 1e6 // the order of the sum must not show
}

// Low reports whether an estimate is too low for its sentence to lead.
func Low(estimate float64) bool { return estimate < fitted().Threshold }

// Sure reports whether an estimate is so high that a second reading would seldom do better.
func Sure(estimate float64) bool { return estimate >= 0.8 }

// Candidate is one of the model's sentences.
type Candidate struct {
	beam.Hypothesis
	Words []string
}

var glue = english.NewSet("the a an and or is are it its them their 's . , - ' whether that each all if get")

// stems keeps enough of each content word to match its inflections.
func stems(words []string) []string {
	var kept []string
	for _, word := range words {
		if !glue[word] && !english.Prepositions[word] && word[0] != '<' {
			word = strings.TrimSuffix(word, "s")
			kept = append(kept, word[:min(len(word), 4)])
		}
	}
	return kept
}

func missing(wanted, among []string) float64 {
	return float64(len(slices.DeleteFunc(slices.Clone(wanted), func(word string) bool { return slices.Contains(among, word) })))
}

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

// Function is what candidates are compared with.
type Function struct {
	Decl     *syntax.Decl
	Input    tokens.Input
	Template []string // the words of the template's sentence
}

// Measure describes one candidate among all that the search found.
func (f Function) Measure(c Candidate, all []Candidate) Signals {
	fn, input := f.Decl, f.Input
	name, said := stems(tokens.Lower(fn.Name)), stems(c.Words)
	var slots []string
	for i, param := range input.Params {
		if param != "" {
			slots = append(slots, tokens.Slot(i))
		}
	}
	unnamed := missing(slots, c.Words)

	var paramWords []string
	for _, param := range fn.Params {
		paramWords = append(paramWords, stems(tokens.Lower(param.Name))...)
	}
	best := c.LogProb
	for _, other := range all {
		best = max(best, other.LogProb)
	}
	return Signals{
		"bias":                   1,
		"log_probability":        -math.Log1p(-c.LogProb),
		"mean_log_probability":   c.LogProb / float64(len(c.Tokens)),
		"weakest_token":          c.Weakest,
		"behind_best":            best - c.LogProb,
		"agreement":              agreement(c, all),
		"template_agreement":     metrics.RougeL(c.Words, f.Template) / 100,
		"known_verb":             flag(english.Verbs[english.Stem(c.Words[0])]),
		"read_only":              flag(fn.IsReadOnly()),
		"says_with":              flag(slices.Contains(c.Words, "with")),
		"mentions_contract":      flag(slices.Contains(c.Words, "contract")),
		"length":                 math.Log(float64(len(c.Tokens))),
		"input_length":           math.Log(float64(min(len(input.Words), tokens.MaxSource))),
		"name_words_missing":     missing(name, said),
		"words_not_in_code":      missing(said[min(1, len(said)):], stems(input.Words)),
		"words_not_in_signature": missing(said, slices.Concat(name, paramWords)),
		"words_repeated":         float64(len(said) - len(slices.Compact(slices.Sorted(slices.Values(said))))),
		"verb_from_name":         flag(len(said) > 0 && slices.Contains(name, said[0])),
		"parameters_named":       min(float64(len(slots))-unnamed, 6),
		"parameters_missing":     min(unnamed, 4),
		"returns":                flag(c.Words[0] == "returns"),
		"sets":                   flag(c.Words[0] == "sets"),
		"initializes":            flag(c.Words[0] == "initializes"),
		"mentions_caller":        flag(slices.Contains(c.Words, "caller")),
		"no_body":                flag(fn.Body.Empty()),
	}
}

// MeasureWithoutBody is Measure for a candidate that was written from the signature alone. informed were written from all the code.
func (f Function) MeasureWithoutBody(c Candidate, all, informed []Candidate) Signals {
	signals := f.Measure(c, all)
	signals["body_unread"] = 1
	signals["body_unread_agreement"] = agreement(c, informed)
	for _, name := range []string{"log_probability", "input_length"} {
		signals["body_unread_"+name] = signals[name]
	}
	return signals
}

// agreement is a candidate's overlap with others, from 0 to 1, weighted by their probability.
func agreement(c Candidate, others []Candidate) float64 {
	if len(others) == 0 {
		return 0
	}
	sum, mass := 0.0, 0.0
	for _, other := range others {
		sum += math.Exp(other.LogProb) * metrics.RougeL(c.Words, other.Words) / 100
		mass += math.Exp(other.LogProb)
	}
	return sum / mass
}
