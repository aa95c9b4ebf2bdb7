package retrieval

import (
	"slices"
	"strings"

	"solnotice/analysis/syntax"
	"solnotice/internal/lazy"
)

// pairParams gives each parameter of source its counterpart in target, if it has one of its type: the one that the
// same code uses in its place, else the one of its name, else the first that is left.
func pairParams(source, target *syntax.Decl, sameUse map[string]string) map[string]string {
	pairs, taken := map[string]string{}, map[string]bool{"": true}
	for _, fits := range []func(a, b string) bool{
		func(a, b string) bool { return sameUse[a] == b },
		func(a, b string) bool { return plainName(a) == plainName(b) },
		func(string, string) bool { return true },
	} {
		for _, a := range source.Params {
			for _, b := range target.Params {
				if a.Name != "" && pairs[a.Name] == "" && !taken[b.Name] && fits(a.Name, b.Name) && typeOf(a) == typeOf(b) {
					pairs[a.Name], taken[b.Name] = b.Name, true
				}
			}
		}
	}
	return pairs
}

// typeOf leaves out sizes and `payable`, which change nothing in a sentence.
func typeOf(param syntax.Param) string {
	if param.Type == nil {
		return ""
	}
	return typeDetail().ReplaceAllString(param.Type.Text, "")
}

var (
	typeDetail = lazy.Pattern(`\d+|\s|payable`)
	mention    = lazy.Pattern("`[^`]*`|[\\w$]+")
)

// renameParams respells each parameter that a sentence mentions, in backticks. Outside backticks only a name that
// cannot be an English word counts. It reports whether all of them have a new name.
func renameParams(sentence string, params []syntax.Param, rename func(i int) string) (renamed string, complete bool) {
	complete = true
	renamed = mention().ReplaceAllStringFunc(sentence, func(word string) string {
		name := strings.Trim(word, "`")
		i := slices.IndexFunc(params, func(p syntax.Param) bool { return p.Name == name && name != "" })
		if i < 0 || name == word && !strings.Contains(name, "_") && name[1:] == strings.ToLower(name[1:]) {
			return word
		}
		if name = rename(i); name == "" {
			complete = false
			return word
		}
		return "`" + name + "`"
	})
	return renamed, complete
}

// QuoteParams puts the bare names of decl's parameters in backticks.
func QuoteParams(sentence string, decl *syntax.Decl) string {
	quoted, _ := renameParams(sentence, decl.Params, func(i int) string { return decl.Params[i].Name })
	return quoted
}

// OwnSummary is the summary with the parameter names of the function itself, where a base has others.
func (e Entry) OwnSummary() string {
	own, _ := renameParams(e.Summary, e.Origin.Params, func(i int) string { return e.Decl.Params[i].Name })
	return own
}
