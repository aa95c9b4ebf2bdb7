// Package template writes a modest sentence from a declaration's name, parameters and facts.
// It leads where the model is unsure, so it says little rather than guess.
package template

import (
	"slices"
	"strings"

	"solnotice/analysis/facts"
	"solnotice/analysis/syntax"
	"solnotice/inference/english"
	"solnotice/inference/tokens"
)

// Speller gives lower-case words their case, and joins them.
type Speller func(words []string) string

type writer struct {
	decl  *syntax.Decl
	facts *facts.Facts
	spell Speller
	name  []string
}

// Sentences returns sentences for a declaration, most telling first. The last claims nothing, so it is always true.
func Sentences(decl *syntax.Decl, f *facts.Facts, spell Speller) []string {
	w := writer{decl, f, spell, expand(tokens.Lower(decl.Name))}
	var sentences []string
	plainest := "Runs the contract's " + w.noun(w.name, "unnamed") + " function"
	switch {
	case decl.Kind == syntax.Event:
		plainest = "Records the " + w.noun(w.name, "unnamed") + " event"
		sentences = append(sentences, plainest+w.listed(" with ", w.params()))
	case decl.Kind == syntax.Error:
		plainest = "Reports the " + w.noun(w.name, "unnamed") + " error"
		sentences = append(sentences, plainest+w.listed(" with ", w.params()))
	case decl.Kind == syntax.Constructor:
		plainest = "Creates the contract"
		sentences = append(sentences, plainest+w.listed(" with ", w.params()))
	case f.AlwaysReverts:
		sentences = append(sentences, "Always reverts")
	case len(w.name) == 0:
	case decl.Kind == syntax.Variable || decl.IsReadOnly():
		sentences = append(sentences, w.query())
	default:
		sentences = append(sentences, w.action(), plainest+w.listed(" with ", w.params()))
	}
	sentences = slices.DeleteFunc(append(sentences, plainest, lastResort[decl.Kind]), func(s string) bool { return s == "" })
	for i, sentence := range sentences {
		sentences[i] = strings.Join(strings.Fields(sentence), " ") + "."
	}
	return slices.Compact(sentences)
}

// lastResort is for names that make no sentence, such as `$` or `theThe`.
var lastResort = map[syntax.Kind]string{
	syntax.Function: "Runs this function", syntax.Variable: "Returns the stored value", syntax.Event: "Records an event", syntax.Error: "Reports an error",
}

var abbreviations = map[string]string{
	"addr": "address", "amt": "amount", "calc": "calculate", "cfg": "configuration", "config": "configuration", "exec": "execute",
	"idx": "index", "info": "information", "init": "initialize", "max": "maximum", "min": "minimum", "msg": "message", "num": "number",
	"param": "parameter", "params": "parameters", "pid": "pool", "src": "source", "dst": "destination", "tx": "transaction",
}

func expand(words []string) []string {
	var long []string
	for _, word := range words {
		if full, ok := abbreviations[word]; ok {
			word = full
		}
		long = append(long, word)
	}
	return slices.Compact(long)
}

// noun spells words that must not end on a preposition, or gives otherwise when there are none.
func (w writer) noun(words []string, otherwise string) string {
	for len(words) > 0 && (english.Prepositions[words[len(words)-1]] || joiners[words[len(words)-1]]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return otherwise
	}
	return w.spell(words)
}

var joiners = english.NewSet("and or the a an if is")

// splitAt cuts words before the first of some set, which it returns too.
func splitAt(words []string, set english.Set) (before []string, at string, after []string) {
	i := slices.IndexFunc(words, func(word string) bool { return set[word] })
	if i < 0 {
		return words, "", nil
	}
	return words[:i], words[i], words[i+1:]
}
