package retrieval

import (
	"maps"
	"slices"
	"strings"

	"solnotice/analysis/facts"
	"solnotice/analysis/syntax"
	"solnotice/inference/english"
	"solnotice/inference/tokens"
)

// Fit says how far another function's notice can be trusted for this one.
type Fit int

// The fits, from worst to best.
const (
	Unfit Fit = iota // too far, the opposite, or about something that this function lacks
	Loose
	Twin // it has the same effects, and the same code but for checks, events and local names, or the same name and nearly
)

const (
	looseScore = 0.55
	twinScore  = 0.8
)

// Adapt returns the match's summary with the target's parameter names, and how well it fits.
func (m Match) Adapt(target Function) (string, Fit) {
	from, to := coreOf(m.Decl), coreOf(target.Decl)
	sameCode, sameName := from.equals(to), plainName(m.Decl.Name) == plainName(target.Decl.Name)
	sameUse := map[string]string{}
	if sameCode {
		for i, name := range from.params {
			sameUse[name] = to.params[i]
		}
	}
	pairs := pairParams(m.Decl, target.Decl, sameUse)
	summary, complete := renameParams(m.Summary, m.Origin.Params, func(i int) string { return pairs[m.Decl.Params[i].Name] })
	if !complete || !sameCode && m.Score < looseScore {
		return summary, Unfit // without the cost of the facts
	}

	theirs, reversed := effects(facts.Of(m.Program, m.Decl), func(name string) string { return pairs[name] })
	f := facts.Of(target.Program, target.Decl)
	ours, _ := effects(f, func(name string) string { return name })
	sameEffects := maps.Equal(theirs, ours)
	undoes := slices.ContainsFunc(only(ours, theirs), func(effect string) bool { return reversed[effect] })
	changesSomething := len(f.Writes)+len(f.Movements)+len(f.Calls) > 0
	// Where a body only reverts or returns a constant, all the meaning is in the name.
	sameCode = sameCode && (sameName || !f.AlwaysReverts && (changesSomething || len(f.Reads)+len(to.params) > 0))
	related := sameCode || m.Score >= looseScore && (firstWord(m.Decl) == firstWord(target.Decl) || sameEffects && changesSomething)
	// With the same code, a word of the name alone is as true here as there.
	foreign := mentionsWhatIsMissing(m.Summary, m.Decl, target.Decl, sameCode && sameEffects)
	switch {
	case !related || undoes || foreign || opposedWords(m.Decl, target.Decl):
		return summary, Unfit
	case sameEffects && (sameCode || sameName && m.Score >= twinScore && slices.Equal(from.outline(), to.outline())):
		return summary, Twin
	}
	return summary, Loose
}

func firstWord(decl *syntax.Decl) string {
	if words := tokens.Lower(decl.Name); len(words) > 0 {
		return english.Stem(words[0])
	}
	return decl.Name
}

// only lists what a has and b lacks.
func only(a, b english.Set) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(a)), func(word string) bool { return b[word] })
}

// opposedWords reports whether one function has a word where the other has its opposite, in the name or anywhere.
func opposedWords(a, b *syntax.Decl) bool {
	differ := func(x, y english.Set) bool {
		others := only(y, x)
		return slices.ContainsFunc(only(x, y), func(word string) bool {
			return slices.ContainsFunc(others, func(other string) bool { return opposed(word, other) })
		})
	}
	return differ(stems(a.Name), stems(b.Name)) || differ(stems(lex(a.File, a.Span)...), stems(lex(b.File, b.Span)...))
}

// stems lists the words in texts, with "pauses", "paused" and "pausing" as "pause".
func stems(texts ...string) english.Set {
	set := english.Set{}
	for _, word := range tokens.Lower(strings.Join(texts, " ")) {
		stem := english.Stem(word)
		base := strings.TrimSuffix(strings.TrimSuffix(word, "ed"), "ing")
		if english.Verbs[base] {
			stem = base
		} else if base != word && english.Verbs[base+"e"] {
			stem = base + "e"
		}
		set[stem] = true
	}
	return set
}

// unspecific are the words of code that say nothing about a function when a sentence has them too.
var unspecific = stems(`function return public external view pure memory calldata storage override virtual if else for while do require
	emit new this msg sender value address bool string bytes true false is a an the of to from by in on at as and or with not get set update`)

// mentionsWhatIsMissing reports whether a sentence took a word from source's code that target's code lacks, as
// "the fee" does when `setFee` lends its notice to `setRate`.
func mentionsWhatIsMissing(sentence string, source, target *syntax.Decl, sameWork bool) bool {
	code := slices.DeleteFunc(lex(source.File, source.Span), func(token string) bool {
		return slices.ContainsFunc(source.Params, func(p syntax.Param) bool { return p.Name == token })
	})
	said, named := stems(english.Backticked().ReplaceAllString(sentence, " ")), stems(source.Name)
	return slices.ContainsFunc(only(stems(code...), stems(lex(target.File, target.Span)...)), func(word string) bool {
		return said[word] && !unspecific[word] && (!sameWork || !named[word])
	})
}
