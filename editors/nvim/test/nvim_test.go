package nvim_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"solnotice/internal/testkit"
)

const unopened = `// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.20;

contract Unopened {
    uint256 private fee;

    function setFee(uint256 newFee) external {
        fee = newFee;
    }
}
`

// session.lua makes the checks of what a user sees. Here, the code must come out unchanged and solc must read the notices.
func TestASessionInNeovim(t *testing.T) {
	for name, folder := range map[string]string{"current": "env", "oldest": "nvim-oldest"} {
		t.Run(name, func(t *testing.T) {
			vault, err := os.ReadFile(filepath.Join(testkit.Root(), "testdata", "example", "Vault.sol"))
			if err != nil {
				t.Fatal(err)
			}
			before := testkit.Sources{"src/Vault.sol": string(vault), "src/Unopened.sol": unopened}
			project := filepath.Join(testkit.WriteTree(t, testkit.Sources{
				"my vault/foundry.toml":     "[fmt]\nline_length = 200", // no draft wraps, whatever its wording
				"my vault/src/Vault.sol":    before["src/Vault.sol"],
				"my vault/src/Unopened.sol": before["src/Unopened.sol"],
			}), "my vault")

			runSession(t, testkit.Tool(t, filepath.Join(testkit.Root(), ".tools", folder, "bin", "nvim")), project)

			after := testkit.ReadTree(t, project)
			comments := regexp.MustCompile(`(?m)^ *//.*\n`)
			for name, text := range after {
				if comments.ReplaceAllString(text, "") != comments.ReplaceAllString(before[name], "") {
					t.Errorf("the code of %s changed:\n%s", name, text)
				}
			}
			compiled := testkit.MustCompile(t, testkit.SolcLatest, after)
			for _, function := range []string{"deposit(uint256)", "withdraw(uint256,address)", "setDepositLimit(uint256)", "depositOf(address)"} {
				if compiled.Notice("src/Vault.sol", "Vault", function) == "" {
					t.Errorf("solc reads no notice for %s in:\n%s", function, after["src/Vault.sol"])
				}
			}
		})
	}
}

// runSession sets Neovim up as the plugin's README says.
func runSession(t *testing.T, nvim, project string) {
	t.Helper()
	plugin := filepath.Join(testkit.Root(), "editors", "nvim")
	home := testkit.WriteTree(t, testkit.Sources{"init.lua": `
vim.opt.runtimepath:append(` + strconv.Quote(plugin) + `)
vim.lsp.enable('solnotice')
dofile(` + strconv.Quote(filepath.Join(plugin, "test", "status.lua")) + `)
`})
	session := exec.CommandContext(t.Context(), nvim, "--clean", "-n", "-l", filepath.Join(plugin, "test", "session.lua"), filepath.Join(home, "init.lua"))
	session.Dir = project
	session.Env = append(session.Environ(), "PATH="+filepath.Dir(testkit.Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, kind := range []string{"CONFIG_HOME", "CONFIG_DIRS", "DATA_HOME", "DATA_DIRS", "STATE_HOME", "CACHE_HOME"} {
		session.Env = append(session.Env, "XDG_"+kind+"="+home)
	}
	if output, err := session.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
