// Package tokens turns words into the model's token ids, and its output back into a sentence.
// Training and serving both use it; the training code sees only ids.
package tokens

import (
	"fmt"
	"slices"
	"strings"

	"solnotice/internal/lazy"
)

// MaxSlots is how many parameters get a slot token. The model cannot name later ones.
const MaxSlots = 24

// Slot is the word that stands for a function's i-th parameter, whatever it is called.
func Slot(i int) string { return fmt.Sprintf("<p%d>", i) }

// Input is what the model reads about one function, and what is needed to spell its answer.
type Input struct {
	Words     []string          // lower-case words, punctuation and slots
	Params    []string          // the name behind each slot; empty for an unnamed parameter
	Spellings map[string]string // how the code spells a word or a pair of words, where that is not lower case
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Split cuts text into words at case changes and at anything but an ASCII letter or digit, keeping their case.
// Digits and a plural s stay with their word: "maxERC20TokenURIs" is max, ERC20, Token, URIs.
func Split(text string) []string {
	var words []string
	lowerAt := func(i int) bool { return i < len(text) && isLower(text[i]) }
	start := 0
	for i := 0; i <= len(text); i++ {
		inWord := i < len(text) && (isUpper(text[i]) || isLower(text[i]) || isDigit(text[i]))
		if inWord && (i == start || !isUpper(text[i])) {
			continue
		}
		if inWord && isUpper(text[i-1]) && (!lowerAt(i+1) || text[i+1] == 's' && !lowerAt(i+2)) {
			continue
		}
		if i > start {
			words = append(words, text[start:i])
		}
		if start = i; !inWord {
			start++
		}
	}
	return words
}

// Lower is Split in lower case.
func Lower(text string) []string {
	words := Split(text)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

var sentencePart = lazy.Pattern("`[^`]*`|[A-Za-z0-9_]+|'s\\b|\\S")

// SentenceWords turns a summary into words and slots. It fails on a backticked name that has no slot.
func SentenceWords(summary string, params []string) ([]string, error) {
	var words []string
	for _, part := range sentencePart().FindAllString(summary, -1) {
		switch {
		case len(part) > 1 && part[0] == '`':
			i := slices.Index(params, strings.Trim(part, "`"))
			if i < 0 || i >= MaxSlots {
				return nil, fmt.Errorf("%s is not a parameter", part)
			}
			words = append(words, Slot(i))
		case part[0] != '\'' && len(Split(part)) > 0:
			words = append(words, Lower(part)...)
		default:
			words = append(words, part)
		}
	}
	return words, nil
}

// shortWords start an identifier as words of their own, unlike the s of sUSD.
var shortWords = strings.Fields("a as at be by do go id if in is lp my no of on or to tx up")

// NoteSpelling records the acronyms and prefixed names in an identifier, so that copied words get their case back.
func (in *Input) NoteSpelling(identifier string) {
	if in.Spellings == nil {
		in.Spellings = map[string]string{}
	}
	words := Split(identifier)
	// A CONSTANT_NAME is in capitals whether or not its words are acronyms.
	constant := identifier == strings.ToUpper(identifier)
	for _, word := range words {
		if len(word) > 1 && isUpper(word[0]) && !isLower(word[1]) && (!constant || len(word) <= 4) {
			in.Spellings[strings.ToLower(word)] = word
		}
	}
	if len(words) > 1 && len(words[0]) <= 2 && isLower(words[0][0]) && !slices.Contains(shortWords, words[0]) {
		if joined := words[0] + words[1]; strings.Contains(identifier, joined) {
			in.Spellings[words[0]+" "+strings.ToLower(words[1])] = joined
		}
	}
}
