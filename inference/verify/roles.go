package verify

import (
	"fmt"
	"strings"

	"solnotice/analysis/facts"
	"solnotice/analysis/syntax"
	"solnotice/inference/english"
	"solnotice/inference/tokens"
)

func isType(t *syntax.Type, elementary string) bool {
	return t != nil && t.Kind == syntax.Elementary && strings.Contains(t.Name, elementary)
}

var (
	moves      = english.NewSet("transfer send mint burn withdraw deposit stake unstake pay repay borrow swap redeem sell buy")
	deliveries = english.NewSet("transfer transferring send sending mint minting pay paying")
	units      = english.NewSet("tokens shares eth wei seconds days blocks nfts")
	limits     = english.NewSet("least most")
	predicates = english.NewSet("can may has receives owes would")
	quantities = english.NewSet("amount amounts fee price quantity shares deadline rate duration")
)

// roles rejects a parameter in a place that its type or use rules out.
func (v *Verifier) roles(s sentence) error {
	verb := s.verb()
	for i, word := range s.words {
		if stem := english.Stem(word); (s.at(i-1) == "and" || s.at(i-1) == ",") && (english.Verbs[stem] && stem != word || strings.HasSuffix(word, "ing")) {
			verb = stem
		}
		p, ok := v.param(word)
		if !ok {
			continue
		}
		before, after := s.at(i-1), s.at(i+1)
		number, address, flag := isType(p.Type, "int"), isType(p.Type, "address"), isType(p.Type, "bool")
		name := tokens.Lower(p.Name)
		used := v.facts.Roles(p.Name)
		quantity := number && (used.Has(facts.Amount) && !used.Has(facts.Key) && !strings.Contains(strings.ToLower(p.Name), "id") || len(name) > 0 && quantities[name[len(name)-1]])

		var role string
		switch {
		case (address || flag) && ((limits[before] || before == "amount") && !predicates[after] || i == 1 && moves[verb] && after == "of" && s.at(i+2) != "the"):
			role = "an amount"
		case flag && (units[after] || i == 1 && moves[verb]), address && units[after] && v.isHolder(p):
			role = "an amount"
		case (flag || quantity) && deliveries[verb] && (before == "to" || before == "from") && s.at(i-2) != "up" && !units[after] && after != "of":
			role = "an account"
		case (flag || quantity) && (before == "recipient" || before == "account" || before == "owner" || before == "address" || after == "'s"):
			role = "an account"
		case (address || number) && before == "if" && after == "is" && (s.at(i+2) == "true" || s.at(i+2) == "false") && (address || quantity):
			role = "true or false"
		case address && deliveries[verb] && before == "to" && used.Has(facts.Token) && !used.Has(facts.Recipient|facts.Target|facts.Passed):
			role = "a recipient"
		case verb == "set" && before == "to" && s.at(i+1) == "." && v.facts.Complete() && used.Has(facts.Key) && !used.Has(facts.Stored|facts.Passed|facts.Amount) && v.storesAnother(p):
			role = "the new value"
		default:
			continue
		}
		return fmt.Errorf("%s cannot be %s", word, role)
	}
	return nil
}

// isHolder reports whether the code uses an address as an account, and not as a token.
func (v *Verifier) isHolder(p syntax.Param) bool {
	used := v.facts.Roles(p.Name)
	return used.Has(facts.Recipient|facts.Source|facts.Spender) && !used.Has(facts.Token)
}

func (v *Verifier) storesAnother(p syntax.Param) bool {
	for _, other := range v.facts.Params {
		if other.Name != p.Name && other.Roles.Has(facts.Stored) && !other.Roles.Has(facts.Key) {
			return true
		}
	}
	return false
}
