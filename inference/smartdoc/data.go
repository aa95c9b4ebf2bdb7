// Package smartdoc reproduces the SmartDoc paper's experiment on its own data, which comes cut into tokens.
// Its notices are scored token for token, so here a token is a word, with its case, and rare ones can only be copied.
package smartdoc

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"solnotice/inference/english"
	"solnotice/inference/tokens"
)

// Pair is a function and its notice.
type Pair struct{ Code, Notice []string }

// Lines reads a file of space-separated tokens.
func Lines(path string) ([][]string, error) {
	text, err := os.ReadFile(path)
	var lines [][]string
	for line := range strings.Lines(string(text)) {
		lines = append(lines, strings.Fields(line))
	}
	return lines, err
}

// Read loads the train or test pairs.
func Read(folder, split string) ([]Pair, error) {
	code, err := Lines(filepath.Join(folder, split+".code"))
	if err != nil {
		return nil, err
	}
	notices, err := Lines(filepath.Join(folder, split+".notice"))
	if err != nil {
		return nil, err
	}
	if len(code) != len(notices) {
		return nil, fmt.Errorf("%s has %d functions and %d notices", split, len(code), len(notices))
	}
	pairs := make([]Pair, len(code))
	for i := range code {
		pairs[i] = Pair{code[i], notices[i]}
	}
	return pairs, nil
}

const maxCode = 64

var punctuation = english.NewSet("( ) [ ] { } , . ; function")

// input is the words of the function's name, then its tokens without punctuation.
func input(code []string) []string {
	var words []string
	if open := slices.Index(code, "("); open > 0 {
		words = tokens.Lower(code[open-1])
	}
	for _, token := range code {
		if !punctuation[token] {
			words = append(words, token)
		}
	}
	return words[:min(len(words), maxCode)]
}

// Vocabulary is whole words. It starts with the ids that the decoder reserves.
type Vocabulary struct {
	Tokens    []string `json:"tokens"`
	Generated int      `json:"generated"`
	ids       map[string]int
}

// NewVocabulary keeps the words that occur in at least two notices, or in at least three functions.
func NewVocabulary(train []Pair) *Vocabulary {
	v := &Vocabulary{Tokens: make([]string, tokens.FirstSlot+tokens.MaxSlots), ids: map[string]int{}}
	add := func(least int, words func(Pair) []string) {
		counts := map[string]int{}
		for _, pair := range train {
			for _, word := range slices.Compact(slices.Sorted(slices.Values(words(pair)))) {
				if counts[word]++; counts[word] == least && v.ids[word] == 0 {
					v.ids[word] = len(v.Tokens)
					v.Tokens = append(v.Tokens, word)
				}
			}
		}
	}
	add(2, func(p Pair) []string { return p.Notice })
	v.Generated = len(v.Tokens)
	add(3, func(p Pair) []string { return input(p.Code) })
	return v
}

// Encode numbers a pair. Words outside the vocabulary get ids past it, which rare spells.
func (v *Vocabulary) Encode(pair Pair) (source, target []int, rare []string) {
	number := func(words []string) []int {
		var ids []int
		for _, word := range words {
			id, known := v.ids[word]
			if !known {
				if !slices.Contains(rare, word) {
					rare = append(rare, word)
				}
				id = len(v.Tokens) + slices.Index(rare, word)
			}
			ids = append(ids, id)
		}
		return append(ids, tokens.End)
	}
	source = number(input(pair.Code))
	target = number(pair.Notice[:min(len(pair.Notice), tokens.MaxTarget-1)])
	return source, target, rare
}

// Decode spells a finished sentence.
func (v *Vocabulary) Decode(ids []int, rare []string) []string {
	var words []string
	for _, id := range ids[:len(ids)-1] {
		if id < len(v.Tokens) {
			words = append(words, v.Tokens[id])
		} else {
			words = append(words, rare[id-len(v.Tokens)])
		}
	}
	return words
}
