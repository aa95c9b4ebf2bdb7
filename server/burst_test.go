package server_test

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Each edit's position depends on all the edits before it, so one that is lost or out of order changes the notice.
// A request must see the edits sent before it and none after, or say that it was cancelled or overtaken.
func TestABurstOfEditsRequestsAndCancellations(t *testing.T) {
	const name, head, tail = "src/Burst.sol", "contract C {\r\n/// @notice Does ", ".\r\nfunction typed() public {} /* 😀 */ function bare() public {} }"
	for _, utf8 := range []bool{false, true} {
		e := start(t, setup{utf8: utf8, versioned: true}, vaultProject())
		e.openText(name, head+tail)
		random := rand.New(rand.NewPCG(1, 2))
		letters := []rune("abcé中😀")
		var typed []rune
		checks := map[int]func(result []byte){}
		withdrawn := map[int]bool{}
		for range 2000 {
			text := e.texts[name]
			var changes []object
			for range 1 + random.IntN(2) {
				from := random.IntN(len(typed) + 1)
				to := min(from+random.IntN(3), len(typed))
				at := func(i int) position { return e.positionOf(text, len(head)+len(string(typed[:i]))) }
				letter := letters[random.IntN(len(letters))]
				changes = append(changes, object{"range": textRange{at(from), at(to)}.wire(), "text": string(letter)})
				typed = slices.Replace(typed, from, to, letter)
				text = head + string(typed) + tail
			}
			e.change(name, text, changes...)

			notice, version := "Notice: Does "+string(typed)+".", e.versions[name]
			switch random.IntN(10) {
			case 0:
				id := e.begin("textDocument/hover", object{"textDocument": e.document(name), "position": e.rangeOf(name, "typed").Start.wire()})
				checks[id] = func(result []byte) {
					equal(t, decode[struct{ Contents struct{ Value string } }](t, result).Contents.Value[:len(notice)], notice)
				}
			case 1:
				checks[e.begin("textDocument/codeAction", e.actionParams(name, "bare"))] = func(result []byte) {
					equal(t, *decode[[]action](t, result)[0].Edit.DocumentChanges[0].TextDocument.Version, version)
				}
			}
			if random.IntN(10) == 0 {
				id := e.lastID + 1 - random.IntN(3) // perhaps one that is answered, or not sent yet
				withdrawn[id] = withdrawn[id] || id <= e.lastID
				e.notify("$/cancelRequest", object{"id": id})
			}
		}

		equal(t, e.expect(name, missing)[0].Range, e.rangeOf(name, "bare"))
		for id, check := range checks {
			switch answer := e.answer(id); {
			case answer.Error == nil:
				check(answer.Result)
			case answer.code() == contentModified, answer.code() == serverCancelled, answer.code() == cancelled && withdrawn[id]:
			default:
				t.Errorf("request %d: %+v", id, *answer.Error)
			}
		}
		equal(t, e.notice(name, "typed"), "Notice: Does "+string(typed)+".")
		equal(t, len(withMethod(e.messages(), "")), e.lastID) // each is answered once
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
