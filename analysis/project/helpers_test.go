package project_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// tree describes files by path. A text of "-> target" makes a symlink.
type tree map[string]string

// files returns a tree of empty files.
func files(paths string) tree {
	t := tree{}
	for path := range strings.FieldsSeq(paths) {
		t[path] = ""
	}
	return t
}

func (tr tree) with(path, text string) tree {
	tr[path] = text
	return tr
}

// write puts the tree in a folder whose name has a space, an accent and glob characters.
func (tr tree) write(t *testing.T) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	root = filepath.Join(root, "my [é] work")
	for name, text := range tr {
		path := filepath.Join(root, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, ok := strings.CutPrefix(text, "-> "); ok {
			check(t, os.Symlink(target, path))
		} else {
			check(t, os.WriteFile(path, []byte(text), 0o644))
		}
	}
	return root
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// below spells a path from root.
func below(root, path string) string {
	if path == root {
		return "."
	}
	return filepath.ToSlash(strings.TrimPrefix(path, root+string(filepath.Separator)))
}

func TestMain(m *testing.M) {
	_ = os.Unsetenv("FOUNDRY_PROFILE")
	os.Exit(m.Run())
}
