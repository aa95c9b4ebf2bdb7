package template

import (
	"slices"
	"strings"

	"solnotice/analysis/facts"
	"solnotice/inference/english"
	"solnotice/inference/tokens"
)

// setter words a function named set…, update… and the like. It says "to `x`" only of a value that is known to be stored.
func (w writer) setter(verb string, object []string, params []param) string {
	what := w.noun(object, "value")
	var keys, values, others []param
	for i, p := range params {
		switch roles := w.facts.Roles(p.Name); {
		case w.assignment(p) != nil && !roles.Has(facts.Key):
			values = append(values, p)
		case verb == "set" && i == len(params)-1 && (names(p, object) || p.is("bool")) && !roles.Has(facts.Key):
			values = append(values, p)
		case roles.Has(facts.Key) || w.decl.Body.Empty() && len(params) > 1 && i == 0 && (p.is("address") || p.last() == "id"):
			keys = append(keys, p)
		default:
			others = append(others, p)
		}
	}
	switch {
	case len(others) > 0 || len(values) == 0 || len(values) > maxListed:
		rest := slices.DeleteFunc(slices.Clone(params), func(p param) bool { return len(keys) == 1 && p.Name == keys[0].Name })
		if len(rest) < len(params) {
			what += w.listed(" of ", keys)
		}
		return capital(english.ThirdPerson(verb)) + " the " + what + w.listed(leadFor(rest), rest)
	case len(values) == 1:
		if values[0].is("bool") && !strings.HasSuffix(what, "status") {
			what += " status"
		}
		return "Sets the " + what + w.listed(" of ", keys) + " to " + values[0].quoted()
	}
	var items []string
	for _, p := range values {
		stored := p.words
		if write := w.assignment(p); write != nil {
			stored = tokens.Lower(write.Variable[strings.LastIndexByte(write.Variable, '.')+1:])
		}
		items = append(items, "the "+w.noun(expand(stored), "value")+" to "+p.quoted())
	}
	return "Sets " + english.List(items) + w.listed(" for ", keys)
}

// assignment returns the write that stores a parameter as it is, if there is one.
func (w writer) assignment(p param) *facts.Write {
	i := slices.IndexFunc(w.facts.Writes, func(write facts.Write) bool {
		return write.Change == facts.Assigned && write.Value.Kind == facts.Parameter && write.Value.Name == p.Name
	})
	if i < 0 {
		return nil
	}
	return &w.facts.Writes[i]
}
