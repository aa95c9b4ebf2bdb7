package verify

import (
	"fmt"
	"slices"
	"strings"

	"solnotice/inference/english"
	"solnotice/inference/tokens"
)

var endsLabel = english.NewSet(", and or the a an 's its their with of for from to in into on at by as if using")

// labels rejects a parameter that stands under another parameter's name, as in "symbol `name`".
func (v *Verifier) labels(s sentence) error {
	for i, word := range s.words {
		p, ok := v.param(word)
		if !ok || strings.EqualFold(strings.Trim(p.Name, "_"), "id") { // "pool `id`" is right even beside a `pool`
			continue
		}
		end := i
		if s.at(i-1) == "to" && s.verb() == "set" {
			end-- // "the fee to `x`"
		}
		start := end
		for start > 1 && !endsLabel[s.at(start-1)] && s.at(start - 1)[0] != '`' {
			start--
		}
		if end < i && s.at(start-1) != "the" && s.at(start-1) != "," && s.at(start-1) != "and" || end < i && s.at(start-2) == "of" {
			continue
		}
		label := s.words[start:end]
		own, _ := overlap(label, p.Name)
		for _, other := range v.decl.Params {
			if shared, whole := overlap(label, other.Name); whole && shared > own && !s.isManner(other.Name, start, end) {
				return fmt.Errorf("%q describes `%s`, not %s", strings.Join(label, " "), other.Name, word)
			}
		}
	}
	return nil
}

// isManner reports whether a label is one general word whose own parameter is named too, as in "`token` for token `other`".
func (s sentence) isManner(param string, start, end int) bool {
	return end-start == 1 && general[s.words[start]] && slices.Contains(s.words, "`"+param+"`")
}

var (
	general = english.NewSet("token tokens amount address pool fee id ids data type price asset index")
	fillers = english.NewSet("new address addr")
)

// overlap counts the words of a parameter's name that a label has, and reports whether the label ends with all of them.
func overlap(label []string, name string) (shared int, whole bool) {
	words := slices.DeleteFunc(tokens.Lower(name), func(word string) bool { return fillers[word] })
	for _, word := range words {
		if slices.ContainsFunc(label, func(l string) bool { return strings.HasPrefix(l, word) || strings.HasPrefix(word, l) }) {
			shared++
		}
	}
	return shared, len(words) > 0 && len(label) >= len(words) && slices.Equal(label[len(label)-len(words):], words)
}
