package inference

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"solnotice/inference/beam"
	"solnotice/inference/features"
	"solnotice/inference/tokens"
	"solnotice/internal/testkit/snippet"
	"solnotice/models"
)

func subjectOf(t *testing.T, members string) subject {
	t.Helper()
	vocabulary, err := tokens.ReadVocabulary(models.Shipped().Vocabulary)
	if err != nil {
		t.Fatal(err)
	}
	p, decl := snippet.First(t, members)
	input, _ := features.Extract(p, decl)
	return newSubject(p, decl, vocabulary, input)
}

// said makes sentences look as if the model had written them.
func said(t *testing.T, s subject, logProb float64, sentences ...string) []beam.Hypothesis {
	t.Helper()
	var all []beam.Hypothesis
	for _, sentence := range sentences {
		words, err := tokens.SentenceWords(sentence, s.input.Params)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, beam.Hypothesis{Tokens: s.vocabulary.Target(words, s.vocabulary.Source(s.input.Words)), LogProb: logProb})
	}
	return all
}

func TestTheOrderOfDrafts(t *testing.T) {
	const (
		setter = `function setCap(uint256 n) external { require(msg.sender == owner); cap = n; } uint256 cap; address owner;`
		guard  = " Only the owner can call this."
		sure   = -0.1
		unsure = -30.0
	)
	for _, c := range []struct {
		name, doc string
		logProb   float64
		model     []string
		want      []string
	}{
		{"a sure model leads, and the verifier reranks it", "", sure,
			[]string{"Increases the cap by `n`.", "Sets the limit to `n`.", "Sets the capzq to `n`.", "Sets limits to `n`."},
			[]string{"model false Sets the limit to `n`."}},
		{"an unsure model comes second", "", unsure, []string{"Sets the limit to `n`."},
			[]string{"template true Sets the cap to `n`.", "model true Sets the limit to `n`."}},
		{"the author's sentence is offered", "/// @dev Changes the cap to `n`. Emits {Cap}.\n", sure, []string{"Sets the limit to `n`."},
			[]string{"model false Sets the limit to `n`.", "author false Changes the cap to `n`."}},
		{"and leads when the model is unsure", "/** @dev changes the\n * cap to `n` */", unsure, nil,
			[]string{"author false Changes the cap to `n`.", "template true Sets the cap to `n`."}},
	} {
		s := subjectOf(t, c.doc+setter)
		var got []string
		for _, d := range choose(s, s.fromModel(said(t, s, c.logProb, c.model...))) {
			got = append(got, fmt.Sprint(d.Source, " ", d.LowConfidence, " ", d.Summary))
			if d.Notice != d.Summary+guard {
				t.Errorf("%s: the notice is %q", c.name, d.Notice)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s:\ngot  %q\nwant %q", c.name, got, c.want)
		}
	}
}

func TestADevForDevelopersIsNotOffered(t *testing.T) {
	for _, dev := range []string{
		"See {IERC20-transfer}.", "Call this before the sale.", "Sets `other` to a value.", "Sets the _cap variable.", "Calls setCap(n) once.",
		"Emits a Cap event.", "Overrides the base function.", "Must be positive.", "",
	} {
		if drafts := subjectOf(t, "/// @dev "+dev+"\nfunction setCap(uint256 n) external virtual;").fromAuthor(); len(drafts) > 0 {
			t.Errorf("%q gave %v", dev, drafts)
		}
	}
}

func TestAnAbbreviationDoesNotEndTheAuthorsSentence(t *testing.T) {
	drafts := subjectOf(t, "/// @dev Sets the cap incl. `n` spare. More follows.\nfunction setCap(uint256 n) external virtual;").fromAuthor()
	if len(drafts) != 1 || drafts[0].Summary != "Sets the cap incl. `n` spare." {
		t.Errorf("got %v", drafts)
	}
}

func TestTemplates(t *testing.T) {
	for code, want := range map[string]string{
		"function setBaseURI(string memory u) external { base = u; } string base;":                          "Sets the base URI to `u`.",
		"function setKeeper(address account, bool on) external virtual;":                                    "Sets the keeper status of `account` to `on`.",
		"function getRewardRate(uint256 _pid) external view virtual returns (uint256);":                     "Returns the reward rate for pool `_pid`.",
		"function isPoolActive() external view virtual returns (bool);":                                     "Returns whether the pool is active.",
		"function withdraw(address token, uint256 amount, address to) external virtual;":                    "Withdraws `amount` of `token` to `to`.",
		"function setFees(uint a, uint b) external { buyFee = a; sellFee = b; } uint buyFee; uint sellFee;": "Sets the buy fee to `a` and the sell fee to `b`.",
		"function cancelOrder(uint256 orderId) external virtual;":                                           "Cancels order `orderId`.",
		"function renounceOwnership() external { revert(); }":                                               "Always reverts.",
		"constructor(address _vault, uint256 _fee) {}":                                                      "Creates the contract with vault `_vault` and fee `_fee`.",
		"function addPair(address tokenA, address tokenB) external virtual;":                                "Adds a pair with token A `tokenA` and token B `tokenB`.",
		"uint256 public MAX_SUPPLY;":                                                                        "Returns the maximum supply.",
		"function convertToShares(uint256 assets) external view virtual returns (uint8);":                   "Converts assets `assets` to shares.",
	} {
		if got := subjectOf(t, code).fromTemplate()[0].Summary; got != want {
			t.Errorf("%s\ngot  %s\nwant %s", code, got, want)
		}
	}
}

func TestEveryDeclarationGetsADraft(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(choices string) string {
		all := strings.Split(choices, "|")
		return all[random.IntN(len(all))]
	}
	name := func() string {
		const later = "|||The|To|Of|And|A|By|All|Is|Token|Set|_|$|0|X|Amount|New|Id|Active"
		return pick("_|$|get|is|set|on|add|withdraw|convert|check|batch|x|the|to|has|create") + pick(later) + pick(later) + pick(later) + "_"
	}
	for range 400 {
		var params []string
		for i := range random.IntN(4) {
			params = append(params, pick("uint|address|bool|bytes memory")+" "+name()+strings.Repeat("_", i))
		}
		code := fmt.Sprintf(pick("event %s(%s);|error %s(%s);|function %s(%s) external {}|function %s(%s) external { revert(); }|"+
			"function %s(%s) external view returns (bool) {}|function %s(%s) external view {}|function %s(%s) external returns (uint) {}|"+
			"uint public %s; /* %s */|/* %s */ constructor(%s) {}"), name(), strings.Join(params, ", "))
		if drafts := choose(subjectOf(t, code), nil); len(drafts) != 1 {
			t.Errorf("%s got %v", code, drafts)
		}
	}
}

func TestASentenceFromTheSignatureAloneIsVerifiedAndMarked(t *testing.T) {
	s := subjectOf(t, `function setCap(uint256 n) external { cap += n; } uint256 cap;`)
	informed := said(t, s, -30, "Adds `n` to the cap.")
	second := s.fromSignature(said(t, s, -0.1, "Sets the cap to `n`.", "Increases the cap by `n`."), informed)
	drafts := choose(s, append(s.fromModel(informed), second...))
	if first := drafts[0]; first.Summary != "Increases the cap by `n`." || first.Source != FromModel || !first.LowConfidence {
		t.Errorf("got %+v", first)
	}
	if slices.ContainsFunc(drafts, func(d Draft) bool { return d.Summary == "Sets the cap to `n`." }) {
		t.Error("a sentence that the body contradicts is offered")
	}
}
