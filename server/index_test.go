package server_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"solnotice/inference"
)

// The real index and model, behind the fake editor.
func TestALookAlikeGivesAQuickFixThatFollowsTheDisk(t *testing.T) {
	const body = `(uint256 NAME) external {
        require(balances[msg.sender] >= NAME, "too much");
        balances[msg.sender] -= NAME;
        payable(msg.sender).transfer(NAME);
    }
}`
	contract := func(name, doc, param string) string {
		return "contract " + name + " {\n    mapping(address => uint256) balances;\n    " + ticks(doc) + "\n    function withdraw" + strings.ReplaceAll(body, "NAME", param)
	}
	retriever, err := inference.New(inference.Options{})
	must(t, err)
	t.Cleanup(retriever.Close)
	drafter := &fakeDrafter{retriever: retriever}
	files := vaultProject()
	files["src/far/Bank.sol"] = contract("Bank", "/// @notice Withdraws ´amount´ to the caller.", "amount")
	files["src/Safe.sol"] = contract("Safe", "", "sum")
	e := start(t, setup{drafter: drafter}, files)
	e.open("src/Safe.sol")

	offered := func(notice string) {
		t.Helper()
		want := "Add notice from Bank.withdraw (Bank.sol:4): " + ticks(notice)
		e.awaitAction("src/Safe.sol", "withdraw", func(first action) bool { return first.Title == want })
	}
	offered("Withdraws ´sum´ to the caller.")
	e.save("src/far/Bank.sol", contract("Bank", "/// @notice Pays ´amount´ out to the caller.", "amount"))
	offered("Pays ´sum´ out to the caller.")
}

func TestIndexingMakesWayAndResumes(t *testing.T) {
	const name = "src/Vault.sol"
	var running atomic.Pointer[context.Context]
	events := make(chan string, 10)
	e := start(t, setup{drafter: &fakeDrafter{index: func(ctx context.Context) error {
		running.Store(&ctx)
		events <- "started"
		<-ctx.Done()
		events <- "stopped"
		return ctx.Err()
	}}}, vaultProject())
	e.open(name)
	equal(t, <-events, "started")
	e.actions(name, "deposit")
	equal(t, <-events+" "+<-events, "stopped started")
	e.actions(name, "deposit") // now they are ready
	equal(t, (*running.Load()).Err(), nil)
	e.replace(name, "amount;", "")
	equal(t, <-events, "stopped")
}
