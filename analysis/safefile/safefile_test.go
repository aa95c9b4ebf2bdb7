//go:build unix

package safefile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"solnotice/analysis/safefile"
)

const before = "\ufeffcontract A {} // caf\xe9\r\n"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t *testing.T, mode fs.FileMode) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), strings.Repeat("A", 251)+".sol") // the longest name allowed
	check(t, os.WriteFile(path, []byte(before), mode))
	check(t, os.Chmod(path, mode))
	return path
}

// wantAlone checks the file's text, and that nothing was left beside it.
func wantAlone(t *testing.T, path, want string) {
	t.Helper()
	got, err := safefile.Read(path, 1<<20)
	check(t, err)
	entries, err := os.ReadDir(filepath.Dir(path))
	check(t, err)
	if got != want || len(entries) != 1 {
		t.Errorf("got %q among %d files, want %q alone", got, len(entries), want)
	}
}

func TestReplaceKeepsBytesModeAndOwner(t *testing.T) {
	for _, mode := range []fs.FileMode{0o600, 0o666, 0o755} {
		path, owner := create(t, mode), os.Getuid()
		if owner == 0 {
			owner = 1234
			check(t, os.Chown(path, owner, owner))
		}
		check(t, safefile.Replace(path, before, before+"// more"))
		wantAlone(t, path, before+"// more")
		info, err := os.Stat(path)
		check(t, err)
		if uid := int(info.Sys().(*syscall.Stat_t).Uid); info.Mode() != mode || uid != owner {
			t.Errorf("got mode %v and owner %d, want %v and %d", info.Mode(), uid, mode, owner)
		}
	}
}

func TestReplaceRefuses(t *testing.T) {
	for _, test := range []struct {
		mode fs.FileMode
		read string
		want error
	}{
		{0o444, before, safefile.ErrReadOnly},
		{0o644, before[:5], safefile.ErrChanged},
		{0o644, before + " ", safefile.ErrChanged},
		{0o644, strings.Replace(before, "A", "B", 1), safefile.ErrChanged},
	} {
		path := create(t, test.mode)
		if err := safefile.Replace(path, test.read, "new"); !errors.Is(err, test.want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want %v", err, test.want)
		}
		wantAlone(t, path, before)
	}
}

func TestReplaceWritesThroughNoLink(t *testing.T) {
	path, dir := create(t, 0o644), t.TempDir()
	soft, hard := filepath.Join(dir, "soft"), filepath.Join(dir, "hard")
	check(t, os.Symlink(path, soft))
	check(t, os.Link(path, hard))
	if err := safefile.Replace(soft, before, "new"); !errors.Is(err, safefile.ErrNotRegular) {
		t.Errorf("got %v", err)
	}
	check(t, safefile.Replace(hard, before, "new"))
	wantAlone(t, path, before)
}

// A limit on file size fails a write halfway, as a full disk does.
func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	path := create(t, 0o644)
	var limit syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := safefile.Replace(path, before, strings.Repeat("x", 2<<20))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	if !errors.Is(err, syscall.EFBIG) {
		t.Errorf("got %v", err)
	}
	wantAlone(t, path, before)
}

func TestReadRefuses(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "Pipe.sol")
	check(t, syscall.Mkfifo(pipe, 0o644))
	for path, want := range map[string]error{
		pipe: safefile.ErrNotRegular, t.TempDir(): safefile.ErrNotRegular,
		create(t, 0o644): safefile.ErrTooLarge, pipe + "x": fs.ErrNotExist,
	} {
		if _, err := safefile.Read(path, int64(len(before)-1)); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}
