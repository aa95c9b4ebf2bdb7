package workspace_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"solnotice/analysis/edit"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/internal/testkit"
)

const (
	bare           = "interface I {\n    //- @notice Runs.\n    function run() external;\n}\n"
	documented     = "interface I {\n    /// @notice Runs.\n    function run() external;\n}\n"
	implementation = "import \"./I.sol\";\ncontract C is I {\n    function run() external override {}\n}\n"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func lacksNotice(t *testing.T, s *workspace.Snapshot, path string) bool {
	t.Helper()
	findings, err := s.Check(path)
	must(t, err)
	return len(findings) == 1 && findings[0].Rule == rules.MissingNotice
}

func twoFiles(t *testing.T) (base, derived string) {
	dir := testkit.WriteTree(t, testkit.Sources{"I.sol": bare, "C.sol": implementation})
	return filepath.Join(dir, "I.sol"), filepath.Join(dir, "C.sol")
}

func TestABufferWinsOverTheDiskUntilItIsClosed(t *testing.T) {
	base, derived := twoFiles(t)
	w := workspace.New()
	overlay := map[string]string{base: documented}
	open := w.Snapshot(overlay)
	overlay[base] = bare
	if lacksNotice(t, open, derived) {
		t.Error("the notice in the buffer, as it was when the snapshot was taken, is not inherited")
	}
	if !lacksNotice(t, w.Snapshot(nil), derived) {
		t.Error("a closed buffer still counts")
	}
}

func TestOnlyANewSnapshotSeesAChangeThatKeepsSizeAndTime(t *testing.T) {
	base, derived := twoFiles(t)
	future := time.Now().Add(time.Hour) // however slow this test is, the file stays too young for its time to be trusted
	must(t, os.Chtimes(base, future, future))
	w := workspace.New()
	first := w.Snapshot(nil)
	if !lacksNotice(t, first, derived) {
		t.Fatal("no finding to begin with")
	}
	must(t, os.WriteFile(base, []byte(documented), 0o644))
	must(t, os.Chtimes(base, future, future))
	if !lacksNotice(t, first, derived) {
		t.Error("the old snapshot changed")
	}
	if lacksNotice(t, w.Snapshot(nil), derived) {
		t.Error("the new snapshot missed the change")
	}
}

func TestAParseIsKeptWhileItsFileIsUnchanged(t *testing.T) {
	base, _ := twoFiles(t)
	past := time.Now().Add(-time.Hour)
	must(t, os.Chtimes(base, past, past))
	w := workspace.New()
	read := func() *syntax.File {
		file, err := w.Snapshot(nil).File(base)
		must(t, err)
		return file
	}
	if first, second := read(), read(); first != second {
		t.Error("an unchanged file was parsed twice")
	}
	must(t, os.WriteFile(base, []byte(documented), 0o644))
	if got := read().Text; got != documented {
		t.Errorf("after a change, read %q", got)
	}
	must(t, os.Remove(base))
	if _, err := w.Snapshot(nil).File(base); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("after deleting it, got %v", err)
	}
}

func TestAnErrorNamesTheFileAndTheCause(t *testing.T) {
	dir := testkit.WriteTree(t, testkit.Sources{
		"little.sol": "\xff\xfec\x00", "big.sol": "\xfe\xff\x00c", "unmarked.sol": "c\x00o\x00",
		"deep.sol": strings.Repeat("(", syntax.MaxNesting+1), "huge.sol": "", "folder.sol/A.sol": "",
	})
	must(t, os.Truncate(filepath.Join(dir, "huge.sol"), syntax.MaxSize+1))
	for name, cause := range map[string]string{
		"little.sol": "UTF-16", "big.sol": "UTF-16", "unmarked.sol": "UTF-16",
		"deep.sol": "nested", "huge.sol": "limit of 32 MiB", "folder.sol": "not a regular file",
	} {
		_, err := workspace.New().Snapshot(nil).Check(filepath.Join(dir, name))
		if err == nil || strings.Count(err.Error(), name) != 1 || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want its name once and %q", name, err, cause)
		}
	}
}

func TestTheProjectsSettingsApply(t *testing.T) {
	dir := testkit.WriteTree(t, testkit.Sources{
		"foundry.toml":   "[fmt]\nline_length = 90\ntab_width = 2\n",
		"solnotice.toml": "[rules]\nmissing-notice = \"off\"\n",
		"src/A.sol":      "contract A { function run() external {} }",
	})
	s, path := workspace.New().Snapshot(nil), filepath.Join(dir, "src", "A.sol")
	if got := s.Style(path); got != (edit.Style{LineLength: 90, TabWidth: 2}) {
		t.Errorf("style %+v", got)
	}
	if lacksNotice(t, s, path) {
		t.Error("a rule that is off reported")
	}
}
