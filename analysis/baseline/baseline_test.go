package baseline_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"solnotice/analysis/baseline"
	"solnotice/analysis/rules"
	"solnotice/analysis/safefile"
	"solnotice/analysis/workspace"
	"solnotice/internal/testkit"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// check returns the paths and the findings of some files in a folder.
func check(t *testing.T, dir string, names ...string) (paths []string, findings []rules.Finding) {
	t.Helper()
	snapshot := workspace.New().Snapshot(nil)
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
		found, err := snapshot.Check(paths[len(paths)-1])
		must(t, err)
		findings = append(findings, found...)
	}
	return paths, findings
}

// record updates the folder's baseline and returns its text.
func record(t *testing.T, dir string, names ...string) string {
	t.Helper()
	path := filepath.Join(dir, "baseline.json")
	known, err := baseline.LoadOrNew(path)
	must(t, err)
	known.Record(check(t, dir, names...))
	must(t, known.Save())
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

// compare records one text of a file, and filters the findings of another in a second checkout.
func compare(t *testing.T, before, after string) (fresh []string, stale int) {
	t.Helper()
	saved := record(t, testkit.WriteTree(t, testkit.Sources{"src/A.sol": before}), "src/A.sol")
	dir := testkit.WriteTree(t, testkit.Sources{"src/A.sol": after, "baseline.json": saved})
	known, err := baseline.Load(filepath.Join(dir, "baseline.json"))
	must(t, err)
	findings, stale := known.Filter(check(t, dir, "src/A.sol"))
	for _, finding := range findings {
		fresh = append(fresh, finding.Rule+" "+finding.File.Slice(finding.Span))
	}
	return fresh, stale
}

func TestMovingAndReformattingMakeNothingNew(t *testing.T) {
	members := []string{
		"function pay(uint256 amount) external {}",
		"function pay(uint256[] memory amounts, address to) external {}",
		"/// @notice Sends `total` and `total`.\nfunction send(uint256 amount) external {}",
		"// @notice Caf\xe9 🙂\nfunction lost() external {}",
		"/// @notice Stops.\n/// @param nobody Gone.\nfunction stop() external {}",
	}
	source := func() string {
		return "import \"./Gone.sol\";\ncontract A {\n" + strings.Join(members, "\n\n") + "\n}\n"
	}
	before := source()
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		random.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
		after := strings.Repeat("\n", random.IntN(5)) + strings.ReplaceAll(source(), "uint256[]", "uint256 [ ]")
		after = strings.ReplaceAll(after, "\n", []string{"\n", "\r\n", "\n\t"}[random.IntN(3)])
		if fresh, stale := compare(t, before, after); len(fresh) > 0 || stale > 0 {
			t.Fatalf("new %q and %d stale in\n%s", fresh, stale, after)
		}
	}
}

func TestWhatCountsAsNew(t *testing.T) {
	const pay = "function pay(uint256 amount) external {}"
	for name, test := range map[string]struct {
		before, after string
		fresh         []string
		stale         int
	}{
		"an overload":            {pay, pay + "\nfunction pay(address to) external {}", []string{"missing-notice pay"}, 0},
		"one fixed and one more": {pay, "/// @notice Pays.\n" + pay + "\nfunction run() external {}", []string{"missing-notice run"}, 1},
		"another contract":       {pay, pay + "}\ncontract B {" + pay, []string{"missing-notice pay"}, 0},
		"another rule":           {pay, "/// @notice Pays `x`.\n" + pay, []string{"unknown-reference x"}, 1},
		"another subject":        {"/// @notice Pays `x`.\n" + pay, "/// @notice Pays `y`.\n" + pay, []string{"unknown-reference y"}, 1},
		"an unreviewed draft": {
			"// solnotice: draft\n/// @notice Pays.\n" + pay, "// solnotice: draft\n/// @notice Pays.\n" + pay, []string{"unreviewed-notice pay"}, 0,
		},
	} {
		fresh, stale := compare(t, "contract A {\n"+test.before+"\n}", "contract A {\n"+test.after+"\n}")
		if !slices.Equal(fresh, test.fresh) || stale != test.stale {
			t.Errorf("%s: new %q and %d stale, want %q and %d", name, fresh, stale, test.fresh, test.stale)
		}
	}
}

func TestAnUpdateKeepsUncheckedFilesAndDropsDeletedOnes(t *testing.T) {
	files := testkit.Sources{}
	for _, name := range []string{"Fixed", "Unchecked", "Deleted"} {
		files[name+".sol"] = fmt.Sprintf("contract %s { function run(uint a, bytes memory b) external {} }", name)
	}
	dir := testkit.WriteTree(t, files)
	record(t, dir, "Fixed.sol", "Unchecked.sol", "Deleted.sol")
	must(t, os.Remove(filepath.Join(dir, "Deleted.sol")))
	must(t, os.WriteFile(filepath.Join(dir, "Fixed.sol"), []byte("contract Fixed {}"), 0o644))
	const want = `{
  "solnoticeBaseline": 1,
  "findings": [
    {"file":"Unchecked.sol","rule":"missing-notice","declaration":"Unchecked.run(uint,bytes)"}
  ]
}
`
	if got := record(t, dir, "Fixed.sol"); got != want {
		t.Errorf("got\n%s", got)
	}

	windows := strings.ReplaceAll(want, "\n", "\r\n")
	must(t, os.WriteFile(filepath.Join(dir, "baseline.json"), []byte("\uFEFF"+windows), 0o644))
	if got := record(t, dir, "Fixed.sol"); got != windows {
		t.Errorf("from a copy with a BOM and CRLF, got %q", got)
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for _, text := range []string{
		"contract A {}", `{"name": "package"}`, `{"findings": []}`, "[]", "null", "<<<<<<< HEAD\n{}",
		`{"solnoticeBaseline": 1}`, `{"solnoticeBaseline": 1, "findings": [{}]}`,
	} {
		path := filepath.Join(testkit.WriteTree(t, testkit.Sources{"file": text}), "file")
		if _, err := baseline.LoadOrNew(path); !errors.Is(err, baseline.ErrNotBaseline) {
			t.Errorf("%q: got %v", text, err)
		}
	}
	for text, cause := range map[string]string{
		`{"solnoticeBaseline": 2, "findings": {}}`:      "newer solnotice",
		"{\n\"solnoticeBaseline\": 1,\n<<<<<<< HEAD\n}": "line 3",
		"": "line 1",
	} {
		path := filepath.Join(testkit.WriteTree(t, testkit.Sources{"file": text}), "file")
		if _, err := baseline.Load(path); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", text, err, cause)
		}
	}
}

func TestSaveRefusesAFileThatAppearedOrChanged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "baseline.json")
	for _, want := range []error{os.ErrExist, safefile.ErrChanged} {
		known, err := baseline.LoadOrNew(path)
		must(t, err)
		must(t, os.WriteFile(path, []byte("mine"), 0o644))
		if err := known.Save(); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		must(t, os.Truncate(path, 0))
	}
}
