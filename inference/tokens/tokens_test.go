package tokens

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"maxERC20TokenURIs": "max ERC20 Token URIs", "_base_uri__": "base uri", "NFTStaking": "NFT Staking", "token0": "token0",
		"getIDsOf": "get IDs Of", "MAX_FEE": "MAX FEE", "$": "", "sUSD": "s USD", "prixÉlevé": "prix lev",
	} {
		if got := strings.Join(Split(text), " "); got != want {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

func learnt(t *testing.T) *Vocabulary {
	t.Helper()
	learner := NewLearner()
	const summary = "Sets the caller's NFT URI, cross-chain (LayerZero) fee of `a`."
	words, err := SentenceWords(summary, []string{"a"})
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		learner.Add([]string{"harvest", "ratio"}, words, summary)
	}
	return learner.Vocabulary(Sizes{Generated: 100, Copied: 100})
}

func TestASentenceSurvivesItsTokens(t *testing.T) {
	v := learnt(t)
	in := Input{Words: []string{"harvest", Slot(0), Slot(1)}, Params: []string{"_to$", "__Amount_2"}}
	for _, identifier := range []string{"getXYZRatio", "sUSD", "FEE"} {
		in.NoteSpelling(identifier)
	}
	const sentence = "harvests the caller's NFT URI, cross-chain (LayerZero) XYZ sUSD fee of `__Amount_2` of `_to$`."
	words, err := SentenceWords(sentence, in.Params)
	if err != nil {
		t.Fatal(err)
	}
	if got := v.Spell(v.Words(v.Target(words, v.Source(in.Words))), in); got != sentence {
		t.Errorf("got  %s\nwant %s", got, sentence)
	}
	if _, err := SentenceWords("Sets `other`.", in.Params); err == nil {
		t.Error("a name that is no parameter got a slot")
	}
}

func TestAnyWordIsSpeltWithTokensThatTheModelCanWrite(t *testing.T) {
	v := learnt(t)
	random := rand.New(rand.NewPCG(1, 1))
	parts := []string{"harvest", "ratio", "fee", "s", "x", "9", "ing"}
	for range 300 {
		word := parts[random.IntN(len(parts))] + parts[random.IntN(len(parts))] + parts[random.IntN(len(parts))]
		source := v.Source([]string{parts[random.IntN(len(parts))]})
		target := v.Target([]string{word}, source)
		unreachable := func(id int) bool { return id == Unknown || id >= v.Generated && !slices.Contains(source, id) }
		if !slices.Equal(v.Words(target), []string{word}) || slices.ContainsFunc(target, unreachable) {
			t.Fatalf("%q became %v, with source %v", word, target, source)
		}
	}
}

func TestGarbled(t *testing.T) {
	v, in := learnt(t), Input{Words: []string{"devalue"}}
	for word, want := range map[string]bool{"fee": false, "harvests": false, "devaluing": false, "devn": true, "devalueing": true} {
		if got := v.Garbled([]string{word}, in); got != want {
			t.Errorf("Garbled(%q) = %v", word, got)
		}
	}
}
