package verify

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"solnotice/analysis/facts"
	"solnotice/analysis/syntax"
	"solnotice/inference/english"
)

var opposites = [][2]string{
	{"add", "remove"}, {"increase", "decrease"}, {"increase", "reduce"}, {"deposit", "withdraw"}, {"mint", "burn"}, {"buy", "sell"},
	{"enable", "disable"}, {"grant", "revoke"}, {"open", "close"}, {"start", "stop"}, {"start", "end"}, {"borrow", "repay"},
	{"include", "exclude"}, {"allow", "disallow"}, {"activate", "deactivate"}, {"register", "deregister"}, {"encode", "decode"},
	{"pause", "resume"}, {"accept", "reject"}, {"approve", "revoke"}, {"create", "cancel"}, {"add", "delete"},
}

// Opposed reports whether two verbs, in their plain form, undo each other.
func Opposed(a, b string) bool {
	return a == "un"+b || b == "un"+a || slices.Contains(opposites, [2]string{a, b}) || slices.Contains(opposites, [2]string{b, a})
}

// direction rejects a sentence that has the effect the wrong way round.
func (v *Verifier) direction(s sentence) error {
	return errors.Join(v.verbDirection(s), v.negation(s), v.changeDirection(s), v.movementDirection(s))
}

func (v *Verifier) verbDirection(s sentence) error {
	verb := s.verb()
	// The body has the last word: a `buy` that only sells may say so.
	if slices.Contains(v.name, verb) || !v.decl.Body.Empty() && strings.Contains(strings.ReplaceAll(v.code, "un"+verb, ""), verb) && verb != "add" {
		return nil
	}
	for _, word := range v.name {
		if Opposed(word, verb) && !slices.ContainsFunc(s.words, func(w string) bool { return strings.HasPrefix(w, strings.TrimSuffix(word, "e")) }) {
			return fmt.Errorf("it says %q where the function's name says %q", verb, word)
		}
	}
	return nil
}

var (
	negates  = english.NewSet("not no non without")
	negative = english.NewSet("not no non without never cannot nor neither none nothing except excluding exclude excludes excluded exempt exempts skipping ignoring avoids")
)

// negation rejects a sentence that keeps the word which the name denies, and drops the denial: "joinable" for NotJoinable.
func (v *Verifier) negation(s sentence) error {
	for i := 1; i < len(v.name); i++ {
		denied := v.name[i]
		if negates[v.name[i-1]] && !english.Prepositions[denied] && slices.Contains(s.words, denied) && !negative.Any(s.words) {
			return fmt.Errorf("it says %q where the function's name says %q", denied, v.name[i-1]+" "+denied)
		}
	}
	return nil
}

// changeDirection compares "sets to", "increases by" and "decreases by" with what is done with that parameter.
func (v *Verifier) changeDirection(s sentence) error {
	if !v.facts.Complete() || len(v.facts.Calls) > 0 {
		return nil
	}
	for i, word := range s.words {
		p, ok := v.param(word)
		if !ok || !isType(p.Type, "int") || slices.Contains(s.words[:i], "and") || slices.Contains(s.words[:i], ",") {
			continue
		}
		var claimed facts.Change
		switch verb, before := s.verb(), s.at(i-1); {
		case before == "to" && s.at(i-2) != "up" && (verb == "set" || verb == "increase" || verb == "decrease"):
			claimed = facts.Assigned
		case before == "by" && verb == "increase", i == 1 && verb == "add":
			claimed = facts.Increased
		case before == "by" && (verb == "decrease" || verb == "reduce"):
			claimed = facts.Decreased
		default:
			continue
		}
		var done []facts.Change
		for _, write := range v.facts.Writes {
			if write.Value.Kind == facts.Parameter && write.Value.Name == p.Name && write.Change <= facts.Decreased {
				done = append(done, write.Change)
			} else if slices.Contains(write.Value.Params, p.Name) {
				done = append(done, claimed) // arithmetic that was not understood
			}
		}
		if len(done) > 0 && !slices.Contains(done, claimed) && (claimed != facts.Increased || i != 1 || done[0] != facts.Assigned) {
			return fmt.Errorf("the code does not change a value %s %s in that way", s.at(i-1), word)
		}
	}
	return nil
}

var carries = english.NewSet("transfer send mint burn withdraw pay move")

// movementDirection rejects "to X" where X only gives, and "from X" where X only receives.
func (v *Verifier) movementDirection(s sentence) error {
	if !carries[s.verb()] {
		return nil
	}
	for i, word := range s.words {
		if word != "to" && word != "from" {
			continue
		}
		party := facts.Value{Kind: facts.Caller}
		if p, ok := v.param(s.at(i + 1)); ok && isType(p.Type, "address") {
			party = facts.Value{Kind: facts.Parameter, Name: p.Name}
		} else if s.at(i+1) != "the" || s.at(i+2) != "caller" || s.at(i+3) == "'s" {
			continue
		}
		if err := v.side(word, party); err != nil {
			return err
		}
	}
	return nil
}

func (v *Verifier) side(preposition string, party facts.Value) error {
	is := func(value facts.Value) bool {
		return value.Kind == party.Kind && (party.Name == "" || value.Name == party.Name)
	}
	same, other, unknown := false, false, !v.facts.Complete() || v.callsOut()
	moved := false
	for _, m := range v.facts.Movements {
		if m.Kind == facts.Approval {
			continue
		}
		claimed, opposite, absent := m.To, m.From, m.Kind == facts.Burn
		if preposition == "from" {
			claimed, opposite, absent = m.From, m.To, m.Kind == facts.Mint
		}
		moved, same, other = true, same || is(claimed), other || is(opposite)
		unknown = unknown || claimed.Kind == facts.Other && !absent
	}
	// What leaves "from" an account may be its balance in the books, which is no movement.
	if moved && !same && !unknown && (preposition == "to" || other && len(v.facts.Writes) == 0) {
		return fmt.Errorf("nothing moves %s that account", preposition)
	}
	return v.sideByName(preposition, party.Name)
}

// callsOut reports whether the function makes external calls besides its token movements, which may move more.
func (v *Verifier) callsOut() bool {
	others := 0
	for _, call := range v.facts.Calls {
		if call.Name != "balanceOf" {
			others++
		}
	}
	for _, m := range v.facts.Movements {
		if !m.ETH && m.Token.Kind != facts.This {
			others--
		}
	}
	return others > 0
}

var (
	givers    = english.NewSet("from sender src")
	receivers = english.NewSet("to recipient receiver dst")
)

func plainName(param string) string { return strings.ToLower(strings.Trim(param, "_")) }

func (v *Verifier) sideByName(preposition, name string) error {
	plain := plainName(name)
	counterpart := func(names english.Set) bool {
		return slices.ContainsFunc(v.decl.Params, func(p syntax.Param) bool { return names[plainName(p.Name)] })
	}
	if preposition == "to" && givers[plain] && counterpart(receivers) || preposition == "from" && receivers[plain] && counterpart(givers) {
		return fmt.Errorf("nothing moves %s `%s`", preposition, name)
	}
	return nil
}
