//go:build unix

package project_test

import (
	"errors"
	"syscall"
	"testing"

	"solnotice/analysis/project"
	"solnotice/analysis/safefile"
)

func TestPipesAreNeverRead(t *testing.T) {
	t.Chdir(files("A.sol p/B.sol").write(t))
	for _, name := range []string{"Pipe.sol", ".gitignore", ".editorconfig", ".prettierrc", "package.json", "hardhat.config.js", "lib", "p/foundry.toml"} {
		check(t, syscall.Mkfifo(name, 0o644))
	}
	finder := project.NewFinder()
	if found := finder.Discover([]string{"."}); len(found.Files) != 1 || len(found.Skipped) != 1 || !errors.Is(errors.Join(found.Problems...), safefile.ErrNotRegular) {
		t.Errorf("searching: got %v", found)
	}
	if found := finder.Discover([]string{"Pipe.sol"}); len(found.Files) != 0 || !errors.Is(errors.Join(found.Problems...), safefile.ErrNotRegular) {
		t.Errorf("naming the pipe: got %v", found)
	}
	for _, path := range []string{"./Pipe.sol", "x/X.sol"} {
		if got, ok := finder.Resolve("A.sol", path); ok {
			t.Errorf("%s resolved to %s", path, got)
		}
	}
	_, err := finder.ProjectOf("A.sol")
	check(t, err)
}
