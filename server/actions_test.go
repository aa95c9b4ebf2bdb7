package server_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"solnotice/analysis/syntax"
	"solnotice/inference"
	"solnotice/internal/testkit"
)

// forEachEditor runs a test in an editor with no capabilities, and in ones with all that change the form of an edit.
func forEachEditor(t *testing.T, test func(*testing.T, setup)) {
	for name, s := range map[string]setup{
		"plain":     {},
		"versioned": {versioned: true, utf8: true},
		"resolving": {versioned: true, resolves: true},
	} {
		t.Run(name, func(t *testing.T) { test(t, s) })
	}
}

func TestDraftsAreDistinctAndBestFirst(t *testing.T) {
	forEachEditor(t, func(t *testing.T, s setup) {
		const name = "src/Vault.sol"
		s.drafter = &fakeDrafter{draft: func(context.Context, *syntax.Decl) ([]inference.Draft, error) {
			return []inference.Draft{
				{Notice: "Deposits `amount`."}, {Notice: "Deposits `amount`."}, {Notice: "Ends */ the comment @author"},
				{Notice: "Adds funds."}, {Notice: "Does it.", LowConfidence: true}, {Notice: "One too many."},
			}, nil
		}}
		e := start(t, s, vaultProject())
		e.open(name)
		diagnostics := e.expect(name, missing)
		actions := e.actions(name, "deposit")
		equal(t, titles(actions), []string{
			"Add notice: Deposits `amount`.", "Add notice: Adds funds.", "Add notice (low confidence): Does it.", wholeFile,
		})
		equal(t, actions[0].Diagnostics, diagnostics)
		e.apply(name, actions[1])
		equal(t, e.texts[name], strings.Replace(vault, "    function deposit", "    /// @notice Adds funds.\n    function deposit", 1))
		e.expect(name)
	})
}

func TestEditsKeepTheFileAsItWasSaved(t *testing.T) {
	const before = "\ufeff/* 😀 */ contract C {\n\t/// @dev Naïve 😀 中文.\n\tfunction f() public {}\n}"
	forEachEditor(t, func(t *testing.T, s setup) {
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			for _, choice := range []int{0, 1} {
				e := start(t, s, vaultProject())
				const name = "src/a folder/Ünï@1.sol"
				e.openText(name, strings.ReplaceAll(before, "\n", ending))
				e.apply(name, e.actions(name, "f()")[choice])
				added := []string{"", "\t// solnotice: draft\n"}[choice] + "\t/// @notice Runs f in C.\n"
				equal(t, e.texts[name], strings.ReplaceAll(strings.Replace(before, "\t///", added+"\t///", 1), "\n", ending))
			}
		}
	})
}

func TestInheritingComesFirst(t *testing.T) {
	const name = "src/Token.sol"
	documented := strings.Replace(token("./IToken.sol"), "    function", "    /// @dev Cheap.\n    function", 1)
	e := start(t, setup{}, testkit.Sources{"foundry.toml": "", "src/IToken.sol": documentedInterface, name: documented})
	e.open(name)
	actions := e.actions(name, "burn")
	equal(t, len(actions), 3)
	equal(t, []bool{actions[0].IsPreferred, actions[1].IsPreferred}, []bool{true, false})
	e.apply(name, actions[0])
	if !strings.Contains(e.texts[name], "/// @inheritdoc IToken\n") {
		t.Fatalf("%q gave:\n%s", actions[0].Title, e.texts[name])
	}
	e.expect(name)
}

func TestAnInterfaceIsDraftedFromItsSoleImplementation(t *testing.T) {
	const name = "src/IToken.sol"
	e := start(t, setup{}, testkit.Sources{"foundry.toml": "", name: bareInterface, "src/Token.sol": token("./IToken.sol")})
	e.open(name)
	e.apply(name, e.actions(name, "burn")[0])
	equal(t, e.notice(name, "burn(uint"), "Notice: Runs burn in Token.")
}

func TestTheWholeFileIsDocumentedThenReviewed(t *testing.T) {
	forEachEditor(t, func(t *testing.T, s setup) {
		const name = "src/Pool.sol"
		e := start(t, s, vaultProject())
		e.openText(name, `pragma solidity ^0.8.20;
contract Pool {
    function join() external {}

    // @notice Leaves the pool.
    function leave() external {}

    /**
     * @dev Rounds down.
     */
    function share() external {}
}
`)
		actions := e.actions(name, "pragma", "source")
		equal(t, titles(actions), []string{wholeFile})
		e.apply(name, actions[0])
		e.expect(name, "unreviewed-notice", "unreviewed-notice")
		equal(t, e.hover(name, "join()"), "Notice: Runs join in Pool.\n\nThis is a draft that nobody has reviewed.\n\nSelector: 0xb688a363")

		output := testkit.MustCompile(t, testkit.SolcLatest, testkit.Sources{name: e.texts[name]})
		for function, want := range map[string]string{"join()": "Runs join in Pool.", "leave()": "Leaves the pool.", "share()": "Runs share in Pool."} {
			equal(t, output.Notice(name, "Pool", function), want)
		}

		for range 2 {
			accept := e.actions(name, "// solnotice: draft")
			equal(t, len(accept), 1)
			e.apply(name, accept[0])
		}
		e.expect(name)
	})
}

func TestRulesOfferTheirOwnFixes(t *testing.T) {
	for _, c := range []struct{ code, doc, want string }{
		{"unknown-reference", "/// @notice Sends `amuont`.", "Sends `amount`."},
		{"placeholder-notice", "/// @notice TODO", "Runs send in C."},
		{"ignored-doc", "// @notice Sends it.", "Sends it."},
	} {
		t.Run(c.code, func(t *testing.T) {
			const name = "src/C.sol"
			e := start(t, setup{}, vaultProject())
			e.openText(name, fmt.Sprintf("contract C {\n    %s\n    function send(uint amount) public {}\n}\n", c.doc))
			e.apply(name, e.actions(name, "@notice")[0])
			equal(t, testkit.MustCompile(t, testkit.SolcLatest, testkit.Sources{name: e.texts[name]}).Notice(name, "C", "send(uint256)"), c.want)
			e.expect(name)
		})
	}
}

func TestWhereActionsAreOffered(t *testing.T) {
	const name, draft = "src/Vault.sol", "Add notice: Runs deposit in Vault."
	e := start(t, setup{}, vaultProject())
	e.open(name)
	for _, c := range []struct {
		at         string
		only, want []string
	}{
		{"    function deposit", nil, []string{draft, wholeFile}},
		{"external", []string{"quickfix"}, []string{draft, wholeFile}},
		{"deposit", []string{"quickfix", "source.solnotice"}, []string{draft, wholeFile}},
		{"deposit", []string{"source.solnotice.documentFile"}, []string{wholeFile}},
		{"deposit", []string{"refactor", "source.fixAll", "source.organizeImports", "quick"}, nil},
		{"amount;", nil, nil},
		{"pause", nil, nil},
		{"contract", nil, nil},
	} {
		equal(t, titles(e.actions(name, c.at, c.only...)), c.want)
	}

	e.openText("src/Line.sol", "contract C { function a() public {} function b() public {} }")
	equal(t, e.actions("src/Line.sol", "b()")[0].Title, "Add notice: Runs b in C.")
}

func TestListingOrPreviewingTheWholeFileActionDraftsNothing(t *testing.T) {
	forEachEditor(t, func(t *testing.T, s setup) {
		s.drafter, _, _ = slowDrafter() // a request that drafted would never be answered
		e := start(t, s, vaultProject())
		e.open("src/Vault.sol")
		var previewed action
		e.call("codeAction/resolve", e.actions("src/Vault.sol", "deposit", "source")[0].raw, &previewed)
		equal(t, previewed.Command.Command, "solnotice.documentFile")
	})
}

func TestADraftingFailureIsToldOnceAndTheRestGoesOn(t *testing.T) {
	forEachEditor(t, func(t *testing.T, s setup) {
		const name, cure = "src/Token.sol", "no runtime library: run make build"
		s.drafter = &fakeDrafter{draft: func(context.Context, *syntax.Decl) ([]inference.Draft, error) { return nil, errors.New(cure) }}
		e := start(t, s, testkit.Sources{"foundry.toml": "", "src/IToken.sol": documentedInterface, "src/Vault.sol": vault})
		e.open("src/Vault.sol")
		e.openText(name, strings.Replace(token("./IToken.sol"), "    function", "    /// @dev Cheap.\n    function", 1))
		equal(t, len(e.actions("src/Vault.sol", "deposit")), 0)
		for _, a := range e.actions("src/Vault.sol", "deposit", "source") {
			answer := e.try("workspace/executeCommand", commandParams(a.Command.Command, a.Command.Arguments...))
			equal(t, fmt.Sprint(*answer.Error), fmt.Sprintf("{%d %s}", requestFailed, cure))
		}
		e.expect(name, missing)
		e.apply(name, e.actions(name, "burn")[0])
		e.expect(name)
		e.awaitMethod("window/showMessage") // background drafting may be the one to tell
		equal(t, e.shown(), []string{"solnotice: cannot draft notices: " + cure})
	})
}

func TestAnInheritedNoticeCanTakeTheOverridesNames(t *testing.T) {
	const name = "src/Token.sol"
	files := testkit.Sources{"foundry.toml": "", "src/IToken.sol": documentedInterface}
	e := start(t, setup{}, files)
	e.openText(name, strings.NewReplacer("    function", "    /// @inheritdoc IToken\n    function", "amount", "value").Replace(token("./IToken.sol")))
	e.expect(name, "unknown-reference")
	e.apply(name, e.actions(name, "burn")[0])
	e.expect(name)
	files[name] = e.texts[name]
	delete(files, "foundry.toml")
	equal(t, testkit.MustCompile(t, testkit.SolcLatest, files).Notice(name, "Token", "burn(uint256)"), "Destroys `value` tokens.")
}
