package server_test

import (
	"regexp"
	"strings"
	"testing"

	"solnotice/internal/testkit"
)

// notice returns the first line of a hover.
func (e *editor) notice(name, piece string) string {
	e.t.Helper()
	first, _, _ := strings.Cut(e.hover(name, piece), "\n")
	return first
}

func TestHoverOnADeclaration(t *testing.T) {
	files := testkit.Sources{"src/IToken.sol": documentedInterface, "src/Token.sol": token("./IToken.sol"), "src/Vault.sol": vault}
	selectors := testkit.MustCompile(t, testkit.SolcLatest, files).Contracts
	e := start(t, setup{drafter: drafting("Takes `amount`.")}, files)
	hover := func(name, piece string) string {
		return regexp.MustCompile(` [1-9]\d*`).ReplaceAllString(e.hover(name, piece), " N")
	}
	e.open("src/Token.sol")
	e.open("src/Vault.sol")
	equal(t, hover("src/Token.sol", "burn"), "Notice: Destroys N tokens.\n\nThe values are examples.\n\nInherited from IToken.\n\n"+
		"Selector: 0x"+selectors["src/Token.sol"]["Token"].EVM.MethodIdentifiers["burn(uint256)"])
	equal(t, hover("src/Vault.sol", "deposit"), "Draft: Takes N.\n\nThe values are examples.\n\nIt has no notice, so a wallet shows none.\n\n"+
		"Selector: 0x"+selectors["src/Vault.sol"]["Vault"].EVM.MethodIdentifiers["deposit(uint256)"])
	equal(t, hover("src/Token.sol", "amount"), "")
	equal(t, hover("src/Vault.sol", "Vault"), "")

	e.replace("src/Token.sol", "./IToken.sol", "./Gone.sol")
	equal(t, e.notice("src/Token.sol", "burn"), "It may inherit a notice from a base that cannot be found.")
}

func TestHoverOnACallFillsInItsArguments(t *testing.T) {
	const name = "src/Wallet.sol"
	e := start(t, setup{drafter: drafting("Takes `amount`.")}, testkit.Sources{"src/IToken.sol": documentedInterface})
	e.openText(name, ticks(`import {IToken} from "./IToken.sol";
contract Wallet {
    /// @notice Sends ´amount´ tokens to ´to´.
    function transfer(address to, uint amount) public {}
    function bare(uint amount) public {}
    function hidden() internal {}
    function run(IToken token, address friend) internal {
        /* 😀 */ transfer(friend, 731);
        transfer({amount: 5, to: friend});
        token.burn(9);
        bare(3);
        hidden( );
    }
}`))
	equal(t, e.hover(name, "transfer(friend"), "Notice: Sends 731 tokens to friend.")
	equal(t, e.hover(name, "transfer({"), "Notice: Sends 5 tokens to friend.")
	equal(t, e.hover(name, "burn"), "Notice: Destroys 9 tokens.")
	equal(t, e.hover(name, "bare(3"), "Draft: Takes 3.\n\nIt has no notice, so a wallet shows none.")
	equal(t, e.hover(name, "hidden( )"), "")
}

func TestHoverIsOneInertLine(t *testing.T) {
	e := start(t, setup{}, nil)
	e.openText("C.sol", "contract C {\n/** @notice ![x](y) <b>\n * \x1b[31m \u202eevil */\nfunction f() public {} }")
	if notice := e.notice("C.sol", "f()"); !regexp.MustCompile(`^Notice: !\[x\]\(y\) <b> [^\x1b\x{202e}]*evil$`).MatchString(notice) {
		t.Errorf("shown as %q", notice)
	}
}
