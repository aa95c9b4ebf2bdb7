package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"solnotice/analysis/syntax"
	"solnotice/internal/testkit"
)

// runCapped runs solnotice where the system ends it at 1 GiB of data, which Linux alone enforces.
func (s shell) runCapped(status int, args ...string) output {
	s.t.Helper()
	if runtime.GOOS != "linux" {
		return s.run(status, args...)
	}
	capped := append([]string{"-c", `ulimit -d 1048576 && exec "$0" "$@"`, testkit.Binary(s.t)}, args...)
	return s.with("GOMAXPROCS=2").pipe(status, "", "sh", capped...)
}

func TestAFilePastALimitIsNamedAndTheRestAreChecked(t *testing.T) {
	files := testkit.Sources{"Vault.sol": vault, "Large.sol": "", "Dense.sol": strings.Repeat(";", syntax.MaxSize)}
	reasons := map[string]string{"Large.sol": "the file is larger than the limit of 32 MiB", "Dense.sol": "the file has more tokens than"}
	for i, bracket := range []string{"(", "[", "{"} {
		for place, before := range map[string]string{
			"Top": "", "Contract": "contract C {", "Head": "contract C { function f", "Body": "contract C { function f() public {",
			"Assembly": "contract C { function f() public { assembly {",
		} {
			name := fmt.Sprintf("%s%d.sol", place, i)
			files[name], reasons[name] = header+before+strings.Repeat(bracket, 200_000), "line 3: brackets are nested deeper than"
		}
	}
	s := newShell(t, files)
	must(t, os.Truncate(s.path("Large.sol"), 4<<30))
	out := s.runCapped(2, "check", "--format", "json")
	result := decode[checkJSON](t, out)
	equal(t, "findings", result.Findings, vaultFindings("Vault.sol"))
	equal(t, "problems", len(result.Problems), len(reasons))
	for name, reason := range reasons {
		contains(t, out.stderr, "read "+name+": "+reason)
	}
}

func TestSymlinkLoopsEnd(t *testing.T) {
	s := newShell(t, testkit.Sources{"src/Vault.sol": vault, "other/Importer.sol": "import \"./ping/A.sol\";\nimport \"../src/Self.sol\";\n"})
	for link, target := range map[string]string{
		"src/here": ".", "src/up": "..", "src/other": "../other", "other/src": "../src",
		"src/Self.sol": "Self.sol", "other/ping": "pong", "other/pong": "ping",
	} {
		must(t, os.Symlink(target, s.path(link)))
	}
	out := s.runCapped(1, "check", "--format", "json")
	equal(t, "findings", decode[checkJSON](t, out).Findings, append([]finding{
		{"unresolved-import", "other/Importer.sol", 1, 8, "", ""}, {"unresolved-import", "other/Importer.sol", 2, 8, "", ""},
	}, vaultFindings("src/Vault.sol")...))
	contains(t, out.stderr, "skipped src/Self.sol")
}
