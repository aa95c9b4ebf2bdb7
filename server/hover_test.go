package server_test

import (
	"testing"

	"solnotice/internal/testkit"
)

func TestHoverNamesTheBase(t *testing.T) {
	e := start(t, setup{}, testkit.Sources{"src/IToken.sol": documentedInterface, "src/Token.sol": token("./IToken.sol"), "src/Vault.sol": vault})
	e.open("src/Token.sol")
	e.open("src/Vault.sol")
	equal(t, e.hover("src/Token.sol", "burn"), "Notice: Destroys `amount` tokens.\n\nInherited from IToken.")
	equal(t, e.hover("src/Token.sol", "amount"), "")
	equal(t, e.hover("src/Vault.sol", "deposit"), "")
}

func TestHoverIsOneInertLine(t *testing.T) {
	e := start(t, setup{}, nil)
	e.openText("C.sol", "contract C {\n/** @notice ![x](y) <b>\n * ``` \x1b[31m \u202eevil */\nfunction f() public {} }")
	equal(t, e.hover("C.sol", "f()"), "Notice: ![x](y) <b> ``` \ufffd[31m \ufffdevil")
}
