package server

import (
	"strings"
	"unicode"
)

// inert makes one line of text from a file or a model. What would drive a terminal or reorder the line shows as U+FFFD.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.Join(strings.Fields(text), " "))
}

// unlinked breaks up Markdown links, which VS Code follows in messages, even to run a command.
func unlinked(text string) string { return strings.ReplaceAll(text, "](", "] (") }

func inertProblems(problems []error) (texts []string) {
	for _, problem := range problems {
		texts = append(texts, inert(problem.Error()))
	}
	return texts
}
