package template

import (
	"slices"
	"strings"

	"solnotice/analysis/facts"
	"solnotice/inference/english"
)

var (
	setters    = english.NewSet("set update change modify edit")
	qualifiers = english.NewSet("batch bulk multi emergency admin owner safe public manual manually force do external governance dev")
	hooks      = english.NewSet("on before after")
	// movers take an amount as their object.
	movers     = english.NewSet("mint burn deposit withdraw transfer send stake unstake redeem borrow repay claim lock unlock supply sell buy bridge wrap unwrap rescue recover sweep refund distribute invest release")
	amounts    = english.NewSet("amount quantity wad shares assets")
	recipients = english.NewSet("to recipient receiver")
	giving     = english.NewSet("mint withdraw transfer send claim bridge rescue recover sweep refund release")
)

// action words a function that may change state. It is empty when the name has no verb.
func (w writer) action() string {
	name, params := w.name, w.params()
	for len(name) > 1 && qualifiers[name[0]] && (english.Verbs[name[1]] || qualifiers[name[1]]) {
		name = name[1:]
	}
	verb, object := name[0], name[1:]
	switch {
	case hooks[verb] && len(object) > 0:
		if verb != "on" {
			object = name
		}
		return "Handles the " + w.noun(object, "") + " hook" + w.listed(" for ", params)
	case verb == "get" && len(w.decl.Returns) > 0 && len(w.facts.Movements) == 0:
		return w.query()
	case !english.Verbs[verb]:
		return ""
	case verb == "initialize":
		return "Initializes the " + w.noun(object, "contract") + w.listed(" with ", params)
	case setters[verb] && len(object) > 0:
		return w.setter(verb, object, params)
	}

	phrase := capital(english.ThirdPerson(verb))
	if len(object) > 1 && object[0] == "and" && english.Verbs[object[1]] {
		phrase, object = phrase+" and "+english.ThirdPerson(object[1]), object[2:]
	}
	object, preposition, rest := splitAt(object, english.Prepositions)
	if movers[verb] {
		phrase += " " + w.moved(object, &params)
	} else if target, ok := take(&params, func(p param) bool { return names(p, object) }); ok {
		phrase += " " + w.noun(object, "") + " " + target.quoted()
	} else if len(object) == 0 && len(params) == 1 && !params[0].is("int") && !params[0].is("bool") {
		phrase, params = phrase+" "+w.labelled(params[0]), nil
	} else if len(object) > 0 {
		phrase += " " + article(verb, object) + w.noun(object, "")
	} else if len(rest) == 0 {
		return ""
	}
	if len(rest) > 0 && !slices.ContainsFunc(params, func(p param) bool { return names(p, rest) }) {
		phrase += " " + preposition + " " + article("", rest) + w.noun(rest, "")
	} else if giving[verb] {
		if to, ok := take(&params, w.receives); ok {
			phrase += " to " + to.quoted()
		}
	}
	return phrase + w.listed(leadFor(params), params)
}

func leadFor(params []param) string {
	if len(params) > 0 && params[0].is("address") && unlabelled[params[0].words[len(params[0].words)-1]] {
		return " for "
	}
	return " with "
}

// names reports whether a parameter is the thing that words name, or its ID: orderId for "order".
func names(p param, words []string) bool {
	own := slices.DeleteFunc(expand(p.words), func(word string) bool { return word == "id" || word == "address" || word == "new" })
	return len(own) > 0 && len(words) > 0 && own[len(own)-1] == words[len(words)-1] && !p.is("bool")
}

var making = english.NewSet("create add deploy register open make place submit propose request start")

func article(verb string, noun []string) string {
	switch {
	case noun[0] == "all" || strings.HasSuffix(noun[len(noun)-1], "s") && making[verb]:
		return ""
	case !making[verb]:
		return "the "
	case strings.Contains("aeio", noun[0][:1]):
		return "an "
	}
	return "a "
}

func (w writer) receives(p param) bool {
	return p.is("address") && (recipients[strings.Join(p.words, " ")] || w.facts.Roles(p.Name).Has(facts.Recipient))
}

// moved words what a verb such as withdraw moves.
func (w writer) moved(object []string, params *[]param) string {
	what := w.noun(object, "tokens")
	token, named := take(params, func(p param) bool {
		return !p.is("int") && (p.words[len(p.words)-1] == "token" || p.words[0] == "token" && p.is("address") || strings.Join(p.words, "") == "asset")
	})
	amount, counted := take(params, func(p param) bool { return p.is("int") && len(p.words) == 1 && amounts[p.words[0]] })
	switch {
	case counted && named:
		return amount.quoted() + " of token " + token.quoted()
	case named:
		return "token " + token.quoted()
	case counted && len(object) == 0 && strings.HasSuffix(amount.words[0], "s"):
		return amount.quoted() + " " + amount.words[0]
	case counted && len(object) == 0:
		return amount.quoted()
	case counted:
		return amount.quoted() + " " + what
	case len(object) == 0:
		return "funds"
	}
	return what
}

func (w writer) setter(verb string, object []string, params []param) string {
	what := w.noun(object, "value")
	last := len(params) - 1
	// A parameter is the new value if the code stores it, or there is no code and the verb is "set".
	isValue := last >= 0 && (w.facts.Roles(params[last].Name).Has(facts.Stored) && !w.facts.Roles(params[last].Name).Has(facts.Key) ||
		verb == "set" && (names(params[last], object) || params[last].is("bool")))
	isKey := func(p param) bool {
		return w.facts.Roles(p.Name).Has(facts.Key) || w.decl.Body.Empty() && (p.is("address") || p.words[len(p.words)-1] == "id")
	}
	switch {
	case isValue && len(w.decl.Params) == 1:
		return "Sets the " + what + " to " + params[0].quoted()
	case isValue && len(w.decl.Params) == 2 && last == 1 && isKey(params[0]):
		if params[1].is("bool") && !strings.HasSuffix(what, "status") {
			what += " status"
		}
		return "Sets the " + what + " of " + w.labelled(params[0]) + " to " + params[1].quoted()
	case last > 0 && isKey(params[0]) && !isKey(params[1]):
		return capital(english.ThirdPerson(verb)) + " the " + what + " of " + w.labelled(params[0]) + w.listed(" with ", params[1:])
	}
	return capital(english.ThirdPerson(verb)) + " the " + what + w.listed(leadFor(params), params)
}
