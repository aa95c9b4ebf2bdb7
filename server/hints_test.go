package server_test

import (
	"context"
	"fmt"
	"testing"

	"solnotice/analysis/syntax"
	"solnotice/inference"
	"solnotice/internal/testkit"
)

const hintRefresh = "workspace/inlayHint/refresh"

var everything = textRange{End: position{Line: 1000}}

type hint struct {
	Position  position
	Label     string
	TextEdits []textEdit
}

func (e *editor) hints(name string, within textRange) (hints []hint) {
	e.t.Helper()
	e.call("textDocument/inlayHint", object{"textDocument": e.document(name), "range": within.wire()}, &hints)
	return hints
}

func labels(hints []hint) (labels []string) {
	for _, h := range hints {
		labels = append(labels, h.Label)
	}
	return labels
}

func TestHintsCarryEditsThatKeepOtherDocs(t *testing.T) {
	e := start(t, setup{}, vaultProject())
	e.openText(typingIn, `pragma solidity ^0.8.20;
interface IMint { function mint() external; }
abstract contract Base is IMint {
    /// @notice Burns.
    /// @dev Cheap.
    function burn(uint amount) public virtual {}
    /// @dev Dear.
    function stop() public virtual {} // solnotice: ignore missing-notice
}
contract Token is Base {
    /// @dev Cheap.
    function burn(uint amount) public override {
    }
    function stop() public override {}
    function mint() external {} // solnotice: ignore missing-notice
}`)
	hints := e.hints(typingIn, everything)
	equal(t, labels(hints), []string{"draft: Runs mint in Token.", "from Base: Burns.", "draft: Runs stop in Token."})
	equal(t, hints[1].Position, e.rangeOf(typingIn, "public override {").End)
	equal(t, e.hints(typingIn, e.rangeOf(typingIn, "function stop() public override {}")), hints[2:])

	e.edit(typingIn, hints[0].TextEdits[0], hints[1].TextEdits[0], hints[2].TextEdits[0])
	equal(t, burnKeepsItsDevdoc(t, testkit.SolcLatest, e.texts[typingIn]), "Burns.")
	e.expect(typingIn)
	equal(t, e.hints(typingIn, everything), []hint{})
}

func TestHintsArriveWithoutBeingWaitedFor(t *testing.T) {
	const name = "src/Vault.sol"
	drafter, started, finish := slowDrafter()
	e := start(t, setup{drafter: drafter, refreshes: true}, vaultProject())
	e.open(name)
	<-started
	equal(t, e.hints(name, everything), []hint{})
	close(finish)
	e.awaitMethod(hintRefresh)
	e.replace(name, "contract", "\ncontract")
	hints := e.hints(name, everything)
	equal(t, labels(hints), []string{"draft: Takes its time."})
	equal(t, hints[0].TextEdits[0].Range.Start.Line, 4)
}

func TestOnlyWhatChangedIsDraftedAgain(t *testing.T) {
	drafted := make(chan string, 10)
	e := start(t, setup{drafter: &fakeDrafter{
		draft: func(_ context.Context, decl *syntax.Decl) ([]inference.Draft, error) {
			drafted <- decl.Name
			return nil, nil
		},
		// This holds back the quick fixes, which come after it and ask for every draft again.
		index: func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		},
	}}, vaultProject())
	e.openText(typingIn, "contract C {\nfunction a() public {}\nfunction hidden() internal {}\nfunction b() public { 1; }\n}")
	equal(t, <-drafted+<-drafted, "ab")
	// The edit starts in a, so that would come first.
	e.change(typingIn, "", object{"range": e.rangeOf(typingIn, " 1; ").wire(), "text": " 2; } function c() public {"},
		object{"range": e.rangeOf(typingIn, "function a").wire(), "text": "function a"})
	equal(t, <-drafted+<-drafted, "bc")
}

func TestBackgroundDraftingMakesWayAndResumes(t *testing.T) {
	events := make(chan string, 10)
	e := start(t, setup{drafter: &fakeDrafter{draft: func(ctx context.Context, decl *syntax.Decl) ([]inference.Draft, error) {
		if decl.Name == "wanted" {
			return []inference.Draft{{Notice: fmt.Sprint("Came after: ", <-events, ".")}}, nil
		}
		events <- "started"
		<-ctx.Done()
		events <- "stopped"
		return nil, ctx.Err()
	}}}, vaultProject())
	e.openText(typingIn, "contract C {\nfunction first() public {}\nfunction wanted() public {}\n}")
	e.expect(typingIn, missing, missing)
	equal(t, <-events, "started")
	equal(t, e.actions(typingIn, "wanted")[0].Title, "Add notice: Came after: stopped.")
	equal(t, <-events, "started")
	e.replace(typingIn, "{}", "{ }")
	equal(t, <-events, "stopped")
	equal(t, e.shown(), nil)
}
