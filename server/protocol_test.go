package server_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"solnotice/analysis/syntax"
	"solnotice/inference"
	"solnotice/server"
)

const (
	parseError      = -32700
	invalidRequest  = -32600
	methodNotFound  = -32601
	invalidParams   = -32602
	internalError   = -32603
	notInitialized  = -32002
	cancelled       = -32800
	contentModified = -32801
	requestFailed   = -32803
)

func TestLifecycle(t *testing.T) {
	e := connect(t, setup{}, vaultProject())
	e.openText("src/Early.sol", vault)
	equal(t, e.try("textDocument/hover", object{}).code(), notInitialized)
	equal(t, e.try("initialize", "nonsense").code(), invalidParams)

	result := decode[struct {
		Capabilities struct{ PositionEncoding string }
		ServerInfo   struct{ Name, Version string }
	}](t, e.initialize(object{"rootUri": nil, "workspaceFolders": nil}))
	equal(t, fmt.Sprint(result), "{{utf-16} {solnotice 1.2.3}}")
	equal(t, e.try("initialize", object{}).code(), invalidRequest)
	equal(t, e.hover("src/Early.sol", "pause"), "")

	equal(t, string(e.try("shutdown", nil).Result), "null")
	equal(t, e.try("textDocument/hover", object{}).code(), invalidRequest)
	e.notify("exit", nil)
	must(t, e.served())
}

func TestExitWithoutShutdownIsAnError(t *testing.T) {
	e := start(t, setup{}, nil)
	e.notify("exit", nil)
	if err := e.served(); !errors.Is(err, server.ErrNoShutdown) {
		t.Fatalf("Serve returned %v", err)
	}
}

func TestAnEditorThatDiesEndsTheServerAndItsDrafts(t *testing.T) {
	drafter, started, _ := slowDrafter()
	e := start(t, setup{drafter: drafter}, vaultProject())
	e.open("src/Vault.sol")
	e.begin("textDocument/codeAction", e.actionParams("src/Vault.sol", "deposit"))
	<-started
	must(t, e.out.Close())
	must(t, e.served())
}

func TestUnreadableMessagesAreAnsweredAndOutlived(t *testing.T) {
	e := start(t, setup{}, vaultProject())
	var want []int
	for _, c := range []struct {
		body string
		code int
	}{
		{`{"jsonrpc": "2.0", "id": 1, "method"`, parseError},
		{``, parseError},
		{"\xff\xfe", parseError},
		{strings.Repeat("[", 1<<20), parseError},
		{strings.Repeat(" ", 64<<20) + "{", invalidRequest},
		{`[]`, invalidRequest},
		{`42`, invalidRequest},
		{`{}`, invalidRequest},
		{`{"jsonrpc": "2.0", "id": {}, "method": "shutdown"}`, invalidRequest},
		{`{"jsonrpc": "2.0", "id": 7, "method": 7}`, invalidRequest},
	} {
		e.sendFrame(c.body)
		want = append(want, c.code)
	}
	_, err := io.WriteString(e.out, "Content-Length: many\r\n\r\n{\"lost\": true}")
	must(t, err)

	e.open("src/Vault.sol")
	e.expect("src/Vault.sol", missing)
	var got []int
	for _, m := range e.messages() {
		if m.ID == nil && m.Error != nil {
			got = append(got, m.code())
		}
	}
	equal(t, got, want)
}

func TestSenselessMessagesChangeNothing(t *testing.T) {
	const name = "src/Vault.sol"
	e := start(t, setup{}, vaultProject())
	e.open(name)
	document := object{"uri": e.uri(name), "version": 9}
	for _, params := range []any{
		nil, 3, []int{1}, object{}, object{"id": nil}, object{"id": true}, object{"textDocument": "x"},
		object{"textDocument": object{"uri": 5}}, object{"textDocument": object{"uri": "%%% ://"}},
	} {
		for _, method := range []string{
			"textDocument/didOpen", "textDocument/didChange", "textDocument/didClose", "textDocument/didSave", "textDocument/hover",
			"workspace/didChangeWorkspaceFolders", "workspace/didChangeWatchedFiles", "$/cancelRequest", "$/unheardOf",
			"workspace/didChangeConfiguration", "window/workDoneProgress/cancel",
		} {
			e.notify(method, params)
		}
		for _, method := range []string{
			"textDocument/hover", "textDocument/codeAction", "codeAction/resolve", "textDocument/diagnostic", "workspace/executeCommand",
			"textDocument/completion", "textDocument/inlineCompletion", "textDocument/inlayHint", "solnotice/coverage",
		} {
			if code := e.try(method, params).code(); code != 0 && code != invalidParams {
				t.Errorf("%s of %v: error %d", method, params, code)
			}
		}
	}
	for _, change := range []any{
		nil, object{}, object{"range": "all", "text": ""}, object{"range": textRange{Start: position{-1, 0}}.wire(), "text": ""},
	} {
		e.notify("textDocument/didChange", object{"textDocument": document, "contentChanges": []any{change}})
	}
	e.send(object{"id": 999, "result": "an answer to nothing"})
	e.change("src/Unopened.sol", vault, object{"text": vault})

	equal(t, e.try("textDocument/definition", object{}).code(), methodNotFound)
	equal(t, e.try("textDocument/didClose", object{"textDocument": document}).code(), methodNotFound)
	equal(t, e.hover("src/Unopened.sol", "pause"), "")
	equal(t, len(e.actions("src/Unopened.sol", "deposit")), 0)
	equal(t, e.notice(name, "pause"), "Notice: Stops all deposits.")
	e.expect(name, missing)
}

func TestPositionsPastTheEndMeanTheEnd(t *testing.T) {
	const name, extra = "src/Vault.sol", "contract Late { function f() public {} }"
	e := start(t, setup{}, vaultProject())
	e.open(name)
	far := textRange{position{900, 900}, position{4_000_000_000, 0}}
	e.change(name, vault+extra, object{"range": far.wire(), "text": extra})
	equal(t, e.expect(name, missing, missing)[1].Range.Start, e.rangeOf(name, "f() public").Start)
	equal(t, string(e.try("textDocument/hover", object{"textDocument": e.document(name), "position": far.End.wire()}).Result), "null")
}

func TestAPanicFailsOneRequest(t *testing.T) {
	drafter := &fakeDrafter{draft: func(context.Context, *syntax.Decl) ([]inference.Draft, error) { panic("out of words") }}
	e := start(t, setup{drafter: drafter}, vaultProject())
	e.open("src/Vault.sol")
	equal(t, e.try("textDocument/codeAction", e.actionParams("src/Vault.sol", "deposit")).code(), internalError)
	e.replace("src/Vault.sol", "external", "internal")
	e.expect("src/Vault.sol")
}

func TestNothingWaitsForADraftAndItCanBeCancelled(t *testing.T) {
	const name = "src/Vault.sol"
	drafter, started, _ := slowDrafter()
	e := start(t, setup{drafter: drafter}, vaultProject())
	e.open(name)
	id := e.begin("textDocument/codeAction", e.actionParams(name, "deposit"))
	<-started

	equal(t, e.notice(name, "pause"), "Notice: Stops all deposits.")
	e.replace(name, "@notice", "@dev")
	e.expect(name, missing, missing)

	e.notify("$/cancelRequest", object{"id": id})
	equal(t, e.answer(id).code(), cancelled)
	equal(t, e.shown(), nil)
}

// Each edit's position depends on all the edits before it, so one that is lost or out of order changes the notice.
func TestABurstOfEditsArrivesInOrder(t *testing.T) {
	const name, head, tail = "src/Burst.sol", "contract C {\r\n/// @notice Does ", ".\r\nfunction typed() public {} /* 😀 */ function bare() public {} }"
	for _, utf8 := range []bool{false, true} {
		e := start(t, setup{utf8: utf8}, vaultProject())
		e.openText(name, head+tail)
		random := rand.New(rand.NewPCG(1, 2))
		letters := []rune("abcé中😀")
		var typed []rune
		for i := range 2000 {
			text := e.texts[name]
			var changes []object
			for range 1 + random.IntN(2) {
				from := random.IntN(len(typed) + 1)
				to := min(from+random.IntN(2), len(typed))
				at := func(i int) position { return e.positionOf(text, len(head)+len(string(typed[:i]))) }
				letter := letters[random.IntN(len(letters))]
				changes = append(changes, object{"range": textRange{at(from), at(to)}.wire(), "text": string(letter)})
				typed = slices.Replace(typed, from, to, letter)
				text = head + string(typed) + tail
			}
			e.change(name, text, changes...)
			if i%500 == 499 {
				equal(t, e.notice(name, "typed"), "Notice: Does "+string(typed)+".")
			}
		}
		equal(t, e.expect(name, missing)[0].Range, e.rangeOf(name, "bare"))
		last := 0
		for _, m := range withMethod(e.messages(), "textDocument/publishDiagnostics") {
			version := *decode[published](t, m.Params).Version
			if version <= last {
				t.Fatalf("version %d was published after %d", version, last)
			}
			last = version
		}
	}
}
