package server_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"solnotice/internal/testkit"
)

// Real Neovim, with no plugin, talks to the built binary and its real model. solc has the last word.
func TestNeovimAppliesAQuickFixThatSolcReads(t *testing.T) {
	const name = "src/Bank.sol"
	const contract = `// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract Bank {
    mapping(address => uint256) private balances;

    /// @dev Naïve 😀 bookkeeping.
    function withdraw(uint256 amount) external {
        balances[msg.sender] -= amount;
        payable(msg.sender).transfer(amount);
    }
}
`
	script, err := filepath.Abs("testdata/quickfix.lua")
	must(t, err)
	home := t.TempDir()
	must(t, os.Symlink(testkit.Binary(t), filepath.Join(home, "solnotice")))
	root := testkit.WriteTree(t, testkit.Sources{
		"my bank/foundry.toml":  "",
		"my bank/" + name:       strings.ReplaceAll(contract, "\n", "\r\n"),
		"my bank/src/Vault.sol": vault,
	})

	ctx, cancel := context.WithTimeout(t.Context(), 2*patience)
	defer cancel()
	nvim := exec.CommandContext(ctx, testkit.Tool(t, "nvim"), "--headless", "--clean", "-n", "-u", "NORC", "-l", script, name)
	nvim.Dir = filepath.Join(root, "my bank")
	nvim.Env = append(nvim.Environ(), "PATH="+home+string(os.PathListSeparator)+os.Getenv("PATH"), "XDG_STATE_HOME="+home)
	var complaints strings.Builder
	nvim.Stderr = &complaints
	output, err := nvim.Output()
	if err != nil {
		t.Fatalf("nvim: %v\n%s", err, &complaints)
	}
	seen := decode[struct {
		Flagged, Title, Hover string
		Quickfix              []string
	}](t, output)

	saved, err := os.ReadFile(filepath.Join(nvim.Dir, name))
	must(t, err)
	notice := testkit.MustCompile(t, testkit.SolcLatest, testkit.Sources{name: string(saved)}).Notice(name, "Bank", "withdraw(uint256)")
	notice = strings.Join(strings.Fields(notice), " ") // a long one is wrapped
	t.Log(seen.Title)
	if _, offered, _ := strings.Cut(seen.Title, ": "); notice == "" || notice != offered {
		t.Errorf("chose %q, and solc reads %q in:\n%s", seen.Title, notice, saved)
	}
	equal(t, seen.Flagged, "withdraw")
	if opening, _, _ := strings.Cut(notice, "`"); !strings.HasPrefix(seen.Hover, "Notice: "+opening) {
		t.Errorf("the hover of %q is %q", notice, seen.Hover)
	}
	equal(t, seen.Quickfix, []string{"Vault.sol:4"})
	added := regexp.MustCompile(`(?s)    /// @notice .*\r\n(    /// @dev)`)
	equal(t, added.ReplaceAllString(string(saved), "$1"), strings.ReplaceAll(contract, "\n", "\r\n"))
}
