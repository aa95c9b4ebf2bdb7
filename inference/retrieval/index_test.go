package retrieval

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/internal/testkit"
)

func setter(t *testing.T, name string) Entry {
	return documented(function(t, "function set"+name+"(uint256 n) external { the"+name+" = n; }"), "Sets "+name+".")
}

func TestAnInterruptedBuildGoesOnWhereItStopped(t *testing.T) {
	var entries []Entry
	for i := range 400 {
		entries = append(entries, setter(t, string([]byte{'A', 'a' + byte(i/20), 'a' + byte(i%20)})))
	}
	var interrupt context.CancelFunc
	embedded, attempts := 0, 0
	index := NewIndex(func(ctx context.Context, functions [][]string) ([][]float32, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		interrupt()
		embedded += len(functions)
		return slices.Repeat([][]float32{{1, 2}}, len(functions)), nil
	})
	for err := context.Canceled; err != nil && attempts <= len(entries); attempts++ {
		var ctx context.Context
		ctx, interrupt = context.WithCancel(t.Context())
		_, err = index.With(ctx, entries, nil)
		interrupt()
	}
	if embedded != len(entries) || attempts < 3 || attempts > len(entries) {
		t.Errorf("%d attempts embedded %d functions, want each of %d once", attempts, embedded, len(entries))
	}
}

func TestSearchFindsTheClosestAndEmbedsEachFunctionOnce(t *testing.T) {
	var entries []Entry
	for name := range strings.FieldsSeq("Fee Rate Cap Delay Price Bonus Limit Period Quorum Weight Supply Reward") {
		entries = append(entries, setter(t, name))
	}
	embedded, tfidf := 0, TFIDF(entries)
	empty := NewIndex(func(ctx context.Context, functions [][]string) ([][]float32, error) {
		embedded += len(functions)
		vectors, err := tfidf(ctx, functions)
		for i, vector := range vectors { // a narrower vector is quicker to whiten
			for j, value := range vector[128:] {
				vector[j%128] += value
			}
			vectors[i] = vector[:128]
		}
		return vectors, err
	})
	with := func(x *Index, entries ...Entry) *Index {
		next, err := x.With(t.Context(), entries, nil)
		if err != nil {
			t.Fatal(err)
		}
		return next
	}
	search := func(x *Index, target Function) (summaries []string) {
		matches, err := x.Search(t.Context(), target)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range matches {
			summaries = append(summaries, match.Summary)
		}
		return summaries
	}
	first := with(empty, entries...)
	second := with(first, append(slices.Clone(entries[1:]), setter(t, "Floor"))...)
	if embedded != len(entries)+1 {
		t.Errorf("embedded %d functions, want %d", embedded, len(entries)+1)
	}
	fee := function(t, "function changeFee(uint256 n) external { theFee = n; }")
	if got := search(first, fee); len(got) != Candidates || got[0] != "Sets Fee." {
		t.Errorf("found %q", got)
	}
	if got := search(second, fee); slices.Contains(got, "Sets Fee.") {
		t.Errorf("found a function that is gone: %q", got)
	}
	if got := search(second, function(t, "function changeFloor(uint256 n) external { theFloor = n; }")); got[0] != "Sets Floor." {
		t.Errorf("missed the new function: %q", got)
	}
	if got := search(first, setter(t, "Cap").Function); slices.Contains(got, "Sets Cap.") {
		t.Errorf("a function found an older copy of itself: %q", got)
	}
	for count := range 3 {
		if got := search(with(first, entries[:count]...), fee); len(got) != count {
			t.Errorf("found %q among %d", got, count)
		}
	}
}

// Two dimensions share a large noise and differ by a small signal, which only whitening brings out.
func TestWhiteningUndoesCorrelation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var points []*point
	for range 500 {
		noise, raw := 3*random.NormFloat64(), make([]float32, 64)
		for j := range raw {
			raw[j] = float32(100 + random.NormFloat64())
		}
		raw[0], raw[1] = raw[0]+float32(noise), raw[1]+float32(noise)
		points = append(points, &point{raw: raw})
	}
	w := fit(points)
	var mean, product, square float64
	for _, p := range points {
		white := w.apply(p.raw)
		mean, product, square = mean+float64(white[2])/500, product+float64(white[0]*white[1]), square+float64(white[0]*white[0])
	}
	if math.Abs(mean) > 0.01 || math.Abs(product/square) > 0.35 {
		t.Errorf("mean %.3f and correlation %.2f remain, from 100 and 0.9", mean, product/square)
	}
	if alone := fit(points[:1]).apply(points[1].raw); math.Abs(float64(dot(alone, alone))-1) > 1e-3 {
		t.Errorf("a fit to one point gives a length of %v", dot(alone, alone))
	}
}

func TestRerankWeighsTokensAndShape(t *testing.T) {
	// Of 12 distinct tokens they share 10. Their sequences have 7 nodes each, and differ in the last.
	a, b := function(t, "function f() external { fee = rate; }"), function(t, "function f() external { fee = 1; }")
	want := 0.7*10/12 + 0.3*(14-1)/14
	if got := Rerank(a, []Match{{Entry: documented(b, "")}})[0].Score; math.Abs(got-want) > 1e-9 {
		t.Errorf("score %v, want %v", got, want)
	}
}

func TestGatherTakesOnlyWhatPeopleWrote(t *testing.T) {
	root := testkit.WriteTree(t, testkit.Sources{
		"foundry.toml":   "",
		"solnotice.toml": `exclude = ["src/Secret.sol"]`,
		"src/Secret.sol": "contract Secret {\n/// @notice Keeps a secret.\nfunction keep() external {} }",
		"src/Other.sol":  "contract Other {\r\n/** @notice Opens a door, e.g. Gate 3,\r\n * for all. More here. */\r\nfunction open() external {} }",
		"lib/dep/src/IDep.sol": "interface IDep {\n/// @notice Pays `_to`\nfunction pay(address _to) external;\n" +
			"// solnotice: draft\n/// @notice Is an unreviewed draft.\nfunction guess() external; }",
		"src/A.sol": `pragma solidity ^0.8.0; import "../lib/dep/src/IDep.sol"; import "./Secret.sol"; import "./Missing.sol";
contract A is IDep {
	/// @inheritdoc IDep
	function pay(address who) external {}
	function guess() external {}
	/// @notice TODO write this
	function later() external {}
	function bare() external {}
}`,
	})
	none := func(*program.Program, *syntax.Decl) (string, bool) { return "", false }
	entries, err := Gather(t.Context(), workspace.New().Snapshot(nil), []string{root}, none)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, e := range entries {
		got = append(got, e.Decl.Parent.Name+" by "+e.Origin.Parent.Name+": "+strconv.Quote(e.OwnSummary()))
	}
	want := []string{"A by IDep: \"Pays `who`.\"", `Other by Other: "Opens a door, e.g. Gate 3, for all."`, "IDep by IDep: \"Pays `_to`.\""}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
