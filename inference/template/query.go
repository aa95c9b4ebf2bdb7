package template

import (
	"slices"
	"strings"

	"solnotice/analysis/syntax"
	"solnotice/inference/english"
)

var (
	getters     = english.NewSet("get view fetch query read retrieve return find calculate compute")
	auxiliaries = english.NewSet("is are has can should was supports")
	checkers    = english.NewSet("check verify validate require ensure assert")
	viewVerbs   = english.NewSet("encode decode parse convert estimate preview quote simulate generate build")
)

func (w writer) returnsBool() bool {
	if w.decl.Kind == syntax.Variable {
		return w.decl.Type != nil && w.decl.Type.Name == "bool"
	}
	return len(w.decl.Returns) == 1 && w.decl.Returns[0].Type != nil && w.decl.Returns[0].Type.Name == "bool"
}

// query words a function that changes nothing.
func (w writer) query() string {
	name, params := w.name, w.params()
	switch {
	case checkers[name[0]] || w.decl.Kind == syntax.Function && len(w.decl.Returns) == 0:
		if checkers[name[0]] {
			name = name[1:]
		}
		return "Checks the " + w.noun(name, "conditions") + w.listed(" for ", params)
	case viewVerbs[name[0]] && len(name) > 1 && !english.Prepositions[name[1]]:
		return capital(english.ThirdPerson(name[0])) + " the " + w.noun(name[1:], "result") + w.listed(" for ", params)
	case name[0] == "convert" && len(name) > 2 && name[1] == "to" && len(params) == 1:
		return "Converts " + w.labelled(params[0]) + " to " + w.noun(name[2:], "another unit")
	case name[0] == "hash" && len(name) > 1:
		name = append(slices.Clone(name[1:]), "hash")
	case getters[name[0]]:
		name = name[1:]
	}
	if w.returnsBool() {
		return w.question(name, params)
	}
	lead := " for "
	if n := len(name); n > 1 && len(params) == 1 && (name[n-1] == "of" || name[n-1] == "at") {
		lead = " " + name[n-1] + " "
	}
	if before, at, _ := splitAt(name, english.NewSet("by")); at != "" && len(params) > 0 {
		name = before // the parameters say by what
	}
	if len(name) > 0 && english.Prepositions[name[0]] {
		name = append([]string{"value"}, name...)
	}
	if len(name) > 1 && name[0] == "all" {
		return "Returns " + w.noun(name, "") + w.listed(lead, params)
	}
	if len(name) == 1 && strings.HasSuffix(name[0], "ed") {
		name = append(name, "value")
	}
	return "Returns the " + w.noun(name, "value") + w.listed(lead, params)
}

func (w writer) question(name []string, params []param) string {
	before, verb, after := splitAt(name, auxiliaries)
	last := ""
	if len(name) > 0 {
		last = name[len(name)-1]
	}
	isState := strings.HasSuffix(last, "ed") || strings.HasSuffix(last, "able") || slices.Contains([]string{"active", "open", "valid"}, last)
	switch {
	case verb != "" && len(before) > 0 && len(after) > 0:
		return "Returns whether the " + w.spell(name) + w.listed(" for ", params)
	case verb == "is" && len(after) > 1 && isState:
		return "Returns whether the " + w.noun(after[:len(after)-1], "value") + " is " + last + w.listed(" for ", params)
	case verb != "" && len(after) > 0 && len(params) == 1 && (verb != "is" || isState):
		return "Returns whether " + w.labelled(params[0]) + " " + verb + " " + w.noun(after, "that status")
	case verb == "" && len(name) > 1 && isState:
		return "Returns whether the " + w.noun(name[:len(name)-1], "value") + " is " + last + w.listed(" for ", params)
	case verb == "is":
		name = after
	}
	return "Returns the " + w.noun(name, "") + " status" + w.listed(" for ", params)
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
