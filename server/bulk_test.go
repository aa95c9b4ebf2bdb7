package server_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"solnotice/internal/testkit"
)

func TestTheWorkspaceIsDocumentedThroughAPreview(t *testing.T) {
	files := threeFileProject()
	files["src/Latin.sol"] = "// caf\xe9\ncontract Latin { function f() public {} }"
	e := start(t, setup{versioned: true, confirms: true}, files)
	outside := testkit.WriteTree(t, testkit.Sources{"Away.sol": vault})
	must(t, os.Symlink(filepath.Join(outside, "Away.sol"), filepath.Join(e.root, "src", "Away.sol")))
	e.open("src/Vault.sol")
	e.replace("src/Vault.sol", "deposit", "put")

	preview := e.execute("solnotice.documentWorkspace")
	equal(t, len(preview.DocumentChanges), 2)
	marked, opened := preview.DocumentChanges[0], preview.DocumentChanges[1]
	equal(t, []*int{marked.TextDocument.Version, opened.TextDocument.Version}, []*int{nil, new(2)})
	for _, edit := range append(marked.Edits, opened.Edits...) {
		equal(t, preview.ChangeAnnotations[edit.AnnotationID].NeedsConfirmation, true)
	}
	equal(t, marked.TextDocument.URI, e.uri("src/Marked.sol"))
	e.openText("src/Marked.sol", strings.TrimPrefix(files["src/Marked.sol"], "\ufeff"))
	e.edit("src/Marked.sol", marked.Edits...)
	equal(t, e.texts["src/Marked.sol"], "contract Marked {\n    // solnotice: draft\n    /// @notice Runs f in Marked.\n    function f() public {} }")
	e.edit("src/Vault.sol", opened.Edits...)
	e.expect("src/Vault.sol", "unreviewed-notice")
	if shown := e.shown(); len(shown) != 1 || !strings.Contains(shown[0], "Latin.sol: it is not UTF-8") {
		t.Errorf("shown: %q", shown)
	}
}

func TestDocumentFileSaysWhyItDoesNothing(t *testing.T) {
	e := start(t, setup{}, threeFileProject())
	e.open("src/IToken.sol")
	equal(t, e.execute("solnotice.documentFile"), nil)
	equal(t, e.shown(), []string{"solnotice: nothing to document"})
	e.open("lib/dep/src/Vault.sol")
	for argument, code := range map[any]int{e.uri("lib/dep/src/Vault.sol"): requestFailed, e.uri("src/Vault.sol"): requestFailed, "": requestFailed, 7: invalidParams} {
		equal(t, e.try("workspace/executeCommand", commandParams("solnotice.documentFile", argument)).code(), code)
	}
}

type progressNote struct {
	Token any
	Value struct {
		Kind, Title, Message string
		Cancellable          bool
	}
}

func (e *editor) progressNotes() (notes []string) {
	for _, m := range withMethod(e.messages(), "$/progress") {
		note := decode[progressNote](e.t, m.Params)
		notes = append(notes, fmt.Sprint(note.Token, " ", note.Value.Kind, " ", note.Value.Title, note.Value.Message))
	}
	return notes
}

func TestLongWorkReportsProgress(t *testing.T) {
	e := start(t, setup{}, threeFileProject())
	e.checkBeforeDeploy()
	e.call("workspace/executeCommand", object{"command": "solnotice.documentWorkspace", "workDoneToken": 7}, new(any))
	equal(t, e.progressNotes(), []string{"7 begin Documenting the workspace", "7 report 1 of 2", "7 report 2 of 2", "7 end "})
}

func TestLongWorkCanBeCancelled(t *testing.T) {
	for _, method := range []string{"window/workDoneProgress/cancel", "$/cancelRequest"} {
		drafter, started, _ := slowDrafter()
		e := start(t, setup{progress: true, drafter: drafter}, vaultProject())
		id := e.begin("workspace/executeCommand", commandParams("solnotice.documentWorkspace"))
		<-started
		begun := decode[progressNote](t, e.awaitMethod("$/progress").Params)
		equal(t, begun.Value.Cancellable, true)
		equal(t, decode[progressNote](t, e.awaitMethod("window/workDoneProgress/create").Params).Token, begun.Token)
		e.notify(method, object{"token": begun.Token, "id": id})
		equal(t, e.answer(id).code(), cancelled)
		equal(t, e.progressNotes()[1:], []string{fmt.Sprint(begun.Token, " end ")})
		equal(t, len(withMethod(e.messages(), "workspace/applyEdit")), 0)
	}
}

func TestCoverageCountsSourcesAsTheyAreEdited(t *testing.T) {
	e := start(t, setup{}, threeFileProject())
	coverage := func(params object) string {
		var count struct{ Documented, Total int }
		e.call("solnotice/coverage", params, &count)
		return fmt.Sprint(count.Documented, "/", count.Total)
	}
	equal(t, coverage(object{}), "2/4")
	equal(t, coverage(object{"textDocument": e.document("lib/dep/src/Vault.sol")}), "0/0")
	e.open("src/Vault.sol")
	e.apply("src/Vault.sol", e.actions("src/Vault.sol", "deposit")[0])
	equal(t, coverage(object{"textDocument": e.document("src/Vault.sol")}), "2/2")
	equal(t, coverage(object{}), "3/4")
}
