package inference

import (
	"strings"
	"testing"

	"solnotice/internal/testkit/snippet"
)

func TestContinueKeepsWhatWasTyped(t *testing.T) {
	drafter, err := New(Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer drafter.Close()
	p, decl := snippet.First(t, "function setRewardRate(uint256 _newRate) external { rewardRate = _newRate; } uint256 rewardRate;")
	for typed, start := range map[string]string{
		"":                          "",
		"Changes ":                  "Changes ",
		"updates  the rew":          "updates  the reward",
		"Changes the rate to `_n":   "Changes the rate to `_newRate`",
		"Changes the zorblat rate ": "Changes the zorblat rate ",
	} {
		drafts, err := drafter.Continue(t.Context(), p, decl, typed)
		if err != nil || len(drafts) == 0 || !strings.HasPrefix(drafts[0].Notice, start) || !strings.HasSuffix(drafts[0].Notice, ".") {
			t.Errorf("after %q: %v, %v", typed, drafts, err)
		}
	}
	for _, typed := range []string{"Sets `nothing` ", "设置", "Mail me @ ", strings.Repeat("very long ", 50)} {
		if drafts, err := drafter.Continue(t.Context(), p, decl, typed); err != nil || len(drafts) > 0 {
			t.Errorf("after %q: %v, %v", typed, drafts, err)
		}
	}
}
