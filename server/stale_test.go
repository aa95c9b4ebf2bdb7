package server_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

func TestAnEditIsWithheldIfItsTextChangesWhileItIsMade(t *testing.T) {
	const name = "src/Vault.sol"
	for _, c := range []struct {
		method, command string
		code            int
	}{
		{"textDocument/codeAction", "", contentModified},
		{"textDocument/inlayHint", "", contentModified},
		{"workspace/executeCommand", "solnotice.documentFile", requestFailed},
		{"workspace/executeCommand", "solnotice.documentWorkspace", requestFailed},
	} {
		for how, change := range map[string]func(*editor){
			"edited":   func(e *editor) { e.replace(name, "contract", "\ncontract") },
			"reopened": func(e *editor) { e.close(name); e.versions[name] = 0; e.openText(name, "\n"+vault) }, // under the same version
			"lost": func(e *editor) {
				e.change(name, "\n"+vault, object{"range": "all", "text": "\n"})
			},
		} {
			t.Run(c.method+c.command+" "+how, func(t *testing.T) {
				forEachEditor(t, func(t *testing.T, s setup) {
					drafter, started, finish := slowDrafter()
					s.drafter = drafter
					e := start(t, s, vaultProject())
					e.open(name)
					params := e.actionParams(name, "contract")
					params["range"] = everything.wire()
					maps.Copy(params, commandParams(c.command, e.uri(name)))
					id := e.begin(c.method, params)
					<-started
					change(e)
					e.try("$/afterTheChange", nil)
					close(finish)
					equal(t, e.answer(id).code(), c.code)
					equal(t, len(withMethod(e.messages(), "workspace/applyEdit")), 0)
				})
			})
		}
	}
}

func TestAListedFixDoesNotResolveOnChangedText(t *testing.T) {
	const name = "src/Vault.sol"
	for _, versioned := range []bool{false, true} {
		e := start(t, setup{resolves: true, versioned: versioned}, vaultProject())
		e.open(name)
		listed := e.actions(name, "deposit")[0]
		equal(t, listed.Edit == nil, true)
		e.replace(name, "contract", "\ncontract")
		equal(t, e.try("codeAction/resolve", listed.raw).code(), contentModified)
		e.close(name)
		equal(t, e.try("codeAction/resolve", listed.raw).code(), contentModified)

		// Nor is the old list given out again.
		e.openText(name, "\n\n"+vault)
		e.apply(name, e.actions(name, "deposit")[0])
		equal(t, e.texts[name], "\n\n"+strings.Replace(vault, "    function deposit", "    /// @notice Runs deposit in Vault.\n    function deposit", 1))
	}
}

func TestAfterALostChangeNoEditIsOfferedUntilTheWholeTextComes(t *testing.T) {
	const name = "src/Vault.sol"
	for _, changes := range []string{
		`[{"range": "all", "text": "\n"}]`, `[{"range": {"start": {"line": -1}}, "text": ""}]`, `[{"text": 5}]`, `[{}]`, `[null]`, `null`,
		`[{"text": "not JSON`,
	} {
		e := start(t, setup{}, vaultProject())
		e.open(name)
		send := func(version int) {
			e.sendFrame(fmt.Sprintf(`{"jsonrpc": "2.0", "method": "textDocument/didChange", "params": {"textDocument": {"uri": %q, "version": %d}, "contentChanges": %s}}`,
				e.uri(name), version, changes))
		}
		send(1) // no later version, so nothing is lost
		equal(t, len(e.actions(name, "deposit")), 2)

		e.versions[name]++
		send(2)
		e.replace(name, "contract", "\ncontract")
		if why := e.expect(name, "")[0].Message; !strings.Contains(why, "close it and open it again") {
			t.Errorf("after %s: %s", changes, why)
		}
		equal(t, len(e.actions(name, "deposit")), 0)
		equal(t, e.hints(name, everything), []hint{})
		equal(t, e.execute("solnotice.documentWorkspace") == nil, true)
		equal(t, e.try("workspace/executeCommand", commandParams("solnotice.documentFile")).code(), requestFailed)

		e.change(name, vault, object{"text": vault})
		e.expect(name, missing)
	}
}

// Taken for closed or empty, the file would get edits that were made for another text.
func TestADocumentThatOpensWithoutItsTextGetsNoEdit(t *testing.T) {
	const name = "src/Vault.sol"
	for _, text := range []any{5, nil} {
		e := start(t, setup{}, vaultProject())
		e.texts[name], e.versions[name] = vault, 1
		e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "version": 1, "text": text}})
		if why := e.expect(name, "")[0].Message; !strings.Contains(why, "close it and open it again") {
			t.Errorf("after %v: %s", text, why)
		}
		equal(t, e.execute("solnotice.documentWorkspace") == nil, true)
	}
}

// Neovim sends such bytes as they are.
func TestBytesThatAreNotUTF8KeepTheirPlaces(t *testing.T) {
	const name, text = "src/Latin.sol", "/* caf\xe9 \xff\xfe \\ é */ contract C { function f() public {}\n/// @dev Caf\xe9.\nfunction g() public {} }"
	for _, utf8 := range []bool{false, true} {
		e := start(t, setup{utf8: utf8}, vaultProject())
		e.texts[name], e.versions[name] = text, 1
		e.sendFrame(fmt.Sprintf(`{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": {"uri": %q, "version": 1, "text": "%s"}}}`,
			e.uri(name), strings.NewReplacer("\n", `\n`, `\`, `\\`).Replace(text)))
		e.replace(name, "f()", "renamed()")
		equal(t, e.expect(name, missing, missing)[0].Range, e.rangeOf(name, "renamed"))
		// The command rewrites whole lines, and could not send these back.
		equal(t, e.try("workspace/executeCommand", commandParams("solnotice.documentFile")).code(), requestFailed)
		e.apply(name, e.actions(name, "g()")[0])
		equal(t, strings.Count(e.texts[name], "\xe9"), 2)
	}
}
