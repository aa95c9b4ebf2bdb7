package syntax

import (
	"strconv"
	"strings"
	"sync"
)

// wordClass is what a token is to the grammar, wherever it stands.
type wordClass uint8

const (
	otherWord wordClass = iota
	nameWord            // also `from`, `at` and their like, which are keywords only where no name can stand
	typeWord
	unitWord
)

var wordClasses = sync.OnceValue(func() map[string]wordClass {
	classes := make(map[string]wordClass, 256)
	for class, words := range map[wordClass]string{
		typeWord: "address bool string byte bytes int uint",
		unitWord: "wei gwei szabo finney ether seconds minutes hours days weeks years",
		otherWord: `abstract as assembly break calldata case catch constant constructor continue contract default delete
			do else emit enum event external fallback false for function if immutable import indexed interface internal is
			leave let library mapping memory modifier new override payable pragma private public pure receive return
			returns revert storage struct switch throw transient true try type unchecked using var view virtual while`,
	} {
		for word := range strings.FieldsSeq(words) {
			classes[word] = class
		}
	}
	for bytes := 1; bytes <= 32; bytes++ {
		bits := strconv.Itoa(8 * bytes)
		classes["bytes"+strconv.Itoa(bytes)], classes["int"+bits], classes["uint"+bits] = typeWord, typeWord, typeWord
	}
	return classes
})

// elementaryTypes are shared by all declarations, since most types are of one word.
var elementaryTypes = sync.OnceValue(func() map[string]*Type {
	types := make(map[string]*Type, 128)
	for word, class := range wordClasses() {
		if class == typeWord {
			types[word] = &Type{Kind: Elementary, Text: word, Name: word}
		}
	}
	return types
})

func classify(token string) wordClass {
	if token == "" || isDigit(token[0]) || wordLength(token) < len(token) || strings.HasPrefix(strings.TrimPrefix(token, "u"), "fixed") {
		return otherWord
	}
	if class, listed := wordClasses()[token]; listed {
		return class
	}
	return nameWord
}

// IsUnit reports whether a word may follow a number, as `ether` and `days` do.
func IsUnit(word string) bool { return classify(word) == unitWord }

func isArithmetic(token string) bool {
	switch token {
	case "+", "-", "*", "/", "%", "**", "<<", ">>", "&", "|", "^":
		return true
	}
	return false
}

// isPlainNumber accepts 12, 1_000, 1e18 and 0xff.
func isPlainNumber(token string) bool {
	if hex, ok := strings.CutPrefix(token, "0x"); ok {
		return hex != "" && strings.Trim(hex, "0123456789abcdefABCDEF_") == ""
	}
	isWhole := func(s string) bool { return s != "" && isDigit(s[0]) && strings.Trim(s, "0123456789_") == "" }
	mantissa, exponent, scaled := strings.Cut(token, "e")
	return isWhole(mantissa) && (!scaled || isWhole(exponent))
}

func isClosedString(token string) bool {
	literal := token[wordLength(token):] // after any hex or unicode
	if literal == "" || !isQuote(literal[0]) {
		return false
	}
	_, closed := stringLength(literal)
	return closed
}
