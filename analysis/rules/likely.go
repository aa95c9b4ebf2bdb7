package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"solnotice/analysis/syntax"
	"solnotice/internal/lazy"
)

// Bounds that keep guessing cheap on input that nobody wrote by hand.
const (
	maxNameLength = 80
	maxCandidates = 256
	maxStaleNames = 8
)

// closest returns the one candidate that a name is most nearly a misspelling of, or "".
// Case and underscores are free; then one edit is allowed for every four letters.
func closest(name string, candidates []string) string {
	if len(name) > maxNameLength {
		return ""
	}
	plain := func(s string) string { return strings.ToLower(strings.ReplaceAll(s, "_", "")) }
	name = plain(name)
	best, bestDistance := "", (len(name)+2)/4+1
	for _, candidate := range candidates[:min(len(candidates), maxCandidates)] {
		if len(candidate) > maxNameLength || len(candidate)+bestDistance < len(name) || otherNumber(name, candidate) {
			continue
		}
		switch distance := typos(name, plain(candidate)); {
		case distance < bestDistance:
			best, bestDistance = candidate, distance
		case distance == bestDistance && candidate != best:
			best = ""
		}
	}
	return best
}

// otherNumber reports whether two names are numbered differently, as token0 and token1, which is no misspelling.
func otherNumber(a, b string) bool {
	digits := func(name string) string {
		return strings.TrimFunc(name, func(r rune) bool { return !unicode.IsDigit(r) })
	}
	return digits(a) != "" && digits(b) != "" && digits(a) != digits(b)
}

// typos is the edit distance, with two swapped letters counted as one edit.
func typos(a, b string) int {
	distance := levenshtein.ComputeDistance(a, b)
	if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))) {
		return 1
	}
	return distance
}

// likelyParam guesses which parameter a stale name meant: one spelled much like it, or else the only one that the doc
// does not mention and whose type suits the name. It makes no guess that would suit another of the stale names as well.
func likelyParam(name string, stale []string, params []syntax.Param, mentioned map[string]bool) string {
	params = params[:min(len(params), maxCandidates)]
	guess := func(name string) (likely string, misspelled bool) {
		var all, unmentioned, suitable []string
		for _, param := range params {
			if param.Name == "" {
				continue
			}
			if all = append(all, param.Name); !mentioned[param.Name] {
				if unmentioned = append(unmentioned, param.Name); suits(name, param.Type) && !otherNumber(name, param.Name) {
					suitable = append(suitable, param.Name)
				}
			}
		}
		if near := closest(name, unmentioned); near != "" {
			return near, true
		}
		if len(suitable) == 1 {
			return suitable[0], false
		}
		near := closest(name, all)
		return near, near != ""
	}
	likely, misspelled := guess(name)
	if likely == "" || misspelled {
		return likely
	}
	if len(stale) > maxStaleNames || slices.ContainsFunc(stale, func(other string) bool {
		rival, _ := guess(other)
		return other != name && rival == likely
	}) {
		return ""
	}
	return likely
}

// What the last word of a name says that it holds.
var (
	quantityWords = strings.Fields("amount amounts assets shares fee price rate count deadline duration quantity wad")
	accountWords  = strings.Fields("to from user account owner spender recipient receiver sender operator address addr who")
	lastWord      = lazy.Pattern(`([A-Z]?[a-z]+)[_0-9]*$`)
)

// suits is false where a name plainly speaks of a number and the type is an address, or the other way round.
func suits(name string, t *syntax.Type) bool {
	match := lastWord().FindStringSubmatch(name)
	for t != nil && t.Kind == syntax.Array {
		t = t.Elem
	}
	if match == nil || t == nil {
		return true
	}
	isNumber := strings.HasPrefix(strings.TrimPrefix(t.Name, "u"), "int")
	isAddress := strings.HasPrefix(t.Name, "address")
	word := strings.ToLower(match[1])
	return (!isAddress || !slices.Contains(quantityWords, word)) && (!isNumber || !slices.Contains(accountWords, word))
}

// closestMember returns the member of a contract, which may be nil, that a name is a misspelling of.
func closestMember(name string, contract *syntax.Decl) string {
	if contract == nil {
		return ""
	}
	var names []string
	for _, member := range contract.Members[:min(len(contract.Members), maxCandidates)] {
		if !isCapitalized(member.Name) {
			names = append(names, member.Name)
		}
	}
	return closest(name, names)
}

// paramNames returns the set of names in some parameter lists.
func paramNames(lists ...[]syntax.Param) map[string]bool {
	names := map[string]bool{}
	for _, list := range lists {
		for _, param := range list {
			names[param.Name] = true
		}
	}
	return names
}
