package facts_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"solnotice/analysis/facts"
	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/internal/testkit"
)

// factsOfF returns the facts of C.f, which is written in members. Anything in after follows the contract.
func factsOfF(t *testing.T, members, after string) *facts.Facts {
	t.Helper()
	return factsIn(t, `abstract contract Base {
		address owner; address other; bool open; bool paused; uint count;
		mapping(address => bool) minters;
		modifier onlyOwner() virtual { _checkOwner(); _; }
		function _checkOwner() internal view virtual { require(_msgSender() == owner); }
		function _msgSender() internal view virtual returns (address) { return msg.sender; }
	}
	contract C is Base {`+members+"}\n"+after)
}

func factsIn(t *testing.T, source string) *facts.Facts {
	t.Helper()
	file, err := syntax.Parse("C.sol", source)
	if err != nil || len(file.Errors) > 0 {
		t.Fatal(err, source)
	}
	for decl := range file.All() {
		if decl.Name == "f" && decl.Parent != nil && decl.Parent.Name == "C" {
			if body := decl.BodyTree(); body != nil && body.Broken {
				t.Fatal("syntax error in", body.Text)
			}
			return facts.Of(program.Single(file), decl)
		}
	}
	t.Fatal("no C.f in", source)
	return nil
}

func body(statements string) string {
	return "function f(address a, uint n) public {" + statements + "}"
}

func said(f *facts.Facts) string { return strings.Join(f.Sentences(), " ") }

const onlyOwner = "Only the owner can call this."

func TestCertainGuards(t *testing.T) {
	for members, want := range map[string]string{
		"function f() public onlyOwner {}":                                                                    onlyOwner,
		body("if (owner != msg.sender) revert No();"):                                                         onlyOwner,
		body("if (msg.sender == owner) { count++; } else { revert(); }"):                                      onlyOwner,
		body("if (!(msg.sender == owner) || n == 0) revert();"):                                               onlyOwner,
		body("address who = msg.sender; bool ok = who == owner; assert(ok);"):                                 onlyOwner,
		body("for (;;) { if (open) break; } require(msg.sender == owner);"):                                   onlyOwner,
		body("_checkOwner(); owner = a; if (open) return;"):                                                   onlyOwner,
		body("g(); _checkOwner();") + "function g() internal { return; }":                                     onlyOwner,
		"modifier m { _; _checkOwner(); } function f() public m { return; }":                                  onlyOwner,
		"modifier only(address x) { require(x == msg.sender); _; } function f() public only(owner) {}":        onlyOwner,
		"function f(address owner) public { require(msg.sender == owner); }":                                  "Only `owner` can call this.",
		body("require(!paused && msg.sender == owner);"):                                                      onlyOwner + " The contract must not be paused.",
		body("require(paused != false);"):                                                                     "The contract must be paused.",
		body("if (paused == true) revert();"):                                                                 "The contract must not be paused.",
		body("require(msg.sender == address(this));"):                                                         "Only the contract itself can call this.",
		"struct S { address owner; } S _state;" + body("require(msg.sender == _state.owner);"):                onlyOwner,
		body("require(minters[msg.sender]);"):                                                                 "Only minters can call this.",
		"address s_DAOFeeAddr;" + body("require(msg.sender == s_DAOFeeAddr);"):                                "Only the DAO fee address can call this.",
		"modifier onlyOwner() override { require(msg.sender == other); _; } function f() public onlyOwner {}": "Only the other address can call this.",
	} {
		if got := said(factsOfF(t, members, "")); got != want {
			t.Errorf("%s\n got %q\nwant %q", members, got, want)
		}
	}
}

func TestUncertainGuardsSayNothing(t *testing.T) {
	for _, members := range []string{
		body("if (open) _checkOwner();"),
		body("if (open) return; _checkOwner();"),
		body("for (uint i; i < n; i++) { if (open) return; } _checkOwner();"),
		body("for (uint i; i < n; i++) _checkOwner();"),
		body("bool stop; while (open) { if (stop) return; stop = true; } _checkOwner();"),
		body("try this.g() { return; } catch {} _checkOwner();"),
		body("assembly { if n { return(0, 0) } } _checkOwner();"),
		body("if (open) selfdestruct(payable(a)); _checkOwner();"),
		body("require(msg.sender == owner || open);"),
		body("if (msg.sender != owner && !open) revert();"),
		body("require(open ? msg.sender == owner : true);"),
		body("open || g();") + "function g() internal returns (bool) { _checkOwner(); }",
		body("require(msg.sender != owner);"),
		body("if (msg.sender == owner) revert();"),
		body("if (msg.sender != owner) return;"),
		body("if (msg.sender != owner) { if (open) revert(); }"),
		body("require(!minters[msg.sender]);"),
		body("require(minters[msg.sender] == false);"),
		body("require(minters[a]);"),
		body("require(tx.origin == owner);"),
		body("require(a == owner);"),
		body("require(uint8(uint160(msg.sender)) == uint8(uint160(owner)));"),
		body("require(msg.sender == address(uint160(n)));"),
		body("owner = msg.sender; _checkOwner();"),
		body("if (open) minters[a] = true; require(minters[msg.sender]);"),
		body("paused = !paused; require(paused);"),
		body("assembly { sstore(0, caller()) } _checkOwner();"),
		body("a.delegatecall(''); _checkOwner();"),
		body("address who = owner; if (open) who = a; require(msg.sender == who);"),
		body("address who = msg.sender; assembly { who := a } require(who == owner);"),
		body("address owner = msg.sender; require(msg.sender == owner);"),
		body("a = other; if (open) a = msg.sender; require(msg.sender == a);"),
		body("this.g(msg.sender); _checkOwner();"),
		body("missing(); _checkOwner();"),
		body("_checkOwner(); revert();"),
		body("require(msg.sender == owner);") + "function require(bool) internal {}",
		"struct M { address sender; } function f(M memory msg) public { require(msg.sender == owner); }",
		"struct S { address admin; } S s; function g(S memory c) internal { c.admin = msg.sender; }" +
			body("S memory c = s; g(c); require(msg.sender == c.admin);"),
		"mapping(address => bool) canChangeOwner;" + body("require(canChangeOwner[msg.sender]);"),
		"function f() public onlyAdmin {}",
		"function f() external onlyOwner;",
		"modifier m { if (open) _; } function f() public m onlyOwner {}",
		"modifier m { if (open) return; _; } function f() public m onlyOwner {}",
		"modifier onlyOwner() override { _; } function f() public onlyOwner {}",
		"function _checkOwner() internal view override {} function f() public onlyOwner {}",
		"function _msgSender() internal view override returns (address) { return open ? other : msg.sender; }" +
			"function f() public onlyOwner {}",
	} {
		if got := said(factsOfF(t, members, "")); got != "" {
			t.Errorf("%s\n says %q", members, got)
		}
	}
}

func TestHeirsInTheSameFileMustAgree(t *testing.T) {
	for heir, want := range map[string]string{
		"contract D is C { function g() public {} }":                                        onlyOwner,
		"contract D is C { function f() public override { super.f(); } }":                   onlyOwner,
		"contract D is Base { function _checkOwner() internal view override {} }":           onlyOwner,
		"contract D is C { function f() public override {} }":                               "",
		"contract D is C { function _checkOwner() internal view override {} }":              "",
		"contract M is Base { modifier onlyOwner() override { _; } } contract D is C, M {}": "",
		"contract D is C, Missing {}":                                                       "",
	} {
		if got := said(factsOfF(t, "function f() public virtual onlyOwner {}", heir)); got != want {
			t.Errorf("%s\n got %q, want %q", heir, got, want)
		}
	}
}

func TestLocalHidesStateInTheWholeFunctionBefore05(t *testing.T) {
	const source = `pragma solidity %s; contract C { address owner;
		function f() public { { address owner = msg.sender; } require(msg.sender == owner); } }`
	for version, want := range map[string]string{"^0.4.24": "", "^0.5.0": onlyOwner} {
		if got := said(factsIn(t, fmt.Sprintf(source, version))); got != want {
			t.Errorf("%s: got %q, want %q", version, got, want)
		}
	}
}

func TestHeirsAnywhereInTheProjectMustAgree(t *testing.T) {
	const base = `pragma solidity ^0.8.0; contract C { address owner;
		function _check() internal virtual { require(msg.sender == owner); }
		function f() public virtual { _check(); } }`
	const open = "function f() public override {}"
	for _, test := range []struct{ file, members, want string }{
		{"src/D.sol", "function f() public override { super.f(); }", onlyOwner},
		{"src/D.sol", "/** @notice Its own. */ " + open, onlyOwner},
		{"test/D.sol", open, onlyOwner},
		{"src/D.sol", open, ""},
		{"src/D.sol", "function _check() internal override {}", ""},
	} {
		dir := testkit.WriteTree(t, testkit.Sources{
			"foundry.toml": "", "src/C.sol": base, "src/M.sol": `import {C as Root} from "./C.sol"; contract M is Root {}`,
			test.file: `import "src/M.sol"; contract D is M {` + test.members + "}",
		})
		snapshot := workspace.New().Snapshot(nil)
		file, err := snapshot.File(filepath.Join(dir, "src", "C.sol"))
		if err != nil {
			t.Fatal(err)
		}
		if got := said(facts.Of(snapshot.Program, file.Decls[0].Members[2])); got != test.want {
			t.Errorf("%s in %s: got %q", test.members, test.file, got)
		}
	}
}
