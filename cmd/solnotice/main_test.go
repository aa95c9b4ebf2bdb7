package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"solnotice/analysis/rules"
	"solnotice/internal/testkit"
)

func TestVersion(t *testing.T) {
	equal(t, "--version", newShell(t, nil).run(0, "--version").stdout, "solnotice "+version+"\n")
}

func TestMistakesGetAnAnswer(t *testing.T) {
	s := newShell(t, nil)
	for args, answer := range map[string]string{
		"chek":                      "check",
		"check --formt json":        "solnotice check --help",
		"check --format xml":        "text, json, sarif, github",
		"suggest --format sarif":    "text, json (",
		"suggest --device abacus":   "auto",
		"fix --generator guesswork": "model",
		"explain missing":           "missing-notice",
	} {
		out := s.run(2, strings.Fields(args)...)
		contains(t, out.stderr, answer)
		equal(t, "stdout of "+args, out.stdout, "")
	}
}

func TestEveryCommandHasExamplesAndEveryFlagIsInTheManual(t *testing.T) {
	s, manual := newShell(t, nil), readManual(t, "cli.md")
	for _, cmd := range newRootCommand().Commands() {
		contains(t, s.run(0, cmd.Name(), "--help").stdout, "Examples:\n  solnotice "+cmd.Name())
		contains(t, manual, "## "+cmd.Name())
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { contains(t, manual, "`--"+flag.Name) })
	}
}

func TestExplain(t *testing.T) {
	s := newShell(t, nil)
	list := s.run(0, "explain").stdout
	for _, rule := range rules.All() {
		contains(t, list, rule.Name, rule.Summary)
		contains(t, s.run(0, "explain", rule.Name).stdout, strings.TrimSpace(rule.Explanation))
	}
}

func TestTheServerKeepsStandardOutputForTheProtocol(t *testing.T) {
	frame := func(messages ...string) (input string) {
		for _, message := range messages {
			message = `{"jsonrpc":"2.0",` + message + "}"
			input += fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(message), message)
		}
		return input
	}
	const (
		initialize = `"id":1,"method":"initialize","params":{"processId":null,"rootUri":null,"capabilities":{}}`
		shutdown   = `"id":2,"method":"shutdown"`
		exit       = `"method":"exit"`
	)
	s := newShell(t, nil).withoutRuntime()
	out := s.pipe(0, frame(initialize, shutdown, exit), testkit.Binary(t), "lsp", "--stdio", "--log-level", "debug")
	contains(t, out.stdout, `"capabilities"`, `"version":"`+version+`"`)
	if !strings.HasPrefix(out.stdout, "Content-Length: ") || !strings.HasSuffix(out.stdout, "}") {
		t.Errorf("standard output holds more than messages:\n%s", out.stdout)
	}
	contains(t, s.pipe(1, frame(initialize, exit), testkit.Binary(t), "lsp").stderr, "without shutdown")
}

func TestTheDocumentedHookStopsACommit(t *testing.T) {
	_, hook, found := strings.Cut(readManual(t, "ci.md"), "```sh\n#!")
	if !found {
		t.Fatal("the manual has no hook")
	}
	hook, _, _ = strings.Cut(hook, "```")
	s := newShell(t, testkit.Sources{"src/Clean.sol": clean}).with(
		"PATH="+filepath.Dir(testkit.Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"),
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid")
	s.git("init")
	must(t, os.MkdirAll(s.path(".git/hooks"), 0o755))
	must(t, os.WriteFile(s.path(".git/hooks/pre-commit"), []byte("#!"+hook), 0o755))
	s.git("add", ".")
	s.git("commit", "-m", "Clean")

	s.write("src/My Vault.sol", vault)
	s.write("README.md", "No Solidity here.")
	s.git("add", "README.md")
	s.git("commit", "-m", "No Solidity")
	s.git("add", ".")
	contains(t, s.pipe(1, "", "git", "commit", "-m", "Vault").stderr, "src/My Vault.sol:8:14")
}

func readManual(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", page))
	must(t, err)
	return string(text)
}
