package scripts_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"solnotice/internal/testkit"
)

const fees = `// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.20;

contract Fees {
    uint256 private fee;

    function setFee(uint256 newFee) external {
        fee = newFee;
    }
}
`

func TestMakeInstall(t *testing.T) {
	home := testkit.WriteTree(t, testkit.Sources{
		"my tools/lib/solnotice/the-user's":            "",
		"my tools/lib/solnotice/from-an-older-version": "",
		"my tools/share/doc/solnotice/installed-files": "./lib/solnotice/from-an-older-version\n",
	})
	prefix := filepath.Join(home, "my tools")
	runMake(t, "install", "PREFIX="+prefix)
	checkInstallation(t, prefix)
	if slices.Contains(filesIn(t, prefix), "lib/solnotice/from-an-older-version") {
		t.Error("a file of the older version was left")
	}

	runMake(t, "uninstall", "PREFIX=~/my tools", "HOME="+home)
	if left := filesIn(t, prefix); !slices.Equal(left, []string{"lib/solnotice/the-user's"}) {
		t.Errorf("uninstall left %q", left)
	}
}

func TestInstallRefusesAPrefixThatWouldLoseFiles(t *testing.T) {
	source := testkit.WriteTree(t, testkit.Sources{"bin/solnotice": ""})
	for prefix, want := range map[string]string{"": "PREFIX is empty", source + "/": "PREFIX is the source folder"} {
		install := exec.Command(filepath.Join(testkit.Root(), "scripts", "install.sh"), prefix)
		install.Dir = source
		if output, err := install.CombinedOutput(); err == nil || !strings.Contains(string(output), want) {
			t.Errorf("PREFIX=%s: %v: %s", prefix, err, output)
		}
	}
	if left := filesIn(t, source); len(left) != 1 {
		t.Errorf("the source folder has %q", left)
	}
}

func TestArchive(t *testing.T) {
	dist, prefix := t.TempDir(), testkit.WriteTree(t, nil)
	runMake(t, "archive", "DIST="+dist)
	run(t, dist, "tar", "-xzf", filesIn(t, dist)[0], "-C", prefix, "--strip-components", "1")
	checkInstallation(t, prefix)

	notices, err := os.ReadFile(filepath.Join(prefix, "share", "doc", "solnotice", "THIRD-PARTY.txt"))
	if err != nil {
		t.Fatal(err)
	}
	wanted := []string{"google-t5/t5-small", "Apache License", "Copyright (c) Microsoft Corporation", "Max Brunsfeld", "Unicode, Inc."}
	for line := range strings.Lines(run(t, prefix, "go", "version", "-m", "bin/solnotice")) {
		if fields := strings.Fields(line); len(fields) > 2 && fields[0] == "dep" {
			wanted = append(wanted, fields[1]+" "+fields[2])
		}
	}
	for _, name := range wanted {
		if !strings.Contains(string(notices), name) {
			t.Errorf("THIRD-PARTY.txt lacks %q", name)
		}
	}
}

// checkInstallation does the main job outside the checkout, directly and through a link, and then tries the extras.
func checkInstallation(t *testing.T, prefix string) {
	t.Helper()
	binary := filepath.Join(prefix, "bin", "solnotice")
	link := filepath.Join(t.TempDir(), "solnotice")
	if err := os.Symlink(binary, link); err != nil {
		t.Fatal(err)
	}
	for _, program := range []string{binary, link} {
		project := testkit.WriteTree(t, testkit.Sources{"Fees.sol": fees})
		var doctor struct{ Library string }
		if err := json.Unmarshal([]byte(run(t, project, program, "doctor", "--format", "json")), &doctor); err != nil {
			t.Fatal(err)
		}
		if want := filepath.Join(prefix, "lib", "solnotice"); filepath.Dir(doctor.Library) != want {
			t.Errorf("%s loads %s, which is not in %s", program, doctor.Library, want)
		}
		run(t, project, program, "fix", "--yes", "--generator", "model")
		fixed := testkit.ReadTree(t, project)
		if testkit.MustCompile(t, testkit.SolcLatest, fixed).Notice("Fees.sol", "Fees", "setFee(uint256)") == "" {
			t.Errorf("%s wrote no notice:\n%s", program, fixed["Fees.sol"])
		}
	}

	share := filepath.Join(prefix, "share")
	if got := run(t, share, "bash", "-c", "source bash-completion/completions/solnotice && complete -p solnotice"); !strings.Contains(got, "-F") {
		t.Errorf("bash completes solnotice with %q", got)
	}
	for _, name := range []string{"zsh/site-functions/_solnotice", "fish/vendor_completions.d/solnotice.fish", "doc/solnotice/NOTICE.md"} {
		if info, err := os.Stat(filepath.Join(share, name)); err != nil || info.Size() == 0 {
			t.Errorf("share/%s is missing or empty", name)
		}
	}

	// With the prefix as ~/.local, Neovim needs only the one line.
	config := testkit.WriteTree(t, testkit.Sources{"nvim/init.lua": "vim.lsp.enable('solnotice')", "Fees.sol": fees})
	const script = `lua vim.wait(120000, function() return #vim.diagnostic.get(0) > 0 end); io.write(#vim.diagnostic.get(0), ' ', vim.fn.exists(':SolnoticeCheck'))`
	got := run(t, config, "env", "XDG_DATA_HOME="+share, "XDG_CONFIG_HOME="+config, "XDG_STATE_HOME="+config, "XDG_CACHE_HOME="+config,
		"PATH="+filepath.Dir(binary), testkit.Tool(t, "nvim"), "--headless", "-n", "Fees.sol", "-c", script, "-c", "qall!")
	if got != "1 2" {
		t.Errorf("Neovim reports %q, not one finding and the plugin's command", got)
	}
}

func runMake(t *testing.T, args ...string) {
	t.Helper()
	run(t, testkit.Root(), "make", args...)
}

// run hides the variable that points tests at the checkout's runtime, and the flags of the make that runs the tests.
func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = dir
	command.Env = append(command.Environ(), "SOLNOTICE_ORT_LIBRARY=", "MAKEFLAGS=", "DESTDIR=")
	var complaints strings.Builder
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s%s", program, args, err, output, &complaints)
	}
	return string(output)
}

func filesIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}
