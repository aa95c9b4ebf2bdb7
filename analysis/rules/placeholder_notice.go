package rules

import (
	"slices"
	"strings"
	"unicode"

	"solnotice/analysis/config"
	"solnotice/analysis/natspec"
	"solnotice/analysis/syntax"
)

var placeholderNotice = Rule{
	Name:     PlaceholderNotice,
	Severity: config.Warning,
	Summary:  "A notice is empty, or only a reminder to write one.",
	Explanation: markdown(`
solc publishes ´TODO´ like any other notice, and a wallet shows it. The rule reports a notice in userdoc that:

- is empty, or has no letters or digits, as when a ´/// -----´ divider stands above a function;
- starts with ´TODO´, ´TBD´, ´FIXME´ or ´XXX´, or is an editor's template sentence;
- is the next tag, swallowed: solc reads the line after a bare ´@notice´ as its text, even if that is ´@dev …´;
- is a ´solnotice:´ comment written with three slashes.

´´´solidity
/// @notice TODO
function sweep(address to) external;
´´´

An empty notice also keeps an override from inheriting one. Write the sentence, or delete the placeholder and let
´solnotice fix´ draft it.`),
	check: func(c *pass) {
		for _, decl := range c.commented {
			if c.version.Publishes(decl) {
				checkPlaceholder(c, decl)
			}
		}
	},
}

func checkPlaceholder(c *pass, decl *syntax.Decl) {
	doc := c.program.Doc(decl)
	tags := doc.Find(natspec.TagNotice)
	if len(tags) == 0 {
		return
	}
	text, span := doc.Notice(), tags[0].Span
	// Untagged text is often a remark or a divider, which matters only where a notice is wanted.
	if tags[len(tags)-1].Implicit && (text == "" || !NeedsNotice(c.program, decl, c.config.Scope)) {
		return
	}
	if span.Empty() {
		span = doc.Span
	}
	if fault := placeholderFault(text); fault != "" {
		c.report(decl, span, "the notice of "+describe(decl)+" "+fault)
	}
}

// IsPlaceholder reports whether a notice's text says nothing to its reader.
func IsPlaceholder(text string) bool { return placeholderFault(text) != "" }

func placeholderFault(text string) string {
	text = strings.TrimSpace(text)
	words := strings.FieldsFunc(text, func(r rune) bool { return !isWordRune(r) })
	switch {
	case text == "":
		return "is empty"
	case leadingTag(text) != "":
		return "is empty, so solc takes the next tag as its text: " + quote(text)
	case strings.HasPrefix(text, directivePrefix):
		return "is a solnotice comment, which needs two slashes, not three"
	case len(words) == 0,
		slices.Contains([]string{"TODO", "TBD", "FIXME", "XXX"}, strings.ToUpper(words[0])) && isReminder(text, words),
		strings.EqualFold(strings.TrimRight(text, "."), "Explain to an end user what this does"):
		return "is a placeholder: " + quote(text)
	}
	return ""
}

// isReminder tells "TODO write this" and "todo: later" from a sentence that starts with the word "Todo".
func isReminder(text string, words []string) bool {
	_, rest, _ := strings.Cut(text, words[0])
	return len(words) == 1 || words[0] == strings.ToUpper(words[0]) || words[0] == strings.ToLower(words[0]) || rest[0] == ':'
}

// isWordRune counts bytes that are not UTF-8 as letters: they are words in some other encoding.
func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == unicode.ReplacementChar
}
