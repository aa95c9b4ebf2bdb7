// Package testkit gives tests the real parts that they check against: solc, the npm test packages and the built binary.
// A missing part fails the test; it never skips it.
package testkit

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Root returns the repository's folder, whatever the test's working directory is.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Package returns the folder of an npm test package, such as "solady". Tests must not write in it.
func Package(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(Root(), "testdata", "node_modules", filepath.FromSlash(name))
	if _, err := os.Stat(dir); err != nil {
		t.Fatalf("the test package %s is not installed: run make test", name)
	}
	return dir
}

// Tool returns the path of a program on PATH, such as "nvim".
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%s is not on PATH: run make test", name)
	}
	return path
}

// Sources maps slash-separated relative paths to the text of files.
type Sources = map[string]string

// WriteTree writes files into a new temporary folder and returns its path, free of symlinks.
func WriteTree(t testing.TB, files Sources) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// ReadTree reads every .sol file below dir.
func ReadTree(t testing.TB, dir string) Sources {
	t.Helper()
	files, tree := Sources{}, os.DirFS(dir)
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(name, ".sol") {
			return err
		}
		text, err := fs.ReadFile(tree, name)
		files[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
