// Package metrics scores drafts against reference sentences. Scores run from 0 to 100.
package metrics

import (
	"math"
	"regexp"
	"strings"
)

var word = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+|[0-9]+`)

// Words lower-cases text, splits identifiers at case changes, digits and underscores, and drops punctuation.
func Words(text string) []string {
	var words []string
	for _, run := range word.FindAllString(text, -1) {
		// In URIPrefix, the last capital starts the next word.
		if capitals := len(strings.TrimRight(run, "abcdefghijklmnopqrstuvwxyz")); capitals > 1 && capitals < len(run) {
			words, run = append(words, strings.ToLower(run[:capitals-1])), run[capitals-1:]
		}
		words = append(words, strings.ToLower(run))
	}
	return words
}

// RougeL is the F1 score of the longest common subsequence.
func RougeL(draft, reference []string) float64 {
	longest := make([]int, len(reference)+1)
	for _, d := range draft {
		diagonal := 0
		for j, r := range reference {
			next := max(longest[j], longest[j+1])
			if d == r {
				next = diagonal + 1
			}
			diagonal, longest[j+1] = longest[j+1], next
		}
	}
	return 200 * float64(longest[len(reference)]) / float64(max(len(draft)+len(reference), 1))
}

// MeanRougeL averages RougeL over pairs.
func MeanRougeL(drafts, references [][]string) float64 {
	sum := 0.0
	for i, draft := range drafts {
		sum += RougeL(draft, references[i])
	}
	return sum / float64(max(len(drafts), 1))
}

// BLEU is corpus BLEU-4 without smoothing, as NLTK computes it.
func BLEU(drafts, references [][]string) float64 {
	logPrecision := 0.0
	for n := 1; n <= 4; n++ {
		matched, total := 0, 0
		for i, draft := range drafts {
			allowed := ngrams(references[i], n)
			for gram, count := range ngrams(draft, n) {
				matched += min(count, allowed[gram])
			}
			total += max(len(draft)-n+1, 1)
		}
		if matched == 0 {
			return 0
		}
		logPrecision += math.Log(float64(matched)/float64(total)) / 4
	}
	drafted, wanted := 0, 0
	for i, draft := range drafts {
		drafted, wanted = drafted+len(draft), wanted+len(references[i])
	}
	return 100 * math.Exp(logPrecision+min(0, 1-float64(wanted)/float64(drafted)))
}

func ngrams(words []string, n int) map[string]int {
	counts := map[string]int{}
	for i := 0; i+n <= len(words); i++ {
		counts[strings.Join(words[i:i+n], " ")]++
	}
	return counts
}
