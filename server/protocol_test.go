package server_test

import (
	"context"
	"errors"
	"fmt"
	"io"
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
	serverCancelled = -32802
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
		{`[]`, invalidRequest},
		{`42`, invalidRequest},
		{`{}`, invalidRequest},
		{`{"jsonrpc": "2.0", "id": {}, "method": "shutdown"}`, invalidRequest},
		{`{"jsonrpc": "2.0", "id": 7, "method": 7}`, invalidRequest},
	} {
		e.sendFrame(c.body)
		want = append(want, c.code)
	}
	for _, header := range []string{"Content-Length: many", "Content-Length: -1", "Content-Length: 99999999999999999999", "Content-Type: text"} {
		_, err := io.WriteString(e.out, header+"\r\n\r\n{\n\n\"lost\": true}")
		must(t, err)
		e.try("$/stillThere", nil)
		want = append(want, parseError)
	}

	e.open("src/Vault.sol")
	e.expect("src/Vault.sol", missing)
	equal(t, e.refusals(), want)
}

// refusals returns the codes of the errors that answer no request in particular.
func (e *editor) refusals() (codes []int) {
	for _, m := range e.messages() {
		if m.ID == nil && m.Error != nil {
			codes = append(codes, m.code())
		}
	}
	return codes
}

func TestSenselessMessagesChangeNothing(t *testing.T) {
	const name = "src/Vault.sol"
	e := start(t, setup{}, vaultProject())
	e.open(name)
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
	e.send(object{"id": 999, "result": "an answer to nothing"})
	e.change("src/Unopened.sol", vault, object{"text": vault})

	equal(t, e.try("textDocument/definition", object{}).code(), methodNotFound)
	equal(t, e.try("textDocument/didClose", object{"textDocument": e.document(name)}).code(), methodNotFound)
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

func TestRequestsForUnopenedOrFarPlacesAnswerNothing(t *testing.T) {
	e := start(t, setup{}, vaultProject())
	e.openText("untitled:Untitled-1", vault)
	far := position{4_000_000_000, 4_000_000_000}
	for _, name := range []string{"untitled:Untitled-1", "untitled:Untitled-2", "src/Vault.sol", "src/Absent.sol", "git:/Vault.sol?HEAD"} {
		params := object{"textDocument": e.document(name), "position": far.wire(), "range": textRange{far, far}.wire(), "context": object{}}
		for method, nothing := range map[string]string{
			"hover": "null", "codeAction": "[]", "inlayHint": "[]", "inlineCompletion": "[]", "completion": `{"isIncomplete":false,"items":[]}`,
		} {
			equal(t, string(e.try("textDocument/"+method, params).Result), nothing)
		}
		params["position"] = position{-1, 0}.wire()
		equal(t, e.try("textDocument/hover", params).code(), invalidParams)
	}
	e.expect("untitled:Untitled-1", missing)
}
