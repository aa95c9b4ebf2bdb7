package server_test

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"solnotice/analysis/syntax"
	"solnotice/server/rpc"
)

// pour writes mebibytes of one letter, and fails if the server's memory follows.
func (e *editor) pour(mebibytes int) {
	e.t.Helper()
	block := []byte(strings.Repeat("x", 1<<20))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range mebibytes {
		_, err := e.out.Write(block)
		must(e.t, err)
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 32<<20 {
		e.t.Errorf("%d MiB of input took %d MiB", mebibytes, (after.TotalAlloc-before.TotalAlloc)>>20)
	}
}

func (e *editor) write(text string) {
	e.t.Helper()
	_, err := io.WriteString(e.out, text)
	must(e.t, err)
}

func TestAMessagePastTheLimitIsRefusedBeforeItArrives(t *testing.T) {
	const name, size = "src/Huge.sol", 4 * rpc.MaxMessage
	e := start(t, setup{}, vaultProject())
	head := `{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": {"text": "`
	tail := fmt.Sprintf(`", "uri": %q, "version": 1}}}`, e.uri(name))
	e.write(fmt.Sprintf("Content-Length: %d\r\n\r\n", len(head)+size+len(tail)))
	e.await("the refusal", func([]message) bool { return len(e.refusals()) > 0 })
	e.write(head)
	e.pour(size >> 20)
	e.write(tail)

	e.texts[name], e.versions[name] = "", 1
	if why := e.expect(name, "")[0].Message; !strings.Contains(why, "Huge.sol") || !strings.Contains(why, "limit of 64 MiB") {
		t.Errorf("the diagnostic says: %s", why)
	}
	e.open("src/Vault.sol")
	e.expect("src/Vault.sol", missing)
	equal(t, e.refusals(), []int{invalidRequest})
}

func TestAnEndlessHeaderTakesNoMemory(t *testing.T) {
	e := start(t, setup{}, vaultProject())
	e.pour(256)
	e.open("src/Vault.sol")
	e.expect("src/Vault.sol", missing)
}

func TestABufferPastALimitGetsOneDiagnosticThatSaysWhy(t *testing.T) {
	const name = "src/Odd.sol"
	for limit, excess := range map[error]string{
		syntax.ErrTooLarge: strings.Repeat(" ", syntax.MaxSize),
		syntax.ErrTooDeep:  strings.Repeat("(", 200_000),
	} {
		e := start(t, setup{}, vaultProject())
		e.openText(name, vault+excess)
		e.open("src/Vault.sol")
		e.expect("src/Vault.sol", missing)
		if why := e.expect(name, "")[0].Message; !strings.Contains(why, "Odd.sol") || !strings.Contains(why, limit.Error()) {
			t.Errorf("the diagnostic says: %s", why)
		}
		equal(t, len(e.actions(name, "deposit")), 0)
		equal(t, e.hover(name, "pause"), "")
		e.change(name, vault, object{"range": textRange{e.positionOf(vault, len(vault)), everything.End}.wire(), "text": ""})
		e.expect(name, missing)
	}
}

func TestAFloodOfSlowRequestsIsTurnedAwayWhileEditsGoOn(t *testing.T) {
	const name = "src/Vault.sol"
	drafter, _, _ := slowDrafter()
	e := start(t, setup{drafter: drafter}, vaultProject())
	e.open(name)
	var ids []int
	for range 10 * rpc.MaxCalls {
		ids = append(ids, e.begin("textDocument/hover", object{"textDocument": e.document(name), "position": e.rangeOf(name, "deposit").Start.wire()}))
	}
	for _, id := range ids[rpc.MaxCalls:] {
		equal(t, e.answer(id).code(), serverCancelled)
	}
	e.replace(name, "@notice", "@dev")
	e.expect(name, missing, missing)
	for _, id := range ids[:rpc.MaxCalls] {
		e.notify("$/cancelRequest", object{"id": id})
		equal(t, e.answer(id).code(), cancelled)
	}
	e.replace(name, "@dev", "@notice")
	e.expect(name, missing)
	equal(t, e.notice(name, "pause"), "Notice: Stops all deposits.")
}

func TestAnEditorThatStopsReadingIsNotReadFrom(t *testing.T) {
	const name, requests = "src/Vault.sol", 4 * rpc.MaxUnread
	e := start(t, setup{}, vaultProject())
	e.open(name)
	e.expect(name, missing)
	var taken atomic.Int64
	e.mu.Lock() // which the listener needs
	go func() {
		for i := range requests {
			e.send(object{"id": 1000 + i, "method": "textDocument/hover", "params": object{"textDocument": e.document("src/Unopened.sol")}})
			taken.Add(1)
		}
	}()
	time.Sleep(1500 * time.Millisecond) // a slow machine can only make the count smaller
	held := taken.Load()
	e.mu.Unlock()
	if held > 2*rpc.MaxUnread {
		t.Errorf("the server took %d requests that it could not answer", held)
	}
	e.await("every answer", func(all []message) bool { return len(withMethod(all, "")) == 1+requests })
}

func TestRequestsToTheEditorDoNotPileUp(t *testing.T) {
	answer := make(chan struct{})
	e := start(t, setup{configuration: func() any { <-answer; return object{} }}, vaultProject())
	for range 100 {
		e.notify("workspace/didChangeConfiguration", object{"settings": nil})
	}
	close(answer)
	e.open("src/Vault.sol")
	e.expect("src/Vault.sol", missing)
	if asked := len(withMethod(e.messages(), "workspace/configuration")); asked > 3 {
		t.Errorf("asked for the settings %d times", asked)
	}
}

func TestAnEditorMayWriteABurstBeforeItReads(t *testing.T) {
	const name = "src/Vault.sol"
	e := start(t, setup{}, vaultProject())
	e.open(name)
	e.mu.Lock() // which the listener needs
	for range 10 * rpc.MaxCalls {
		e.replace(name, "\n", "\n")
		e.begin("textDocument/hover", object{"textDocument": e.document(name), "position": position{}.wire()})
	}
	e.mu.Unlock()
	e.await("every answer", func(all []message) bool { return len(withMethod(all, "")) == e.lastID })
}
