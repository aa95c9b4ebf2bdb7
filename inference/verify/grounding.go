package verify

import (
	"fmt"
	"slices"
	"strings"

	"solnotice/analysis/facts"
	"solnotice/inference/english"
	"solnotice/inference/tokens"
	"solnotice/internal/lazy"
)

var (
	// properName matches a name, a symbol or a number.
	properName = lazy.Pattern(`\b[A-Za-z]*[A-Z0-9][A-Za-z0-9]*`)
	// common abbreviations name no asset.
	common = english.NewSet("id ids uri uris url json abi i a b x y")
	// evidence is what else in the code shows that a word applies.
	evidence = map[string][]string{
		"eth":    {"payable", "msg . value", "value :", ". value (", "native", ". balance "},
		"nft":    {"721", "1155", "tokenid", "token_id", "mint", "ownerof", "uri", "collection", "safetransferfrom", "tokensof"},
		"lp":     {"liquidity", "pair", "pool", "pid"},
		"merkle": {"root", "proof"},
		"layer":  {"lz"},
		"zero":   {"lz"},
		"erc20":  {"token"},
		"erc721": {"nft", "721"},
	}
)

// grounding rejects a token, a protocol or a number that is not in the code.
func (v *Verifier) grounding(s sentence) error {
	_, rest, _ := strings.Cut(english.Backticked().ReplaceAllString(s.text, "_"), " ")
	code := strings.ReplaceAll(v.code, "_", "")
	for _, name := range properName().FindAllString(rest, -1) {
		for _, word := range tokens.Lower(name) {
			singular := strings.TrimSuffix(word, "s")
			found := strings.Contains(code, singular)
			if word[0] <= '9' {
				found = slices.Contains(strings.FieldsFunc(code, func(r rune) bool { return r < '0' || r > '9' }), word)
			}
			found = found || word == "eth" && slices.ContainsFunc(v.facts.Movements, func(m facts.Movement) bool { return m.ETH })
			if !found && !common[word] && !slices.ContainsFunc(evidence[singular], func(sign string) bool { return strings.Contains(v.code, sign) }) {
				return fmt.Errorf("%q is not in the code", name)
			}
		}
	}
	return nil
}
