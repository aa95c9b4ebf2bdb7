package project_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"solnotice/analysis/project"
	"solnotice/internal/testkit"
)

func foundryTree() tree {
	return files(`foundry.toml .git/HEAD README.md src/A.sol src/A.t.sol src/lib/Math.sol src/build/B.sol src/gen/G.sol src/X.gen.sol
		src/mocks/M.sol test/T.t.sol test/Helper.sol script/D.s.sol out/A.sol/Flat.sol .hidden/H.sol docs/index.md
		lib/dep/foundry.toml lib/dep/src/D.sol lib/dep/test/T.sol lib/dep/lib/inner/src/I.sol
		node_modules/@o/c/token/T.sol node_modules/@o/c/node_modules/x/X.sol`).
		with(".gitignore", "# built\r\nnode_modules/\r\ngen/\r\n*.gen.sol\r\n").
		with("solnotice.toml", `exclude = ["mocks"]`)
}

func TestDiscover(t *testing.T) {
	tests := []struct {
		name          string
		tree          tree
		paths, want   string
		skip, problem string // part of the only message
	}{
		{name: "a project", tree: foundryTree(), paths: ".", want: "src/A.sol src/build/B.sol src/lib/Math.sol"},
		{name: "overlapping paths", tree: foundryTree(), paths: "src/lib src/lib/Math.sol src/lib/", want: "src/lib/Math.sol"},
		{name: "named tests and scripts", tree: foundryTree(), paths: "test script/D.s.sol src/A.t.sol", want: "script/D.s.sol src/A.t.sol test/Helper.sol test/T.t.sol"},
		{name: "named ignored paths", tree: foundryTree(), paths: "src/gen src/X.gen.sol .hidden", want: ".hidden/H.sol src/X.gen.sol src/gen/G.sol"},
		{name: "a named dependency is the project", tree: foundryTree(), paths: "lib/dep node_modules/@o/c", want: "lib/dep/src/D.sol node_modules/@o/c/token/T.sol"},
		{name: "a named scope", tree: foundryTree(), paths: "node_modules/@o", want: "node_modules/@o/c/token/T.sol"},
		{name: "lib, as from a shell's *", tree: foundryTree(), paths: "lib", skip: "holds dependencies"},
		{name: "a named excluded file", tree: foundryTree(), paths: "src/mocks/M.sol", skip: "excluded by solnotice.toml"},
		{name: "an excluded dependency", tree: foundryTree().with("solnotice.toml", `exclude = ["/lib"]`).with("lib/dep/.git", ""), paths: "lib/dep/src/D.sol", skip: "excluded"},
		{name: "another kind of file", tree: foundryTree(), paths: "README.md", skip: "not a .sol file"},
		{name: "no Solidity", tree: foundryTree(), paths: "docs", skip: "holds no .sol file"},
		{name: "only tests", tree: files("foundry.toml test/T.sol"), paths: ".", skip: "is a test"},
		{name: "a missing path", tree: foundryTree(), paths: "nope src/A.sol", want: "src/A.sol", problem: "nope: no such file"},
		{name: "include", tree: foundryTree().with("solnotice.toml", `include = ["src/lib", "script/*.sol"]`), paths: ".", want: "script/D.s.sol src/lib/Math.sol"},
		{name: "naming overrules include", tree: foundryTree().with("solnotice.toml", `include = ["src/lib"]`), paths: "src test", want: "src/lib/Math.sol test/Helper.sol test/T.t.sol"},
		{name: "broken settings hide nothing else", tree: files("a/A.sol a/B.sol b/B.sol").with("a/solnotice.toml", "exclued = []"), paths: ".", want: "b/B.sol", problem: `"exclued"`},
		{name: "an outer exclude holds", tree: files("p/solnotice.toml p/A.sol p/Old.sol").with("solnotice.toml", `exclude = ["Old.sol"]`), paths: "p", want: "p/A.sol"},
		{name: "configured folders", tree: files("build/sol/A.sol spec/S.sol vendor/x/X.sol ci/y/Y.sol target/O.sol lib/Own.sol lib/dep/package.json lib/dep/D.sol").
			with("foundry.toml", "[profile.default]\nsrc='build/sol'\ntest='spec'\nout='target'\nlibs=['vendor']\n[profile.ci]\nlibs=['ci']"), paths: ".", want: "build/sol/A.sol lib/Own.sol"},
		{name: "tests among the sources", tree: files("src/A.sol src/A.t.sol").with("foundry.toml", "[profile.default]\ntest='src'\nlibs=['.']"), paths: ".", want: "src/A.sol"},
		{name: "Soldeer", tree: files("foundry.toml soldeer.lock dependencies/x-1/X.sol src/dependencies/A.sol"), paths: ".", want: "src/dependencies/A.sol"},
		{name: "Hardhat", tree: files("hardhat.config.ts contracts/package.json contracts/test/M.sol contracts/lib/L.sol lib/Own.sol test/T.sol artifacts/F.sol"), paths: ".", want: "contracts/lib/L.sol contracts/test/M.sol lib/Own.sol"},
		{name: "no settings", tree: files("A.sol lib/L.sol test/T.sol p/src/B.sol p/test/T.sol p/lib/forge-std/T.sol p/lib/x/X.sol"), paths: ".", want: "A.sol lib/L.sol p/src/B.sol"},
		{name: "a monorepo", tree: files("package.json p/a/foundry.toml p/a/src/A.sol p/a/lib/x/X.sol p/a/test/T.sol p/lib/package.json p/lib/L.sol p/lib/test/T.sol p/b/src/B.sol lib/y/Y.sol").
			with("p/b/foundry.toml", "[profile.default]\nlibs=['../../lib']"), paths: ".", want: "p/a/src/A.sol p/b/src/B.sol p/lib/L.sol"},
		{name: "Hardhat's paths", tree: files("build/A.sol spec/T.sol gen/G.sol other/O.sol").with("hardhat.config.ts",
			`export default { paths: { sources: "./build", tests: './spec', artifacts: "gen", cache: other } }`), paths: ".", want: "build/A.sol other/O.sol"},
		{name: "submodules", tree: files(".git/HEAD lib/x/X.sol own/foundry.toml own/src/A.sol own/vendor/v/V.sol own/wt/src/W.sol").
			with("lib/x/.git", "gitdir: ../../.git/modules/x").with("own/.git", "gitdir: ../.git/modules/own").
			with("own/vendor/v/.git", "gitdir: ../modules/v").with("own/wt/.git", "gitdir: /r/.git/worktrees/wt\n"), paths: ".", want: "own/src/A.sol own/wt/src/W.sol"},
		{name: "a project that an outer repository ignores", tree: files(".git/HEAD test/p/foundry.toml test/p/src/A.sol test/p/src/A.t.sol").with(".gitignore", "*"), paths: "test/p", want: "test/p/src/A.sol"},
		{name: "nested ignore files", tree: files(".git/HEAD a/X.sol a/Y.sol b/X.sol").with(".gitignore", "X.sol").with("a/.gitignore", "!X.sol\n/Y.sol"), paths: ".", want: "a/X.sol"},
		{name: "symlinks", tree: files("p/foundry.toml p/src/Z.sol p/lib/x/X.sol shared/S.sol Other.sol").
			with("p/src/A.sol", "-> Z.sol").with("p/src/up", "-> ..").with("p/src/top", "-> ../..").with("p/src/self", "-> self").
			with("p/src/x", "-> ../lib/x").with("p/src/shared", "-> ../../shared").with("shared/back", "-> ../p/src").
			with("p/src/Gone.sol", "-> nowhere"), paths: "p", want: "p/src/Z.sol p/src/shared/S.sol", skip: "leads nowhere"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			root := test.tree.write(t)
			t.Chdir(root)
			found := project.NewFinder().Discover(strings.Fields(test.paths))
			var got, skips, problems []string
			for _, file := range found.Files {
				got = append(got, below(root, file))
			}
			for _, skip := range found.Skipped {
				skips = append(skips, skip.Reason)
			}
			for _, err := range found.Problems {
				problems = append(problems, err.Error())
			}
			if want := strings.Fields(test.want); !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
			wantOnly(t, skips, test.skip)
			wantOnly(t, problems, test.problem)
		})
	}
}

func wantOnly(t *testing.T, messages []string, part string) {
	t.Helper()
	if len(messages) != min(len(part), 1) || !strings.Contains(strings.Join(messages, ""), part) {
		t.Errorf("got messages %q, want %q", messages, part)
	}
}

func TestDiscoverInsideAnInstalledPackage(t *testing.T) {
	dir := testkit.Package(t, "@openzeppelin/contracts")
	t.Chdir(dir)
	finder := project.NewFinder()
	found := finder.Discover([]string{"."})
	if want := len(testkit.ReadTree(t, dir)); len(found.Files) != want {
		t.Fatalf("found %d files of %d", len(found.Files), want)
	}
	if _, err := finder.EditTarget(found.Files[0], []string{"."}); !errors.Is(err, project.ErrDependency) {
		t.Errorf("editing it: got %v", err)
	}
}

func TestRoleOf(t *testing.T) {
	root := foundryTree().with("src/Link.sol", "-> ../lib/dep/src/D.sol").
		with("only/solnotice.toml", `include = ["A.t.sol"]`).with("test/p/foundry.toml", "").write(t)
	finder := project.NewFinder()
	for path, want := range map[string]project.Role{
		"src/A.sol": project.Source, "src/lib/Math.sol": project.Source, "src/new/Unsaved.sol": project.Source,
		"test/p/src/A.sol": project.Source, "only/A.t.sol": project.Source, "only/B.sol": project.NotIncluded,
		"src/A.t.sol": project.Test, "test/Helper.sol": project.Test, "script/D.s.sol": project.Script,
		"out/A.sol/Flat.sol": project.BuildOutput, "src/gen/G.sol": project.Ignored, "src/X.gen.sol": project.Ignored,
		"lib/dep/src/D.sol": project.Dependency, "src/Link.sol": project.Dependency, "node_modules/@o/c": project.Dependency,
		"src/mocks/M.sol": project.Excluded,
	} {
		file := filepath.Join(root, path)
		if got := finder.RoleOf(file); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
		if own := want != project.Dependency && want != project.Excluded; finder.IsOwn(file) != own {
			t.Errorf("IsOwn(%s) is not %v", path, own)
		}
	}
}

func TestEditTarget(t *testing.T) {
	root := files("p/foundry.toml p/src/A.sol p/src2/B.sol p/test/T.sol p/lib/x/X.sol p/src/Old.sol p/bad/A.sol out/O.sol").
		with("p/solnotice.toml", `exclude = ["Old.sol"]`).with("p/bad/solnotice.toml", "[").with("alias", "-> p").
		with("p/src/ToB.sol", "-> ../src2/B.sol").with("p/src/ToX.sol", "-> ../lib/x/X.sol").
		with("p/src/ToOld.sol", "-> Old.sol").with("p/src/ToO.sol", "-> ../../out/O.sol").with("p/src/out", "-> ../../out").write(t)
	t.Chdir(root)
	tests := []struct {
		file, given, want string
		err               error
	}{
		{file: "p/src/A.sol", given: "p", want: "p/src/A.sol"},
		{file: "p/test/T.sol", given: "p/test/T.sol", want: "p/test/T.sol"},
		{file: "alias/src/A.sol", given: "alias", want: "p/src/A.sol"},
		{file: "p/src/ToB.sol", given: "p", want: "p/src2/B.sol"},
		{file: "p/src/ToB.sol", given: "p/src", err: project.ErrOutsideGiven},
		{file: "p/src2/B.sol", given: "p/src", err: project.ErrOutsideGiven},
		{file: "p/lib/x/X.sol", given: "p/lib/x", err: project.ErrDependency},
		{file: "p/src/ToX.sol", given: "p", err: project.ErrDependency},
		{file: "p/src/ToOld.sol", given: "p", err: project.ErrExcluded},
		{file: "p/src/ToO.sol", given: "p/src/ToO.sol", err: project.ErrLinkLeaves},
		{file: "p/src/out/O.sol", given: "p/src/out", err: project.ErrLinkLeaves},
	}
	finder := project.NewFinder()
	for _, test := range tests {
		got, err := finder.EditTarget(test.file, []string{test.given})
		if !errors.Is(err, test.err) || below(root, got) != test.want {
			t.Errorf("%s, given %s: got %q, %v; want %q, %v", test.file, test.given, got, err, test.want, test.err)
		}
	}
	if _, err := finder.EditTarget("p/bad/A.sol", nil); err == nil {
		t.Error("a file may be edited though its excludes are unknown")
	}
}

func TestASharedLibIsADependencyFromAnywhere(t *testing.T) {
	const libs, remapped = "[profile.default]\nlibs = ['../../lib']", "x/=../../lib/x/src/"
	for _, test := range []struct {
		tree tree
		want project.Role
	}{
		{tree{"p/a/foundry.toml": libs}, project.Dependency},
		{tree{".git/HEAD": "", "p/a/remappings.txt": remapped, "p/lib/y/Y.sol": ""}, project.Dependency},
		{tree{"p/a/foundry.toml": ""}, project.Source},
		{tree{"node_modules/a/foundry.toml": libs}, project.Source},
		{tree{"p/a/remappings.txt": remapped, "lib/package.json": ""}, project.Source},
		{tree{"p/a/remappings.txt": "own/=../../lib/"}, project.Source},
	} {
		file := filepath.Join(test.tree.with("lib/x/src/X.sol", "").write(t), "lib/x/src/X.sol")
		finder := project.NewFinder()
		if _, err := finder.EditTarget(file, []string{file}); finder.RoleOf(file) != test.want || (err == nil) != (test.want == project.Source) {
			t.Errorf("%v: it is %s; editing gives %v", test.tree, finder.RoleOf(file), err)
		}
	}
}
