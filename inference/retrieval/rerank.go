package retrieval

import (
	"slices"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"solnotice/analysis/syntax"
	"solnotice/inference/english"
	"solnotice/inference/tokens"
)

const (
	lexicalWeight = 0.7
	// maxNodes bounds the edit distance, whose cost is quadratic.
	maxNodes = 600
)

// Rerank is the second stage: it orders matches by the Jaccard similarity of their tokens and the edit similarity of
// their syntax-node sequences.
func Rerank(target Function, matches []Match) []Match {
	letters := alphabet{}
	words, shape := tokenSet(target.Decl), letters.spell(target.Decl)
	ranked := slices.Clone(matches)
	for i, match := range ranked {
		ranked[i].Score = lexicalWeight*jaccard(words, tokenSet(match.Decl)) + (1-lexicalWeight)*editSimilarity(shape, letters.spell(match.Decl))
	}
	bestFirst(ranked)
	return ranked
}

// lex returns the tokens in a span, without comments and strings.
func lex(file *syntax.File, span syntax.Span) []string {
	text := file.Slice(span)
	var code []string
	for _, token := range syntax.Tokens(text) {
		if token.Kind != syntax.TokenComment && token.Kind != syntax.TokenString {
			code = append(code, text[token.Span.Start:token.Span.End])
		}
	}
	return code
}

// tokenSet holds a function's operators and the words of its names.
func tokenSet(decl *syntax.Decl) english.Set {
	set := english.Set{}
	for _, token := range lex(decl.File, decl.Span) {
		words := tokens.Lower(token)
		if len(words) == 0 {
			set[token] = true
		}
		for _, word := range words {
			set[word] = true
		}
	}
	return set
}

func jaccard(a, b english.Set) float64 {
	shared := 0
	for word := range a {
		if b[word] {
			shared++
		}
	}
	return float64(shared) / float64(len(a)+len(b)-shared)
}

// alphabet gives each kind of node a letter, so that a sequence of nodes is a string.
type alphabet map[string]rune

func (a alphabet) spell(decl *syntax.Decl) string {
	kinds := slices.Concat([]string{"function"}, slices.Repeat([]string{"parameter"}, len(decl.Params)),
		slices.Repeat([]string{"modifier"}, len(decl.Modifiers)), slices.Repeat([]string{"result"}, len(decl.Returns)))
	if body := decl.BodyTree(); body != nil {
		for node := range body.All() {
			kinds = append(kinds, node.Kind)
		}
	}
	letters := make([]rune, min(len(kinds), maxNodes))
	for i := range letters {
		if a[kinds[i]] == 0 {
			a[kinds[i]] = rune(len(a) + 1)
		}
		letters[i] = a[kinds[i]]
	}
	return string(letters)
}

func editSimilarity(a, b string) float64 {
	return 1 - float64(levenshtein.ComputeDistance(a, b))/float64(utf8.RuneCountInString(a)+utf8.RuneCountInString(b))
}
