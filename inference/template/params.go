package template

import (
	"slices"
	"strings"

	"solnotice/analysis/syntax"
	"solnotice/inference/english"
	"solnotice/inference/tokens"
)

// maxListed is how many parameters a reader can take in.
const maxListed = 4

var (
	plumbing   = english.NewSet("data proof proofs signature signatures sig v r s deadline nonce salt extra")
	unlabelled = english.NewSet("account user addr address who value new id")
	relabelled = map[string]string{"to": "recipient", "from": "source", "for": "beneficiary"}
)

type param struct {
	syntax.Param
	words []string
}

func (p param) quoted() string { return "`" + p.Name + "`" }

func (p param) last() string { return p.words[len(p.words)-1] }

func (p param) is(elementary string) bool {
	return p.Type != nil && p.Type.Kind == syntax.Elementary && strings.Contains(p.Type.Name, elementary)
}

// params lists the parameters that matter to a reader.
func (w writer) params() []param {
	var all, telling []param
	for _, p := range w.decl.Params {
		if words := tokens.Lower(p.Name); len(words) > 0 && p.Location != "storage" {
			all = append(all, param{p, words})
			if !plumbing[words[len(words)-1]] {
				telling = append(telling, all[len(all)-1])
			}
		}
	}
	if len(all) == 1 {
		return all
	}
	return telling
}

// labelled puts a parameter's own words before it, since a wallet shows only its value: fee `_fee`.
func (w writer) labelled(p param) string {
	var words []string
	for i, word := range expand(p.words) {
		if len(word) == 1 && i > 0 {
			words = append(words, strings.ToUpper(word)) // token A
		} else if len(word) > 1 && !unlabelled[word] {
			words = append(words, word)
		}
	}
	if len(words) == 1 && relabelled[words[0]] != "" {
		words = []string{relabelled[words[0]]}
	}
	if n := len(words); n > 1 && (words[n-1] == "in" || words[n-1] == "out") {
		words = append([]string{words[n-1] + "put"}, words[:n-1]...)
	}
	if i := slices.IndexFunc(words, func(word string) bool { return word == "minimum" || word == "maximum" }); i > 0 {
		words = slices.Concat(words[i:i+1], words[:i], words[i+1:])
	}
	if len(words) == 0 && p.last() == "value" {
		words = []string{"value"}
	}
	if len(words) == 0 && p.last() == "id" {
		words = []string{"id"}
	}
	return strings.TrimSpace(w.noun(words, "") + " " + p.quoted())
}

func (w writer) listed(lead string, params []param) string {
	if len(params) > 2 { // a flag's name seldom reads as a noun
		params = slices.DeleteFunc(slices.Clone(params), func(p param) bool { return p.is("bool") })
	}
	var items []string
	for _, p := range params[:min(len(params), maxListed)] {
		items = append(items, w.labelled(p))
	}
	if len(items) == 0 {
		return ""
	}
	return lead + english.List(items)
}

// take removes the only parameter that fits. With several, none can be told from the others.
func take(params *[]param, fits func(param) bool) (param, bool) {
	i := slices.IndexFunc(*params, fits)
	if i < 0 || slices.ContainsFunc((*params)[i+1:], fits) {
		return param{}, false
	}
	p := (*params)[i]
	*params = slices.Delete(*params, i, i+1)
	return p, true
}
