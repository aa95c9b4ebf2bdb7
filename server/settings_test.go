package server_test

import (
	"strings"
	"sync/atomic"
	"testing"
)

func (e *editor) configure(settings any) {
	e.notify("workspace/didChangeConfiguration", object{"settings": settings})
}

// showing says whether hints and ghost text appear.
func (e *editor) showing() [2]bool {
	e.t.Helper()
	params := e.openAt(above("/// |"))
	return [2]bool{len(e.hints(typingIn, everything)) > 0, len(e.ghostText(params)) > 0}
}

func TestSettingsApplyAtOnce(t *testing.T) {
	drafter := &fakeDrafter{devices: make(chan string, 10)}
	e := start(t, setup{drafter: drafter, options: object{"ghostText": false, "device": "cpu"}}, vaultProject())
	equal(t, e.showing(), [2]bool{true, false})
	equal(t, <-drafter.devices, "cpu")

	e.configure(object{"solnotice": object{"inlayHints": false, "ghostText": true, "device": "webgpu"}})
	equal(t, e.showing(), [2]bool{false, true})
	equal(t, <-drafter.devices, "webgpu")

	e.configure(object{"solnotice": object{"inlayHints": "yes"}})
	equal(t, e.showing(), [2]bool{false, true})
	if shown := e.shown(); len(shown) != 1 || !strings.Contains(shown[0], "inlayHints") {
		t.Errorf("shown: %q", shown)
	}

	e.configure([]any{})
	equal(t, e.showing(), [2]bool{true, false})
}

func TestSettingsAreAskedForWhenTheyAreNotSent(t *testing.T) {
	var on atomic.Bool
	e := start(t, setup{refreshes: true, configuration: func() any { return object{"inlayHints": on.Load()} }}, vaultProject())
	e.awaitMethod(hintRefresh)
	equal(t, e.showing(), [2]bool{false, true})
	on.Store(true)
	e.configure(nil)
	for seen := 1; len(e.hints(typingIn, everything)) == 0; seen++ {
		e.await("another refresh", func(all []message) bool { return len(withMethod(all, hintRefresh)) > seen })
	}
}

func TestNoSettingTurnsTheLLMOn(t *testing.T) {
	llm := object{"llm": object{"url": "http://llm.invalid/v1", "model": "m"}, "generator": "llm"}
	e := start(t, setup{options: llm, configuration: func() any { return llm }}, vaultProject())
	e.configure(object{"solnotice": llm})
	e.open("src/Vault.sol")
	equal(t, titles(e.actions("src/Vault.sol", "deposit")), []string{"Add notice: Runs deposit in Vault.", wholeFile})
	equal(t, e.try("workspace/executeCommand", commandParams("solnotice.draftWithLLM")).code(), invalidParams)
}
