package tokens

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"solnotice/inference/english"
	"solnotice/internal/lazy"
)

// Sizes bounds the parts of a vocabulary.
type Sizes struct {
	Generated int // the commonest words of summaries
	Copied    int // the commonest other words
	Pieces    int // the commonest parts of the words that are left
}

// Learner counts words in training examples and builds a vocabulary from them.
type Learner struct {
	written, read map[string]int
	forms         map[string]map[string]int // for a word or pair in lower case, how often summaries spell it each way
}

// NewLearner returns an empty Learner.
func NewLearner() *Learner {
	return &Learner{written: map[string]int{}, read: map[string]int{}, forms: map[string]map[string]int{}}
}

var plainWord = lazy.Pattern(`[A-Za-z0-9]+`)

// Add counts one example: the words of its input and of its summary, and the summary as written.
func (l *Learner) Add(source, target []string, summary string) {
	for _, word := range slices.Compact(slices.Sorted(slices.Values(source[:min(len(source), MaxSource)]))) {
		l.read[word]++
	}
	for _, word := range target {
		l.written[word]++
	}
	count := func(form string) {
		key := strings.Join(Lower(form), " ")
		if l.forms[key] == nil {
			l.forms[key] = map[string]int{}
		}
		l.forms[key][form]++
	}
	forms := plainWord().FindAllString(english.Backticked().ReplaceAllString(summary, ""), -1)
	for i := 1; i < len(forms); i++ { // the first word is capitalised whatever it is
		count(forms[i])
		count(forms[i-1] + " " + forms[i])
	}
}

func commonest(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}

// Vocabulary builds the vocabulary.
func (l *Learner) Vocabulary(sizes Sizes) *Vocabulary {
	v := &Vocabulary{Casing: l.casing(), ids: map[string]int{}}
	add := func(limit int, tokens ...string) {
		for _, token := range tokens {
			if _, present := v.ids[token]; !present && limit > 0 && len(token) <= maxWord {
				v.ids[token] = len(v.Tokens)
				v.Tokens = append(v.Tokens, token)
				limit--
			}
		}
	}
	add(FirstSlot, "<pad>", "</s>", "<unk>")
	for i := range MaxSlots {
		add(1, Slot(i))
	}
	// Any word can be spelt, and any copied verb or noun inflected.
	for _, c := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		add(2, string(c), continuation+string(c))
	}
	add(6, "##es", "##ed", "##ing", "##er", "##ly", "##able")
	add(sizes.Generated, commonest(l.written)...)
	v.Generated = len(v.Tokens)

	add(sizes.Copied, commonest(l.read)...)
	pieces := map[string]int{}
	for word := range l.read {
		if _, whole := v.ids[word]; whole || len(word) > maxWord {
			continue
		}
		for length := 2; length <= 4; length++ {
			for start := 0; start+length <= len(word); start++ {
				piece := word[start : start+length]
				if start > 0 {
					piece = continuation + piece
				}
				pieces[piece] += length - 1
			}
		}
	}
	add(sizes.Pieces, commonest(pieces)...)
	return v
}

func (l *Learner) casing() map[string]string {
	casing := map[string]string{}
	for key, forms := range l.forms {
		usual := commonest(forms)[0]
		if usual != key && forms[usual] >= 2 && !strings.Contains(usual, " ") && strings.Count(key, " ") <= 1 {
			casing[key] = usual
		}
	}
	return casing
}

var letters = lazy.Pattern(`^[a-z]{3,}$`)

// Swappable lists content words: those past the commonest, which carry a sentence's grammar.
func (v *Vocabulary) Swappable() []int {
	const grammatical = 260
	ids := []int{}
	for id := grammatical; id < len(v.Tokens); id++ {
		if letters().MatchString(v.Tokens[id]) && !strings.HasSuffix(v.Tokens[id], "s") {
			ids = append(ids, id)
		}
	}
	return ids
}
