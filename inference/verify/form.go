package verify

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"solnotice/inference/english"
	"solnotice/internal/lazy"
)

var (
	leadsOn    = english.NewSet("the a an and or of with whether if that its their whose than supports , -")
	articles   = english.NewSet("the a an")
	conversion = lazy.Pattern("(\\w+) (?:equivalent|value|amount equivalent) (?:of|to) `[^`]+` (\\w+)\\.$")
	joins      = english.NewSet("and or , . of to with for from")
)

// form rejects unfinished sentences and repeats.
func (v *Verifier) form(s sentence) error {
	n := len(s.words)
	// A, as in "token A", is no article.
	letter := func(i int) bool { return s.at(i) == "a" && strings.Contains(s.text, " A") }
	if n < 3 || s.at(n-1) != "." || leadsOn[s.at(n-2)] && !letter(n-2) || strings.Count(s.text, "(") != strings.Count(s.text, ")") {
		return errors.New("it is unfinished")
	}
	if s.has("from the caller to the caller") {
		return errors.New("it repeats the caller")
	}
	if m := conversion().FindStringSubmatch(s.text); m != nil && m[1] == m[2] {
		return fmt.Errorf("it converts %s to itself", m[1])
	}
	for i, word := range s.words {
		if articles[word] && !letter(i) && (joins[s.at(i+1)] && s.at(i+2) != "-" && s.at(i+1) != "from" && s.at(i+1) != "to" || articles[s.at(i+1)] && !letter(i+1)) {
			return fmt.Errorf("a word is missing after %q", word)
		}
		for length := 1; i+2*length <= n; length++ {
			if slices.Equal(s.words[i:i+length], s.words[i+length:i+2*length]) {
				return fmt.Errorf("it repeats %q", strings.Join(s.words[i:i+length], " "))
			}
		}
		// "the fee and the fee", "`a` to `a`"
		for length := 1; length <= 3 && i+2*length < n; length++ {
			item, link, end := s.words[i:i+length], s.at(i+length), s.at(i+2*length+1)
			whole := (articles[word] || articles[s.at(i-1)] || s.at(i-1) == ",") && (end == "." || end == "," || end == "and" || english.Prepositions[end])
			if slices.Equal(item, s.words[i+length+1:i+2*length+1]) && (item[length-1][0] == '`' && joins[link] || whole && (link == "and" || link == ",")) {
				return fmt.Errorf("it repeats %q", strings.Join(item, " "))
			}
		}
		if word[0] == '`' && slices.Contains(s.words[:i], word) && !strings.Contains(s.text, " if ") && !s.has("'s") || s.at(i+1) == "'s" && s.at(i+2) == word {
			return fmt.Errorf("it repeats %s", word)
		}
	}
	return nil
}
