package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"solnotice/internal/testkit"
)

func TestCheckShowsEachFindingInItsCode(t *testing.T) {
	s := newShell(t, testkit.Sources{
		"src/A.sol":     "contract A {\n\t/* 漢字 */ function run() external {}\n}\n",
		"src/Clean.sol": clean,
	})
	out := s.withoutRuntime().run(1, "check")
	equal(t, "stderr", out.stderr, "")
	title, rest, _ := strings.Cut(out.stdout, "\n")
	contains(t, title, "src/A.sol:2:20: warning: ", "run", " [missing-notice]")
	equal(t, "frame and summary", rest, `    2 |     /* 漢字 */ function run() external {}
      |                         ^^^

Checked 2 files: 1 finding (1 missing-notice).
Notice coverage: 1 of 2 (50%).
Run `+"`solnotice fix` to review drafts, or `solnotice explain RULE`"+` to read about a rule.
`)
	equal(t, "a clean file", s.run(0, "check", "src/Clean.sol").stdout, "Checked 1 file: no findings.\nNotice coverage: 1 of 1 (100%).\n")
}

func TestCheckJSON(t *testing.T) {
	s := newShell(t, testkit.Sources{"src/Vault.sol": vault, "src/Clean.sol": clean})
	equal(t, "from the root", s.findings(1), vaultFindings("src/Vault.sol"))
	equal(t, "from below, by an absolute path, twice", s.in("src").findings(1, s.path("src"), "Vault.sol"), vaultFindings("Vault.sol"))
	contains(t, s.run(1, "check", "--format=json").stdout, `"rule"`, `"file"`, `"line"`, `"column"`, `"contract"`, `"name"`, `"message"`)
	contains(t, s.run(0, "check", "--format=json", "src/Clean.sol").stdout, `"findings": []`)
}

func TestCheckReadsFilesAsPeopleSaveThem(t *testing.T) {
	for name, save := range savedAs {
		s := newShell(t, testkit.Sources{"my src/Vault.sol": save(vault)})
		want := vaultFindings("my src/Vault.sol")
		if name == "tabs" { // a tab is one character
			want[0].Column, want[1].Column = 11, 11
		}
		equal(t, name, s.findings(1), want)
	}
}

func TestCheckNamesWhatItCannotReadAndChecksTheRest(t *testing.T) {
	s := newShell(t, testkit.Sources{"Vault.sol": vault, "Wide.sol": "\xff\xfec\x00"})
	out := s.run(2, "check", "--format", "json", ".", "Gone.sol")
	result := decode[checkJSON](t, out)
	equal(t, "findings", result.Findings, vaultFindings("Vault.sol"))
	equal(t, "problems", len(result.Problems), 2)
	contains(t, out.stderr, "read Wide.sol: the file is saved as UTF-16", "Gone.sol: ")
}

func TestNothingToCheckIsNoPass(t *testing.T) {
	s := newShell(t, testkit.Sources{
		"src/Clean.sol": clean, "docs/notes.md": "", "old/Vault.sol": vault, "solnotice.toml": `exclude = ["old"]`,
	})
	for _, command := range []string{"check", "suggest", "fix"} {
		contains(t, s.run(2, command, "docs").stderr, "docs")
		contains(t, s.run(2, command, "src", "docs").stderr, "docs")
		contains(t, s.run(2, command, "docs/notes.md").stderr, "not a .sol file")
		contains(t, s.run(2, command, "").stderr, "empty")
		contains(t, s.run(0, command, "old/Vault.sol").stderr, "excluded")
	}
}

func TestASyntaxErrorHidesNoNeighbourAndNeverPasses(t *testing.T) {
	s := newShell(t, testkit.Sources{
		"Half.sol": strings.Replace(vault, "mapping(address => uint256) private balances;", "function half(uint256", 1),
		"Junk.sol": "<html>404</html>\n",
	})
	equal(t, "neighbours", s.findings(1, "Half.sol"), vaultFindings("Half.sol"))
	contains(t, s.run(2, "check", "Junk.sol").stderr, "Junk.sol:1:1: syntax error")
}

func TestSeverityDecidesTheExitStatus(t *testing.T) {
	s := newShell(t, testkit.Sources{"Vault.sol": vault})
	for severity, status := range map[string]int{"info": 0, "warning": 1, "error": 1} {
		s.write("solnotice.toml", "[rules]\nmissing-notice = \""+severity+"\"\n")
		contains(t, s.run(status, "check").stdout, "Vault.sol:8:14: "+severity+": ")
	}
	s.write("solnotice.toml", "exlude = []\n")
	contains(t, s.run(2, "check").stderr, "solnotice.toml", "exlude")
}

func TestTextFromFilesCannotControlTheTerminal(t *testing.T) {
	s := newShell(t, testkit.Sources{
		"A\x1b[2J.sol": "import \"\x1b[31m\";\ncontract A { /* \x1b]0;title\a \u009b \u202e \x9b */ function run() external {} }",
	})
	for _, format := range []string{"text", "github"} {
		out := s.run(2, "check", "--format", format, ".", "gone\x1b[2J")
		lacks(t, out.stdout+out.stderr, "\x1b", "\a", "\x9b", "\u202e")
	}
}

func TestAFrameStaysShortOnALongLine(t *testing.T) {
	padding := "/* " + strings.Repeat("é", 10_000) + " */"
	s := newShell(t, testkit.Sources{"A.sol": "contract A { " + padding + " function run() external {} " + padding + " }"})
	out := s.run(1, "check").stdout
	contains(t, out, "| …é", "function run() external", "é…\n")
	lacks(t, out, strings.Repeat("é", 100), "\uFFFD")
}

func TestGitHubAnnotations(t *testing.T) {
	s := newShell(t, testkit.Sources{"pkg/a,b%\n::error::.sol": vault})
	out := s.with("GITHUB_WORKSPACE="+s.dir).in("pkg").run(2, "check", "--format", "github", ".", "gone\n::stop-commands::x")
	lines := strings.Split(out.stdout, "\n")
	properties, _, _ := strings.Cut(lines[0][2:], "::")
	equal(t, "the first", properties, "warning file=pkg/a%2Cb%25%0A%3A%3Aerror%3A%3A.sol,line=8,endLine=8,col=14,endColumn=21,title=solnotice missing-notice")
	contains(t, lines[2], "::error title=solnotice::gone%0A::stop-commands::x")
	for line := range strings.Lines(out.stdout + out.stderr) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "::stop") || strings.HasPrefix(line, "::error::") {
			t.Errorf("a name became the command %q", line)
		}
	}
}

func TestSARIFIsValid(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(filepath.Join(testkit.Package(t, "@microsoft/sarif-multitool-ts"), "assets", "sarif-2.1.0.schema.json"))
	must(t, err)
	s := newShell(t, testkit.Sources{"my src/Vault #é.sol": vault, "Clean.sol": clean, "Import.sol": `import "[a](b){0}";`})
	var last output
	for status, paths := range [][]string{{"Clean.sol"}, {"."}, {".", "Gone.sol"}} {
		last = s.run(status, append([]string{"check", "--format", "sarif"}, paths...)...)
		log, err := jsonschema.UnmarshalJSON(strings.NewReader(last.stdout))
		must(t, err)
		must(t, schema.Validate(log))
	}
	contains(t, last.stdout, `"uri": "my%20src/Vault%20%23%C3%A9.sol"`, `"startLine": 13`, `"ruleId": "missing-notice"`,
		`"executionSuccessful": false`, "[a] (b){{0}}")
}

func TestABaselineFailsOnlyNewFindings(t *testing.T) {
	s := newShell(t, testkit.Sources{"src/Vault.sol": vault})
	contains(t, s.run(2, "check", "--baseline", "known.json").stderr, "--write-baseline known.json")
	contains(t, s.run(0, "check", "--write-baseline", "known.json").stderr, "known.json now records 2 findings")

	s.write("src/Vault.sol", "\n\n"+vault)
	contains(t, s.in("src").run(0, "check", "--baseline", "../known.json").stdout, "no new findings", "hides 2 known findings")

	s.write("src/Vault.sol", strings.Replace(vault, "withdraw", "leave", 1))
	equal(t, "new", s.findings(1, "--baseline", "known.json"), []finding{{"missing-notice", "src/Vault.sol", 13, 14, "Vault", "leave"}})
	contains(t, s.run(1, "check", "--baseline", "known.json").stdout, "1 now gone")
	s.run(0, "check", "--write-baseline", "known.json")
	lacks(t, s.run(0, "check", "--baseline", "known.json").stdout, "gone")
}

func TestWritingABaselineLosesNothing(t *testing.T) {
	s := newShell(t, testkit.Sources{"Vault.sol": vault, "package.json": `{"name": "mine"}`})
	for _, name := range []string{"Vault.sol", "package.json"} {
		before := s.read(name)
		contains(t, s.run(2, "check", "--write-baseline", name).stderr, name+": not a solnotice baseline")
		equal(t, name, s.read(name), before)
	}
	s.run(0, "check", "--write-baseline", "known.json")
	before := s.read("known.json")
	s.write("Vault.sol", "\xff\xfe")
	contains(t, s.run(2, "check", "--write-baseline", "known.json").stderr, "known.json was not written")
	equal(t, "after an incomplete check", s.read("known.json"), before)
	contains(t, s.run(2, "check", "--baseline=").stderr, "--baseline")
}
