package server_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"solnotice/inference"
	"solnotice/inference/llm"
)

const withLLM = "Draft with tiny-chat"

// chatting returns a drafter whose LLM says when it is asked, and answers when it is told what to say.
func chatting() (drafter *fakeDrafter, asked chan struct{}, replies chan inference.Draft) {
	asked, replies = make(chan struct{}, 10), make(chan inference.Draft, 1)
	return &fakeDrafter{llm: func(ctx context.Context) (inference.Draft, error) {
		asked <- struct{}{}
		select {
		case reply := <-replies:
			return reply, nil
		case <-ctx.Done():
			return inference.Draft{}, ctx.Err()
		}
	}}, asked, replies
}

func (e *editor) choose(a action) (id int) {
	return e.begin("workspace/executeCommand", commandParams(a.Command.Command, a.Command.Arguments...))
}

func TestTheLLMIsAskedOnlyWhenChosenAndHoldsNothingUp(t *testing.T) {
	const name = "src/Vault.sol"
	drafter, asked, replies := chatting()
	e := start(t, setup{drafter: drafter, resolves: true, versioned: true, progress: true}, vaultProject())
	e.open(name)
	actions := e.actions(name, "deposit")
	equal(t, titles(actions), []string{"Add notice: Runs deposit in Vault.", withLLM, wholeFile})
	e.call("codeAction/resolve", actions[1].raw, &actions[1])
	e.hints(name, everything)
	equal(t, len(asked), 0)

	id := e.choose(actions[1])
	<-asked
	e.replace(name, "contract", "\ncontract")
	e.expect(name, missing)
	equal(t, e.notice(name, "deposit"), "Draft: Runs deposit in Vault.")
	equal(t, e.progressNotes(), []string{"solnotice/1 begin Drafting with tiny-chat"})

	replies <- inference.Draft{Notice: "Takes a deposit."}
	equal(t, e.answer(id).code(), 0)
	change := decode[struct{ Edit workspaceEdit }](t, e.awaitMethod("workspace/applyEdit").Params).Edit.DocumentChanges[0]
	equal(t, *change.TextDocument.Version, e.versions[name])
	e.edit(name, change.Edits...)
	equal(t, e.texts[name], strings.NewReplacer("contract", "\ncontract",
		"    function deposit", "    // solnotice: draft\n    /// @notice Takes a deposit.\n    function deposit").Replace(vault))
	equal(t, e.shown(), nil)
}

func TestWhenTheLLMDoesNotDeliver(t *testing.T) {
	const name = "src/Vault.sol"
	drafter, asked, replies := chatting()
	e := start(t, setup{drafter: drafter}, vaultProject())
	e.open(name)
	chosen := e.actions(name, "deposit")[1]

	id := e.choose(chosen)
	<-asked
	e.notify("$/cancelRequest", object{"id": id})
	equal(t, e.answer(id).code(), cancelled)

	id = e.choose(chosen)
	<-asked
	e.replace(name, "amount;", "revert();")
	e.expect(name, missing)
	replies <- inference.Draft{Notice: "Takes a deposit."}
	equal(t, e.answer(id).Error.Message, "the function changed in the meantime, so this was not written: Takes a deposit.")
	equal(t, e.answer(e.choose(chosen)).code(), requestFailed)
	equal(t, len(asked)+len(withMethod(e.messages(), "workspace/applyEdit")), 0)

	replies <- inference.Draft{Notice: "Always reverts.", Fallback: "the reply was empty"}
	e.apply(name, e.actions(name, "deposit")[1])
	equal(t, e.shown(), []string{"solnotice: this is the local draft, not one by tiny-chat: the reply was empty"})

	e = start(t, setup{drafter: &fakeDrafter{llm: func(context.Context) (inference.Draft, error) {
		return inference.Draft{}, errors.New("the key was refused")
	}}}, vaultProject())
	e.open(name)
	equal(t, e.answer(e.choose(e.actions(name, "deposit")[1])).Error.Message, "the key was refused")
}

func TestARealDrafterSendsOnlyWhatIsChosen(t *testing.T) {
	var requests atomic.Int32
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		_, _ = io.WriteString(w, `{"choices": [{"message": {"role": "assistant", "content": "Sets the fee."}, "finish_reason": "stop"}]}`)
	}))
	t.Cleanup(endpoint.Close)
	drafter, err := inference.New(inference.Options{LLM: llm.Settings{URL: endpoint.URL, Model: "tiny-chat"}})
	must(t, err)
	t.Cleanup(drafter.Close)
	e := start(t, setup{realDrafter: drafter, resolves: true}, vaultProject())
	e.ghostText(e.openAt("contract C {\nuint fee;\n/// @notice Cha|\nfunction setFee(uint next) public { fee = next; }\n}"))
	e.replace(typingIn, "/// @notice Cha\n", "")
	equal(t, len(e.hints(typingIn, everything)), 1)
	e.hover(typingIn, "setFee")
	e.execute("solnotice.documentWorkspace")
	actions := e.actions(typingIn, "setFee")
	equal(t, requests.Load(), 0)

	e.apply(typingIn, actions[slices.Index(titles(actions), withLLM)])
	equal(t, requests.Load(), 1)
	equal(t, e.notice(typingIn, "setFee"), "Notice: Sets the fee.")
}
