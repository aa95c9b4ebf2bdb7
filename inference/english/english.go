// Package english holds the little grammar that templates and the verifier need.
package english

import (
	"strings"

	"solnotice/internal/lazy"
)

// Backticked matches a name or an expression in a notice, with its backticks.
var Backticked = lazy.Pattern("`[^`]*`")

// Set is a set of words.
type Set map[string]bool

// NewSet reads words separated by white space.
func NewSet(words string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// Any reports whether one of the words is in the set.
func (s Set) Any(words []string) bool {
	for _, word := range words {
		if s[word] {
			return true
		}
	}
	return false
}

// Verbs are the verbs that start functions' names, from the training labels.
var Verbs = NewSet(`abort accept accrue activate add adjust airdrop allocate allow announce append apply approve assign attach
	authorize award bet bid blacklist block bond boost borrow bridge broadcast build burn buy calculate call cancel cast challenge change
	charge check claim clear clone close collect commit complete compound compute configure confirm connect consume contribute convert
	create deactivate deallocate declare decline decode decrease decrement delegate delete deleverage delist deploy deposit deprecate
	deregister destroy detach disable disallow disburse dispatch distribute donate draw edit eject emit enable encode end enroll enter
	equip estimate exchange exclude execute exercise exit expire extend fetch fill finalize find finish forward freeze fulfill fund
	generate give grant halt handle harvest import include increase increment initialize initiate inject insert invalidate invest invoke
	issue join kill launch lend link liquidate list lock lower make manage mark match merge migrate mint modify move nominate notify offer
	open override parse pause pay perform place prepare preview process propose provide publish pull purchase push query queue quote raise
	read rebalance rebase receive reclaim record recover redeem reduce refresh refund register reinvest reject relay release relock remove
	rename renew renounce rent repay replace replay report request rescind rescue reset resolve restart resume retire retrieve retry return
	reveal revoke roll run schedule seal seize select sell send set settle simulate skim slash split stake start stop store submit subscribe
	supply suspend swap sweep switch sync take terminate toggle trade transfer trigger unblock undelegate unequip unfreeze unlink unlock
	unpause unregister unset unstake unsubscribe unwrap update upgrade use validate verify vest vote whitelist withdraw wrap write zap`)

// Prepositions join a noun to what comes before it.
var Prepositions = NewSet("to from for of by with without in into on at as per after before until via through over under between")

// ThirdPerson conjugates a verb: apply gives applies.
func ThirdPerson(verb string) string {
	n := len(verb)
	switch {
	case n > 1 && verb[n-1] == 'y' && !strings.Contains("aeiou", verb[n-2:n-1]):
		return verb[:n-1] + "ies"
	case strings.HasSuffix(verb, "sh") || strings.HasSuffix(verb, "ch") || n > 0 && strings.Contains("sxzo", verb[n-1:]):
		return verb + "es"
	}
	return verb + "s"
}

// Stem undoes ThirdPerson for one of Verbs. Other words come back without a last s.
func Stem(word string) string {
	for _, stem := range []string{word, strings.TrimSuffix(word, "es"), strings.TrimSuffix(word, "ies") + "y"} {
		if Verbs[stem] {
			return stem
		}
	}
	return strings.TrimSuffix(word, "s")
}

// List joins items as in "a, b and c".
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}
