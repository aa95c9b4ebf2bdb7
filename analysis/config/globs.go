package config

import (
	"errors"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Globs are patterns for paths that are relative to the settings file and use forward slashes.
// As in .gitignore, a pattern with no slash before its end matches at any depth,
// and one that matches a folder matches all that is in it.
type Globs []string

// Match reports whether a pattern matches the path or a folder above it.
func (g Globs) Match(relative string) bool {
	return slices.ContainsFunc(g, func(pattern string) bool {
		pattern = anchored(pattern)
		for name := relative; ; name = path.Dir(name) {
			if name == "." || name == "/" {
				return pattern == "."
			}
			if doublestar.MatchUnvalidated(pattern, name) {
				return true
			}
		}
	})
}

// Reach reports whether a pattern could match something in the folder.
func (g Globs) Reach(folder string) bool {
	return folder == "." || g.Match(folder) || slices.ContainsFunc(g, func(pattern string) bool {
		pattern = anchored(pattern)
		for i, c := range pattern {
			if c != '/' {
				continue
			}
			// A slash inside braces cuts the pattern in a place that proves nothing.
			if matched, err := doublestar.Match(pattern[:i], folder); matched || err != nil {
				return true
			}
		}
		return false
	})
}

// anchored spells a pattern from the settings file's folder.
func anchored(pattern string) string {
	if pattern != "." && !strings.Contains(strings.TrimRight(pattern, "/"), "/") {
		pattern = "**/" + pattern
	}
	return path.Clean("./" + pattern)
}

// maxChoices bounds the ways through a pattern's braces, each of which may be tried on every path.
const maxChoices = 4096

// ValidateGlob refuses a pattern that would quietly match nothing, or take too long. Its error completes "the pattern …".
func ValidateGlob(pattern string) error {
	switch {
	case strings.TrimSpace(pattern) == "":
		return errors.New("is empty")
	case strings.HasPrefix(pattern, "!"):
		return errors.New(`starts with "!", but patterns cannot be negated`)
	case strings.Contains(pattern, `\`):
		return errors.New("has a backslash; separate folders with /")
	case slices.Contains(strings.Split(pattern, "/"), ".."):
		return errors.New(`has "..", but patterns apply only below this file's folder`)
	case !doublestar.ValidatePattern(pattern):
		return errors.New("has an unmatched bracket or brace")
	case math.Pow(float64(strings.Count(pattern, ",")+1), float64(strings.Count(pattern, "{"))) > maxChoices:
		return errors.New("has too many choices in braces; split it into several patterns")
	}
	return nil
}
