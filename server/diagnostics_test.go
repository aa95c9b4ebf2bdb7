package server_test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"solnotice/analysis/rules"
	"solnotice/internal/testkit"
)

func TestEveryRuleIsPublishedWithItsExplanation(t *testing.T) {
	const name = "src/All.sol"
	e := start(t, setup{}, testkit.Sources{"solnotice.toml": "[rules]\nmissing-notice = \"info\"\ninvalid-tag = \"error\"\n"})
	e.openText(name, `import {Gone} from "./Gone.sol";
contract Orphan is Gone {}
contract All {
    /* 😀 */ function bare() public {}
    /// @notice Uses `+"`nothing`"+`.
    function unknown() public {}
    // @dev Dropped.
    /// @notice Fine.
    function ignored() public {}
    /// @notice Fine.
    /// @param none Absent.
    function invalid() public {}
    /// @notice TODO
    function placeholder() public {}
    // solnotice: draft
    /// @notice Drafted.
    function unreviewed() public {}
}`)
	diagnostics := e.expect(name,
		"unresolved-import", missing, "unknown-reference", "ignored-doc", "invalid-tag", "placeholder-notice", "unreviewed-notice")
	equal(t, len(diagnostics), len(rules.All()))
	equal(t, diagnostics[1].Range, e.rangeOf(name, "bare"))
	equal(t, []int{diagnostics[1].Severity, diagnostics[4].Severity, diagnostics[6].Severity}, []int{3, 1, 2})
	for _, d := range diagnostics {
		equal(t, d.Source, "solnotice")
		link, err := url.Parse(d.CodeDescription.Href)
		must(t, err)
		page, err := os.ReadFile(link.Path)
		must(t, err)
		if link.Scheme != "file" || link.Fragment != d.Code || !strings.Contains(string(page), "\n## "+d.Code+"\n") {
			t.Errorf("%s does not explain %s", link, d.Code)
		}
	}
}

func TestAnOpenInterfaceWinsOverTheDiskUntilItIsClosed(t *testing.T) {
	e := start(t, setup{}, testkit.Sources{"src/IToken.sol": documentedInterface, "src/Token.sol": token("./IToken.sol")})
	e.open("src/Token.sol")
	e.expect("src/Token.sol")
	e.open("src/IToken.sol")
	e.replace("src/IToken.sol", "@notice", "@dev")
	e.expect("src/IToken.sol", missing)
	e.expect("src/Token.sol", missing)
	e.close("src/IToken.sol")
	e.expect("src/IToken.sol")
	e.expect("src/Token.sol")
}

func TestOnlyTheUsersSourcesHaveFindings(t *testing.T) {
	files := testkit.Sources{"foundry.toml": "", "solnotice.toml": `exclude = ["src/old/**"]`, "src/lib/Vault.sol": vault}
	silent := []string{"lib/dep/src/Vault.sol", "node_modules/dep/Vault.sol", "test/Vault.t.sol", "src/old/Vault.sol"}
	for _, name := range silent {
		files[name] = vault
	}
	e := start(t, setup{}, files)
	for _, name := range silent {
		e.open(name)
		e.expect(name)
		equal(t, len(e.actions(name, "deposit", "quickfix", "source")), 0)
		equal(t, e.notice(name, "pause"), "Notice: Stops all deposits.")
	}
	e.open("src/lib/Vault.sol")
	e.expect("src/lib/Vault.sol", missing)
}

func TestAnUntitledDocumentBelongsToTheWorkspace(t *testing.T) {
	const name = "untitled:Untitled-1"
	e := start(t, setup{versioned: true, resolves: true}, testkit.Sources{"foundry.toml": "", "src/IToken.sol": bareInterface})
	e.openText(name, token("src/IToken.sol"))
	e.expect(name, missing)
	e.apply(name, e.actions(name, "burn")[0])
	e.expect(name)

	alone := connect(t, setup{}, nil)
	alone.initialize(object{})
	alone.openText(name, vault)
	alone.expect(name, missing)
	alone.close(name)
	alone.expect(name)
}

// From here on the editor says nothing when the disk changes.

func TestABranchSwitchIsNoticed(t *testing.T) {
	const name, base = "src/Token.sol", "src/interfaces/IToken.sol"
	e := start(t, setup{}, testkit.Sources{"foundry.toml": "", base: documentedInterface, name: token("./interfaces/IToken.sol")})
	e.open(name)
	e.expect(name)
	e.save(base, bareInterface)
	e.expect(name, missing)

	must(t, os.RemoveAll(filepath.Join(e.root, "src/interfaces")))
	e.expect(name, "unresolved-import")
	e.save(base, documentedInterface)
	e.expect(name)
	e.save(base, bareInterface)
	e.expect(name, missing)
}

func TestANewDependencyIsNoticed(t *testing.T) {
	for _, c := range []struct{ marker, importPath, installed string }{
		{"package.json", "@acme/tokens/erc20/IToken.sol", "node_modules/@acme/tokens/erc20/IToken.sol"},
		{"foundry.toml", "tokens/erc20/IToken.sol", "lib/tokens/src/erc20/IToken.sol"},
	} {
		t.Run(c.marker, func(t *testing.T) {
			const name = "src/Token.sol"
			e := start(t, setup{}, testkit.Sources{c.marker: "", name: token(c.importPath)})
			e.open(name)
			e.expect(name, "unresolved-import")
			// The folders are read before the file arrives, as in a slow install.
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(e.root, c.installed)), 0o755))
			e.replace(name, "\n\n", "\n")
			e.expect(name, "unresolved-import")
			e.save(c.installed, bareInterface)
			e.expect(name, missing)
		})
	}
}

func TestALinkedDependencyIsFollowed(t *testing.T) {
	const name, stored = "src/Token.sol", "node_modules/.pnpm/tokens@1/IToken.sol"
	e := start(t, setup{}, testkit.Sources{"package.json": "{}", name: token("tokens/IToken.sol"), stored: documentedInterface})
	e.open(name)
	e.expect(name, "unresolved-import")
	link := filepath.Join(e.root, "node_modules/tokens")
	must(t, os.Symlink(".pnpm/tokens@1", link))
	e.expect(name)
	e.save(stored, bareInterface)
	e.expect(name, missing)
	must(t, os.Remove(link))
	e.expect(name, "unresolved-import")
}

func TestSettingsApplyAtOnceAndBrokenOnesAreReported(t *testing.T) {
	const name = "src/Vault.sol"
	e := start(t, setup{}, vaultProject())
	e.open(name)
	e.expect(name, missing)

	e.save("solnotice.toml", `"[click](command:evil)" = 1`)
	broken := e.expect(name, "")[0]
	if broken.Severity != 1 || !strings.Contains(broken.Message, "solnotice.toml") || !strings.Contains(broken.Message, "click") {
		t.Errorf("the diagnostic does not name the cause: %+v", broken)
	}
	e.replace(name, "Vault", "Safe")
	e.expect(name, "")
	equal(t, len(e.actions(name, "deposit")), 0)
	if shown := e.shown(); len(shown) != 1 || !strings.Contains(shown[0], "solnotice.toml") || strings.Contains(shown[0], "](") {
		t.Errorf("shown: %q", shown)
	}

	e.save("solnotice.toml", "[rules]\nmissing-notice = \"off\"\n")
	e.expect(name)
}

func TestAKeptQuickFixFollowsTheLineLength(t *testing.T) {
	const name = "src/Vault.sol"
	for file, narrow := range map[string]string{".editorconfig": "[*]\nmax_line_length = 40", ".prettierrc": `{"printWidth": 40}`} {
		e := start(t, setup{drafter: drafting("Takes the tokens and keeps them for later.")}, testkit.Sources{"package.json": "{}", name: vault})
		rows := func(a action) int { return strings.Count(a.Edit.Changes[e.uri(name)][0].NewText, "///") }
		e.open(name)
		e.expect(name, missing)
		equal(t, rows(e.actions(name, "deposit")[0]), 1)
		e.save(file, narrow)
		e.awaitAction(name, "deposit", func(first action) bool { return rows(first) == 2 })
	}
}

func TestAnEditorThatCanWatchIsAskedTo(t *testing.T) {
	registration := start(t, setup{watches: true}, nil).awaitMethod("client/registerCapability")
	for _, want := range []string{"workspace/didChangeWatchedFiles", `"**/*.sol"`, `"**/*.toml"`} {
		if !strings.Contains(string(registration.Params), want) {
			t.Errorf("%s lacks %s", registration.Params, want)
		}
	}
}
