package rules

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"solnotice/analysis/syntax"
)

// Bounds that keep guessing cheap on input that nobody wrote by hand.
const (
	maxNameLength = 80
	maxCandidates = 256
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
		if len(candidate) > maxNameLength || len(candidate)+bestDistance < len(name) {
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

// typos is the edit distance, with two swapped letters counted as one edit.
func typos(a, b string) int {
	distance := levenshtein.ComputeDistance(a, b)
	if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))) {
		return 1
	}
	return distance
}

// likelyParam guesses which parameter a stale name meant: one spelled much like it, or else the only one that
// the doc does not mention.
func likelyParam(name string, params []syntax.Param, mentioned map[string]bool) string {
	var all, unmentioned []string
	for _, param := range params[:min(len(params), maxCandidates)] {
		if param.Name == "" {
			continue
		}
		all = append(all, param.Name)
		if !mentioned[param.Name] {
			unmentioned = append(unmentioned, param.Name)
		}
	}
	if near := closest(name, unmentioned); near != "" {
		return near
	}
	if len(unmentioned) == 1 {
		return unmentioned[0]
	}
	return closest(name, all)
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
