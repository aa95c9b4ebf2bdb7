package rules

import (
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
		if len(candidate) > maxNameLength {
			continue
		}
		switch distance := levenshtein.ComputeDistance(name, plain(candidate)); {
		case distance < bestDistance:
			best, bestDistance = candidate, distance
		case distance == bestDistance && candidate != best:
			best = ""
		}
	}
	return best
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
