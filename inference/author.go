package inference

import (
	"strings"

	"solnotice/analysis/natspec"
	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/inference/english"
	"solnotice/inference/retrieval"
	"solnotice/internal/lazy"
)

const maxAuthorWords = 32

var (
	// forDevelopers matches cross-references, markup, identifiers outside backticks, and talk about the code itself.
	forDevelopers = lazy.Pattern(`[{}\[\]<>*_:]|\w\(|\w\.\w|\b[a-z]{3,}[A-Z]|(?i)\b(overrid\w+|internal\w*|modifier|calldata|assembly|storage slot|todo|this function)\b`)
)

// authorSentence returns the first sentence of a function's @dev, if it tells a user what the function does.
func authorSentence(p *program.Program, decl *syntax.Decl) (string, bool) {
	tags := natspec.Of(decl, p.Version(decl.File)).Find(natspec.TagDev)
	if len(tags) == 0 {
		return "", false
	}
	text, _ := retrieval.FirstSentence(tags[0].Text)
	words := strings.Fields(text)
	if len(words) < 3 || len(words) > maxAuthorWords || forDevelopers().MatchString(english.Backticked().ReplaceAllString(strings.Join(words, " "), "x")) {
		return "", false
	}
	// "Call this before…" instructs a developer; "Calls…" describes.
	verb := strings.ToLower(words[0])
	if stem := english.Stem(verb); stem == verb || stem == "emit" || !english.Verbs[stem] && stem != "get" {
		return "", false
	}
	words[0] = strings.ToUpper(verb[:1]) + verb[1:]
	return strings.Join(words, " ") + ".", true
}
