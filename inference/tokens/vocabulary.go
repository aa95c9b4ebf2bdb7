package tokens

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// The ids that every vocabulary starts with. Slots follow.
const (
	Pad = iota
	End
	Unknown
	FirstSlot
)

// The longest sequences that the model reads and writes.
const (
	MaxSource = 128
	MaxTarget = 44
)

const (
	continuation = "##" // marks a token that continues a word
	maxWord      = 24   // bytes of a word that are read
)

// Vocabulary holds whole words, and pieces that spell any other word.
type Vocabulary struct {
	Tokens []string `json:"tokens"`
	// Generated counts the first tokens, which the model can write freely. It can only copy the rest from its input.
	Generated int `json:"generated"`
	// Casing gives the usual spelling of a word or a pair of words, where that is not lower case.
	Casing map[string]string `json:"casing"`

	ids map[string]int
}

// ReadVocabulary decodes a vocabulary from its JSON.
func ReadVocabulary(data []byte) (*Vocabulary, error) {
	v := &Vocabulary{}
	if err := json.Unmarshal(data, v); err != nil {
		return nil, fmt.Errorf("vocabulary: %w", err)
	}
	if v.Generated < FirstSlot+MaxSlots || v.Generated > len(v.Tokens) {
		return nil, fmt.Errorf("vocabulary: %d of %d tokens cannot be the generated ones", v.Generated, len(v.Tokens))
	}
	v.ids = make(map[string]int, len(v.Tokens))
	for id, token := range v.Tokens {
		v.ids[token] = id
	}
	return v, nil
}

// spell appends the longest usable tokens that make up a word.
func (v *Vocabulary) spell(ids []int, word string, usable func(id int) bool) []int {
	word = word[:min(len(word), maxWord)]
	for prefix := ""; word != ""; prefix = continuation {
		id, length := Unknown, len(word)
		for n := len(word); n > 0; n-- {
			if found, ok := v.ids[prefix+word[:n]]; ok && usable(found) {
				id, length = found, n
				break
			}
		}
		ids, word = append(ids, id), word[length:]
	}
	return ids
}

// Source encodes the model's input, cut to MaxSource.
func (v *Vocabulary) Source(words []string) []int {
	var ids []int
	for _, word := range words[:min(len(words), MaxSource)] {
		ids = v.spell(ids, word, func(int) bool { return true })
	}
	return append(ids[:min(len(ids), MaxSource-1)], End)
}

// Target encodes a sentence with tokens that can be generated or copied from source.
func (v *Vocabulary) Target(words []string, source []int) []int {
	var ids []int
	for _, word := range words {
		ids = v.spell(ids, word, func(id int) bool { return id < v.Generated || slices.Contains(source, id) })
	}
	return append(ids, End)
}

// Words joins tokens into words.
func (v *Vocabulary) Words(ids []int) []string {
	var words []string
	for _, id := range ids {
		piece, continues := strings.CutPrefix(v.Tokens[id], continuation)
		if continues && len(words) > 0 {
			words[len(words)-1] += piece
		} else if id != End {
			words = append(words, piece)
		}
	}
	return words
}

// Garbled reports whether the model put pieces together into a word that is no known word and no word of its input,
// nor an inflection of one.
func (v *Vocabulary) Garbled(words []string, in Input) bool {
	isWord := func(word string) bool {
		_, known := v.ids[word]
		return known || slices.Contains(in.Words, word)
	}
	return slices.ContainsFunc(words, func(word string) bool {
		return !isWord(word) && !slices.ContainsFunc([]string{"s", "es", "d", "ed", "ing", "ly"}, func(ending string) bool {
			stem, ends := strings.CutSuffix(word, ending)
			return ends && len(stem) > 1 && (isWord(stem) || isWord(stem+"e")) && !strings.HasSuffix(word, "eing")
		})
	})
}

// Starting lists the words and slots that begin with what a user has typed of a word or of a backticked name.
func (v *Vocabulary) Starting(typed string, in Input, source []int) []int {
	var ids []int
	name, quoted := strings.CutPrefix(typed, "`")
	for id, token := range v.Tokens {
		if slot := id - FirstSlot; quoted && slot >= 0 && slot < min(MaxSlots, len(in.Params)) && strings.HasPrefix(in.Params[slot], name) ||
			strings.HasPrefix(token, strings.ToLower(typed)) {
			if id < v.Generated || slices.Contains(source, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// Spell joins words for a reader: slots become backticked names, and acronyms and names get their case.
func (v *Vocabulary) Spell(words []string, in Input) string {
	var text strings.Builder
	for i := 0; i < len(words); i++ {
		if i > 0 && !strings.Contains(".,'-%)/:;", words[i][:1]) && !strings.Contains("(-/", words[i-1]) {
			text.WriteByte(' ')
		}
		word := v.cased(words[i], in)
		if i+1 < len(words) {
			pair := words[i] + " " + words[i+1]
			if joined := v.cased(pair, in); joined != pair {
				word = joined
				i++
			}
		}
		text.WriteString(word)
	}
	return text.String()
}

func (v *Vocabulary) cased(word string, in Input) string {
	id, known := v.ids[word]
	if slot := id - FirstSlot; slot >= 0 && slot < min(MaxSlots, len(in.Params)) {
		return "`" + in.Params[slot] + "`"
	}
	if usual, ok := v.Casing[word]; ok {
		return usual
	}
	if known && id < v.Generated {
		return word // a common word, even if this code has it in capitals
	}
	if spelling, ok := in.Spellings[word]; ok {
		return spelling
	}
	if spelling, ok := in.Spellings[strings.TrimSuffix(word, "s")]; ok {
		return spelling + "s"
	}
	return word
}
