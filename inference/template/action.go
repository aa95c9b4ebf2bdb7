package template

import (
	"slices"
	"strings"

	"solnotice/inference/english"
)

var (
	setters    = english.NewSet("set update change modify edit")
	qualifiers = english.NewSet("batch bulk multi emergency admin owner safe public manual manually force do external governance dev")
	hooks      = english.NewSet("on before after")
	multiples  = english.NewSet("batch bulk multi many multiple single")
)

// action words a function that may change state. It is empty when the name has no verb.
func (w writer) action() string {
	name, params := w.name, w.params()
	for len(name) > 1 && qualifiers[name[0]] && (english.Verbs[name[1]] || qualifiers[name[1]]) {
		name = name[1:]
	}
	verb, object := name[0], slices.DeleteFunc(slices.Clone(name[1:]), func(word string) bool { return multiples[word] })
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
		phrase += " " + w.moved(verb, object, &params)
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
		phrase += " " + preposition + " " + w.definite(rest)
	} else if giving[verb] {
		phrase += w.destination(&params)
	}
	if strings.Contains(phrase, " with ") {
		return phrase + w.listed(", given ", params)
	}
	return phrase + w.listed(leadFor(params), params)
}

func leadFor(params []param) string {
	if len(params) > 0 && params[0].is("address") && unlabelled[params[0].last()] {
		return " for "
	}
	return " with "
}

// names reports whether a parameter is the thing that words name, or its ID: orderId for "order".
func names(p param, words []string) bool {
	own := slices.DeleteFunc(expand(p.words), func(word string) bool { return word == "id" || word == "address" || word == "new" })
	return len(own) > 0 && len(words) > 0 && own[len(own)-1] == words[len(words)-1] && !p.is("bool")
}

var (
	making    = english.NewSet("create add deploy register open make place submit propose request start")
	uncounted = english.NewSet("liquidity collateral data information ownership eth ether all access metadata interest")
)

// definite leaves the article off a name such as Uniswap, and off an activity such as claiming.
func (w writer) definite(words []string) string {
	noun := w.noun(words, "")
	if noun == "" || len(words) == 1 && noun != words[0] {
		return noun
	}
	return article("", words) + noun
}

func article(verb string, noun []string) string {
	switch {
	case noun[0] == "all" || uncounted[noun[len(noun)-1]] && (len(noun) == 1 || making[verb]) || strings.HasSuffix(noun[len(noun)-1], "ing"):
		return ""
	case strings.HasSuffix(noun[len(noun)-1], "s") && making[verb]:
		return ""
	case !making[verb]:
		return "the "
	case strings.Contains("aeio", noun[0][:1]) || strings.HasPrefix(noun[0], "un") && !strings.HasPrefix(noun[0], "uni"):
		return "an "
	}
	return "a "
}
