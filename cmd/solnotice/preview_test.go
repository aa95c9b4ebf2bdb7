package main

import (
	"fmt"
	"strings"
	"testing"

	"solnotice/internal/testkit"
)

const (
	recipient    = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed"
	mintSelector = "0x40c10f19" // mint(address,uint256)
)

var mintCall = fmt.Sprintf("%s%064s%064x", mintSelector, strings.ToLower(recipient[2:]), 100)

func minter(head, doc string) string {
	return "pragma solidity ^0.8.20;\n" + head + " {\n    " + doc + "\n    function mint(address target, uint256 mintedAmount) public virtual {}\n}\n"
}

func TestPreviewShowsTheSentenceFirst(t *testing.T) {
	s := newShell(t, testkit.Sources{
		"Base.sol":  minter("contract Base", "/// @notice Create `mintedAmount` tokens and send it to `target`"),
		"Token.sol": "import './Base.sol'; contract Token is Base {}",
	}).withoutRuntime()
	want := "Create 100 tokens and send it to " + recipient + `

Token.mint(address,uint256)  0x40c10f19  Base.sol:4
    address target = ` + recipient + `
    uint256 mintedAmount = 100
The notice is written in Base, at Base.sol:4.
`
	equal(t, "output", s.run(0, "preview", "--calldata", mintCall).stdout, want)
	equal(t, "from stdin", s.pipe(0, mintCall+"\r\n", testkit.Binary(t), "preview", "--calldata", "-").stdout, want)
	contains(t, s.run(0, "preview", "--calldata", mintCall, "--contract", "Base", "Token.sol").stdout, "\nBase.mint(")

	type result struct {
		Notice, Status, File, Contract, Name, Signature, Selector string
		Arguments                                                 []struct{ Name, Type, Value string }
	}
	got := decode[result](t, s.run(0, "preview", "--calldata", mintCall, "--format", "json"))
	equal(t, "JSON", fmt.Sprint(got), "{Create 100 tokens and send it to "+recipient+" ok Base.sol Token mint mint(address,uint256) 0x40c10f19 "+
		"[{target address "+recipient+"} {mintedAmount uint256 100}]}")
}

func TestPreviewSaysWhatTheSentenceHides(t *testing.T) {
	s := newShell(t, testkit.Sources{
		"Paid.sol":   minter("contract Paid", "/// @notice `msg.sender` pays `msg.value / 1e18` ETH.\x1b[2K"),
		"Draft.sol":  minter("contract Draft", "// solnotice: draft\n/// @notice Mints `mintedAmount`."),
		"Bare.sol":   minter("contract Bare", "/// @dev Mints."),
		"Orphan.sol": strings.Replace(minter("import './Gone.sol'; contract Orphan is Gone", ""), "virtual", "override", 1),
	})
	preview := func(status int, args ...string) string {
		return s.run(status, append([]string{"preview", "--calldata", mintCall}, args...)...).stdout
	}
	contains(t, preview(0, "Paid.sol"), "`msg.sender` pays `msg.value / 1e18` ETH.\ufffd[2K\n", "stays as written: pass --from", "pass --value")
	contains(t, preview(0, "Paid.sol", "--from", strings.ToLower(recipient), "--value", "1.5ether"), recipient+" pays 1.5 ETH.", "mint is not payable")
	contains(t, preview(0, "Paid.sol", "--calldata", mintCall+"beef"), "2 bytes after the arguments")
	contains(t, preview(1, "Draft.sol"), "Unreviewed draft", "\nMints 100.\n")
	contains(t, preview(1, "Draft.sol", "--format", "json"), `"status": "unreviewed"`)
	contains(t, preview(1, "Bare.sol"), "has no notice", "mintedAmount = 100")
	contains(t, preview(1, "Orphan.sol"), "No notice was found", "the base Gone cannot be read")
}

func TestPreviewChoosesNoContractByItself(t *testing.T) {
	s := newShell(t, testkit.Sources{
		"v1/Token.sol": minter("contract Token", "/// @notice Mints `mintedAmount`."),
		"v2/Token.sol": minter("contract Token", "/// @notice Mints `mintedAmount * 2`."),
		"v2/Twin.sol":  minter("contract Twin", "/// @notice Mints `mintedAmount + 100`."),
	})
	out := s.run(2, "preview", "--calldata", mintCall)
	equal(t, "stdout", out.stdout, "")
	contains(t, out.stderr, "--contract", "v1/Token.sol:Token: mint(address,uint256)\n      Mints 100.", "v2/Token.sol:Token, Twin:", "Mints 200.")
	contains(t, s.run(0, "preview", "--calldata", mintCall, "--contract", "v1/Token.sol:Token").stdout, "Mints 100.")
	contains(t, s.run(0, "preview", "--calldata", mintCall, "v2").stdout, "Mints 200.", "reads the same in Twin")
}

func TestPreviewRefusesBadInput(t *testing.T) {
	s := newShell(t, testkit.Sources{
		"Token.sol": minter("contract Token", "/// @notice Mints."),
		"Pool.sol":  "import './Gone.sol'; contract Pool is Gone { function swap(Key memory key) external {} }",
	})
	for args, want := range map[string]string{
		"":                      `"calldata" not set`,
		"--calldata 0x40c1":     "a selector takes 4 bytes",
		"--calldata mint":       "not hex",
		"--calldata 0x40c10f19": "malformed calldata for Token.mint(address,uint256): the calldata is too short",
		"--calldata 0xdeadbeef": "no public function in 2 contracts has the selector 0xdeadbeef\n" +
			"  it may be Pool.swap, but the type Key cannot be found\n  it may be in Gone, a base of Pool that cannot be read\n",
		"--calldata CALL --contract Tokn":                "no contract Tokn",
		"--calldata CALL --contract=":                    "--contract is empty",
		"--calldata CALL --from " + recipient[:41] + "D": "checksum is wrong",
		"--calldata CALL --value 1.5":                    "whole number of wei",
		"--calldata CALL Token.sol Mistyped.sol":         "Mistyped.sol",
	} {
		out := s.run(2, strings.Fields("preview "+strings.ReplaceAll(args, "CALL", mintCall))...)
		equal(t, "stdout of "+args, out.stdout, "")
		contains(t, out.stderr, want)
	}
}
