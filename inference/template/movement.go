package template

import (
	"slices"
	"strings"

	"solnotice/analysis/facts"
	"solnotice/inference/english"
)

var (
	// movers take an amount as their object.
	movers = english.NewSet(`mint burn deposit withdraw transfer send stake unstake redeem borrow repay claim lock unlock supply sell buy
		bridge wrap unwrap rescue recover sweep refund distribute invest release swap`)
	giving     = english.NewSet("mint withdraw transfer send claim bridge rescue recover sweep refund release redeem")
	amounts    = english.NewSet("amount amt quantity qty wad shares assets")
	bounds     = english.NewSet("min minimum max maximum out fee expected")
	anyTokens  = english.NewSet("token tokens erc20 asset assets funds all")
	recipients = english.NewSet("to recipient receiver")
)

// moved words what a verb such as withdraw moves, and takes the parameters that it names.
func (w writer) moved(verb string, object []string, params *[]param) string {
	amount, counted := take(params, func(p param) bool { return p.is("int") && amounts.Any(p.words) && !bounds.Any(p.words) })
	var token param
	named := false
	if verb != "swap" && verb != "buy" && verb != "sell" && (len(object) == 0 || anyTokens.Any(object)) { // in a trade, a token may be either side
		token, named = take(params, func(p param) bool {
			return !p.is("int") && slices.Contains([]string{"token", "token address", "asset"}, strings.Join(p.words, " "))
		})
	}
	switch {
	case counted && named:
		return amount.quoted() + " of " + token.quoted()
	case named:
		return "token " + token.quoted()
	case counted && len(object) == 0 && strings.HasSuffix(amount.last(), "s"):
		return amount.quoted() + " " + amount.last()
	case counted && len(object) == 0 && !slices.ContainsFunc(w.facts.Movements, func(m facts.Movement) bool { return !m.ETH }):
		return amount.quoted()
	case counted && (len(object) == 0 || strings.HasSuffix(object[len(object)-1], "s")):
		return amount.quoted() + " " + w.noun(object, "tokens")
	case counted:
		return amount.quoted() + " of " + w.noun(object, "tokens")
	case len(object) == 0 && (verb == "mint" || verb == "burn" || verb == "swap" || verb == "buy" || verb == "sell"):
		return "tokens"
	case len(object) == 0:
		return "funds"
	case len(object) == 1 && (object[0] == "all" || object[0] == "maximum"):
		return "as much as it can"
	}
	return w.noun(object, "funds")
}

// destination words who receives, and takes that parameter.
func (w writer) destination(params *[]param) string {
	to, ok := take(params, func(p param) bool {
		return p.is("address") && (recipients[strings.Join(p.words, " ")] || w.facts.Roles(p.Name).Has(facts.Recipient))
	})
	if ok {
		return " to " + to.quoted()
	}
	toOthers := func(m facts.Movement) bool { return m.To.Kind != facts.Caller && m.Kind != facts.Burn }
	toCaller := func(m facts.Movement) bool { return m.To.Kind == facts.Caller && m.Kind != facts.Approval }
	if w.facts.Complete() && slices.ContainsFunc(w.facts.Movements, toCaller) && !slices.ContainsFunc(w.facts.Movements, toOthers) {
		return " to the caller"
	}
	return ""
}
