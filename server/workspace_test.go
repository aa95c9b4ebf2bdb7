package server_test

import (
	"fmt"
	"strings"
	"testing"

	"solnotice/internal/testkit"
)

func threeFileProject() testkit.Sources {
	return testkit.Sources{
		"foundry.toml":          "",
		"src/Vault.sol":         vault,
		"src/Marked.sol":        "\ufeffcontract Marked { function f() public {} }",
		"src/IToken.sol":        documentedInterface,
		"lib/dep/src/Vault.sol": vault,
		"test/Vault.t.sol":      vault,
	}
}

// puller pulls workspace diagnostics, and remembers their result ids as an editor does.
type puller struct {
	*editor
	known map[string]string
}

// pull returns a line for each file in the report.
func (p puller) pull() (lines []string) {
	p.t.Helper()
	previous := []object{}
	for uri, id := range p.known {
		previous = append(previous, object{"uri": uri, "value": id})
	}
	var report struct {
		Items []struct {
			URI, Kind, ResultID string
			Items               []diagnostic
		}
	}
	p.call("workspace/diagnostic", object{"previousResultIds": previous}, &report)
	for _, item := range report.Items {
		p.known[item.URI] = item.ResultID
		lines = append(lines, fmt.Sprint(strings.TrimPrefix(item.URI, p.uri("src")+"/"), " ", item.Kind, " ", codesOf(item.Items)))
	}
	return lines
}

func (e *editor) pullDocument(name string) []diagnostic {
	e.t.Helper()
	var report struct{ Items []diagnostic }
	e.call("textDocument/diagnostic", object{"textDocument": e.document(name)}, &report)
	return report.Items
}

type checkResult struct {
	Files, Findings int
	Problems        []string
}

func (e *editor) checkBeforeDeploy() (result checkResult) {
	e.t.Helper()
	e.call("workspace/executeCommand", object{"command": "solnotice.checkBeforeDeploy"}, &result)
	return result
}

func TestPullsCoverWhatIsNotPushed(t *testing.T) {
	e := puller{start(t, setup{}, threeFileProject()), map[string]string{}}
	equal(t, e.pull(), []string{"Marked.sol full [missing-notice]", "Vault.sol full [missing-notice]"})
	equal(t, e.pull(), []string{"Marked.sol unchanged []", "Vault.sol unchanged []"})
	equal(t, e.pullDocument("src/Marked.sol")[0].Range.Start, position{0, len("contract Marked { function ")})
	equal(t, e.pullDocument("src/Absent.sol"), []diagnostic{})

	e.open("src/Vault.sol")
	e.expect("src/Vault.sol", missing)
	equal(t, e.pullDocument("src/Vault.sol"), []diagnostic{})
	equal(t, e.pull(), []string{"Marked.sol unchanged []", "Vault.sol full []"})

	e.close("src/Vault.sol")
	e.expect("src/Vault.sol")
	equal(t, e.pull(), []string{"Marked.sol unchanged []", "Vault.sol full [missing-notice]"})

	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{
		"removed": []object{{"uri": e.uri(""), "name": "all"}}, "added": []object{{"uri": e.uri("lib/dep"), "name": "dep"}},
	}})
	equal(t, e.pull(), []string{"Marked.sol full []", "Vault.sol full []"})
}

func TestAChangeToAnUnopenedFileAsksForAnotherPull(t *testing.T) {
	const refresh = "workspace/diagnostic/refresh"
	e := puller{start(t, setup{refreshes: true}, testkit.Sources{"foundry.toml": "", "src/IToken.sol": documentedInterface}), map[string]string{}}
	equal(t, e.pull(), nil)
	e.save("src/IToken.sol", bareInterface)
	for asked := 0; ; asked++ {
		e.await("another refresh", func(all []message) bool { return len(withMethod(all, refresh)) > asked })
		if lines := e.pull(); lines != nil {
			equal(t, lines, []string{"IToken.sol full [missing-notice]"})
			return
		}
	}
}

func TestCheckBeforeDeployCoversUnopenedFiles(t *testing.T) {
	e := puller{start(t, setup{}, threeFileProject()), map[string]string{}}
	e.open("src/IToken.sol")
	e.replace("src/IToken.sol", "@notice", "@dev")
	equal(t, e.checkBeforeDeploy(), checkResult{Files: 3, Findings: 3, Problems: []string{}})
	equal(t, e.shown(), []string{"solnotice: checked 3 files: 3 findings"})
	equal(t, len(withMethod(e.messages(), "textDocument/publishDiagnostics")) >= 3, true)
	e.expect("src/Vault.sol", missing)
	e.expect("src/Marked.sol", missing)
	equal(t, e.pull(), nil)

	e.save("src/Marked.sol", "contract Marked {}")
	e.expect("src/Marked.sol")
	e.open("src/Vault.sol")
	e.replace("src/Vault.sol", "external", "private")
	e.expect("src/Vault.sol")
	e.close("src/Vault.sol")
	e.expect("src/Vault.sol", missing)
}

func TestCheckBeforeDeployNeverCallsAnUncheckedProjectClean(t *testing.T) {
	files := vaultProject()
	files["solnotice.toml"] = "colour = 1"
	e := start(t, setup{}, files)
	if result := e.checkBeforeDeploy(); len(result.Problems) != 1 || !strings.Contains(e.shown()[0], "incomplete") || !strings.Contains(e.shown()[0], "colour") {
		t.Errorf("%+v, shown as %q", result, e.shown())
	}

	folderless := connect(t, setup{}, threeFileProject())
	folderless.initialize(object{})
	folderless.checkBeforeDeploy()
	folderless.open("src/IToken.sol")
	folderless.checkBeforeDeploy()
	equal(t, folderless.shown(), []string{"solnotice: found no Solidity source files to check", "solnotice: checked 3 files: 2 findings"})
}
