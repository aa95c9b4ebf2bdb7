package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// Binary builds cmd/solnotice, once for all the tests of a package, and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := buildOnce()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Each package under test has its own copy, so that none is replaced while it runs. The copy stays for the next run,
// in which the go command skips linking if nothing changed.
var buildOnce = sync.OnceValues(func() (string, error) {
	path := filepath.Join(Root(), ".tools", "test-binaries", filepath.Base(os.Args[0]), "solnotice")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-o", path, "./cmd/solnotice")
	build.Dir = Root()
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building solnotice: %w\n%s", err, output)
	}
	return path, nil
})
