package verify

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"solnotice/analysis/facts"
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

// ownFunds rejects "of the contract's tokens" where nothing shows that they are the contract's and not the signer's.
func (v *Verifier) ownFunds(s sentence) error {
	fromContract := func(m facts.Movement) bool { return m.From.Kind == facts.This }
	if contractsFunds.MatchString(s.text) && s.verb() != "return" && (v.decl.Body.Empty() ||
		len(v.facts.Movements) > 0 && v.facts.Complete() && !v.callsOut() && !slices.ContainsFunc(v.facts.Movements, fromContract)) {
		return errors.New("nothing shows that the funds are the contract's")
	}
	return nil
}

var contractsFunds = regexp.MustCompile("` of the contract's ")

// caller rejects "the caller" where the code, all of it followed, does nothing with the caller but check who it is.
func (v *Verifier) caller(s sentence) error {
	f := v.facts
	if !slices.Contains(s.words, "caller") || !f.Complete() {
		return nil
	}
	uses := strings.Count(v.code, "msg . sender") + strings.Count(v.code, "msgsender") + strings.Count(v.code, "tx . origin") + strings.Count(v.code, "caller")
	if slices.ContainsFunc(f.Guards, func(g facts.Guard) bool { return g.Kind == facts.CallerIs }) {
		uses -= strings.Count(v.code, "require ( msg . sender ==")
	}
	isCaller := func(value facts.Value) bool { return value.Kind == facts.Caller }
	if uses > 0 || slices.ContainsFunc(f.Writes, func(w facts.Write) bool { return isCaller(w.Value) || slices.ContainsFunc(w.Keys, isCaller) }) ||
		slices.ContainsFunc(f.Movements, func(m facts.Movement) bool { return isCaller(m.From) || isCaller(m.To) }) ||
		slices.ContainsFunc(f.Guards, func(g facts.Guard) bool { return g.Kind == facts.CallerIsParameter }) || strings.Contains(v.code, "delegatecall") {
		return nil
	}
	return errors.New("the code does nothing with the caller")
}
