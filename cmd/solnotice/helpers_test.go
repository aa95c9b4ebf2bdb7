package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/internal/testkit"
)

const header = "// SPDX-License-Identifier: MIT\npragma solidity ^0.8.20;\n"

// vault lacks two notices, at 8:14 and 13:14.
const vault = header + `
contract Vault {
    mapping(address => uint256) private balances;

    /// @dev No fee is taken.
    function deposit() external payable {
        balances[msg.sender] += msg.value;
    }

    // Checks, effects, interactions.
    function withdraw(uint256 amount) external {
        balances[msg.sender] -= amount;
        payable(msg.sender).transfer(amount);
    }

    /// @notice Returns the balance of ` + "`account`" + `.
    function balanceOf(address account) external view returns (uint256) {
        return balances[account];
    }
}
`

// inheriting lacks one notice, which @inheritdoc supplies.
const inheriting = header + `
interface ILock {
    /// @notice Locks the door.
    function lock() external;
}

contract Lock is ILock {
    /// @dev Does nothing yet.
    function lock() external override {}
}
`

const clean = header + "contract Clean {\n    /// @notice Runs.\n    function run() external {}\n}\n"

// savedAs lists the ways in which people save one text.
var savedAs = map[string]func(string) string{
	"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"BOM":             func(s string) string { return "\uFEFF" + s },
	"tabs":            func(s string) string { return strings.ReplaceAll(s, "    ", "\t") },
	"emoji é":         func(s string) string { return strings.ReplaceAll(s, "No fee", "🙂 Pas de fraïs") },
	"Latin-1":         func(s string) string { return strings.ReplaceAll(s, "No fee", "Caf\xe9 \xff") },
	"no last newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

// shell runs programs in one folder.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

// newShell writes files into a folder with a space in its name.
func newShell(t *testing.T, files testkit.Sources) shell {
	t.Helper()
	nested := testkit.Sources{}
	for name, text := range files {
		nested["my project/"+name] = text
	}
	dir := filepath.Join(testkit.WriteTree(t, nested), "my project")
	must(t, os.MkdirAll(dir, 0o755))
	return shell{t: t, dir: dir, env: []string{"GITHUB_WORKSPACE=", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}}
}

func (s shell) with(env ...string) shell {
	s.env = append(append([]string{}, s.env...), env...)
	return s
}

func (s shell) withoutRuntime() shell { return s.with("SOLNOTICE_ORT_LIBRARY=") }

func (s shell) in(folder string) shell {
	s.dir = s.path(folder)
	return s
}

func (s shell) path(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

func (s shell) read(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(s.path(name))
	must(s.t, err)
	return string(text)
}

func (s shell) write(name, text string) {
	s.t.Helper()
	must(s.t, os.WriteFile(s.path(name), []byte(text), 0o644))
}

func (s shell) sources() testkit.Sources { return testkit.ReadTree(s.t, s.dir) }

func (s shell) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = s.dir
	cmd.Env = append(cmd.Environ(), s.env...)
	return cmd
}

type output struct{ stdout, stderr string }

// run runs solnotice, and fails the test on any other exit status than the one given.
func (s shell) run(status int, args ...string) output {
	s.t.Helper()
	return s.pipe(status, "", testkit.Binary(s.t), args...)
}

func (s shell) pipe(status int, input, program string, args ...string) output {
	s.t.Helper()
	cmd := s.command(program, args...)
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(s.t, err)
	}
	if got := cmd.ProcessState.ExitCode(); got != status {
		s.t.Fatalf("%s %q: exit status %d, want %d\n%s%s", filepath.Base(program), args, got, status, &stdout, &stderr)
	}
	return output{stdout.String(), stderr.String()}
}

func (s shell) git(args ...string) {
	s.t.Helper()
	s.pipe(0, "", testkit.Tool(s.t, "git"), args...)
}

func decode[T any](t *testing.T, out output) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(out.stdout), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, out.stdout)
	}
	return value
}

// The fixed fields of the JSON, declared apart from the product's types so that a renamed one fails.
type (
	finding struct {
		Rule, File     string
		Line, Column   int
		Contract, Name string
	}
	checkJSON struct {
		Findings []finding
		Problems []string
	}
)

func (s shell) findings(status int, args ...string) []finding {
	s.t.Helper()
	return decode[checkJSON](s.t, s.run(status, append([]string{"check", "--format", "json"}, args...)...)).Findings
}

func vaultFindings(file string) []finding {
	return []finding{{"missing-notice", file, 8, 14, "Vault", "deposit"}, {"missing-notice", file, 13, 14, "Vault", "withdraw"}}
}
