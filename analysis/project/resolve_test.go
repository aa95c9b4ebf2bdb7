package project_test

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"solnotice/analysis/project"
)

func TestResolve(t *testing.T) {
	tests := []struct {
		name    string
		tree    tree
		imports string // lines of: importer, import path, the file or "-"
	}{
		{"relative and from the root", files("foundry.toml src/A.sol src/a/B.sol src/Dir.sol/x"), `
			src/a/B.sol ../A.sol src/A.sol
			src/A.sol ./a/../a/B.sol src/a/B.sol
			src/a/B.sol src/A.sol src/A.sol
			src/A.sol a/B.sol src/a/B.sol
			src/A.sol ./Dir.sol -
			src/A.sol ./B.sol -`},
		{"from the root with no settings", files("contracts/A.sol contracts/a/B.sol"), `
			contracts/a/B.sol contracts/A.sol contracts/A.sol`},
		{"nearest node_modules", files("package.json node_modules/@o/c/A.sol node_modules/x/X.sol p/a/package.json p/a/node_modules/x/X.sol node_modules/forge-std/src/Test.sol"), `
			p/a/contracts/C.sol @o/c/A.sol node_modules/@o/c/A.sol
			p/a/contracts/C.sol x/X.sol p/a/node_modules/x/X.sol
			p/a/contracts/C.sol forge-std/Test.sol node_modules/forge-std/src/Test.sol
			node_modules/@o/c/A.sol x/X.sol node_modules/x/X.sol
			p/a/contracts/C.sol @o -`},
		{"pnpm", files("package.json node_modules/.pnpm/a@1/node_modules/a/A.sol node_modules/.pnpm/b@1/node_modules/b/B.sol node_modules/.pnpm/b@2/node_modules/b/B.sol p/core/package.json p/core/I.sol").
			with("node_modules/a", "-> .pnpm/a@1/node_modules/a").
			with("node_modules/b", "-> .pnpm/b@2/node_modules/b").
			with("node_modules/@my/core", "-> ../../p/core").
			with("node_modules/.pnpm/a@1/node_modules/b", "-> ../../b@1/node_modules/b"), `
			C.sol a/A.sol node_modules/.pnpm/a@1/node_modules/a/A.sol
			C.sol b/B.sol node_modules/.pnpm/b@2/node_modules/b/B.sol
			C.sol @my/core/I.sol p/core/I.sol
			node_modules/.pnpm/a@1/node_modules/a/A.sol b/B.sol node_modules/.pnpm/b@1/node_modules/b/B.sol
			node_modules/a/A.sol b/B.sol node_modules/.pnpm/b@1/node_modules/b/B.sol
			node_modules/a/Other.sol ./A.sol node_modules/a/A.sol`},
		{"a project opened through a symlink", files("real/foundry.toml real/src/I.sol real/lib/x/src/X.sol").with("link", "-> real"), `
			link/src/A.sol ./I.sol link/src/I.sol
			link/src/A.sol x/X.sol link/lib/x/src/X.sol`},
		{"longest context, then longest prefix", files("a/X.sol a/deep/X.sol b/X.sol c/X.sol c/deep/X.sol toml/X.sol One.sol").
			with("remappings.txt", "x/=a/\nx/deep/=b/\nsrc/old/:x/=c/\nx/Single.sol=One.sol\n").
			with("foundry.toml", "[profile.default]\nremappings = [\n  'x/=toml/', # loses\n  't=toml',\n]\n"), `
			src/A.sol x/X.sol a/X.sol
			src/A.sol x/deep/X.sol b/X.sol
			src/old/A.sol x/deep/X.sol c/deep/X.sol
			src/A.sol t/X.sol toml/X.sol
			src/A.sol x/Single.sol One.sol`},
		{"lines that end in CR", files("a/X.sol b/X.sol").with("remappings.txt", "x/=a/\ry/=b/\r"), `
			src/A.sol y/X.sol b/X.sol`},
		{"a relative import is remapped too", files("src/I.sol patched/I.sol").with("remappings.txt", "src/I.sol=patched/I.sol"), `
			src/A.sol ./I.sol patched/I.sol`},
		{"a remapping to a missing folder finds no other version", files("lib/other/lib/oz/src/A.sol node_modules/h/H.sol").
			with("remappings.txt", "oz/=lib/oz-4/\nh/=lib/h/"), `
			src/A.sol oz/A.sol -
			src/A.sol h/H.sol node_modules/h/H.sol`},
		{"remappings into node_modules", files("node_modules/@o/c/A.sol").with("p/remappings.txt", "o/=node_modules/@o/c/\nalias/=@o/c/"), `
			p/src/A.sol o/A.sol node_modules/@o/c/A.sol
			p/src/A.sol alias/A.sol node_modules/@o/c/A.sol`},
		{"files outside the project compile with its remappings", files(".git/HEAD shared/S.sol lib/x/src/X.sol lib/y/Y.sol").
			with("p/foundry.toml", "[profile.default]\nlibs = ['../lib']\nremappings = ['@s/=../shared/', '@y/=../lib/y/']"), `
			p/src/A.sol x/X.sol lib/x/src/X.sol
			p/src/A.sol @s/S.sol shared/S.sol
			shared/S.sol @y/Y.sol lib/y/Y.sol`},
		{"a dependency's own remappings", files("foundry.toml src/U.sol lib/a/src/U.sol lib/a/src/u/U.sol lib/b/util/U.sol lib/oz/contracts/T.sol lib/h/src/H.sol mine/P.sol lib/a/p/P.sol").
			with("remappings.txt", "pin/=mine/").
			with("lib/a/foundry.toml", "[profile.default]\nremappings = ['@u/=src/u/', 'h/=lib/h/src/', 'pin/=p/', 'src/=src/']").
			with("lib/b/remappings.txt", "@u/=util/").
			with("lib/oz/foundry.toml", "broken [").
			with("lib/oz/remappings.txt", "@oz/contracts/=contracts/"), `
			lib/a/src/A.sol @u/U.sol lib/a/src/u/U.sol
			lib/b/B.sol @u/U.sol lib/b/util/U.sol
			lib/a/src/A.sol h/H.sol lib/h/src/H.sol
			lib/a/src/A.sol pin/P.sol mine/P.sol
			lib/a/src/A.sol src/U.sol lib/a/src/U.sol
			src/A.sol src/U.sol src/U.sol
			src/A.sol @oz/contracts/T.sol lib/oz/contracts/T.sol`},
		{"automatic remappings off", files("lib/x/src/X.sol").with("foundry.toml", "[profile.default]\nauto_detect_remappings = false\nremappings = []"), `
			src/A.sol x/X.sol -
			src/A.sol lib/x/src/X.sol lib/x/src/X.sol`},
		{"Soldeer", files("dependencies/forge-std-1.9.2/src/Test.sol dependencies/@oz-5.0.2/T.sol").
			with("foundry.toml", "[dependencies]\nforge-std = '1.9.2'").with("remappings.txt", "@oz/=dependencies/@oz-5.0.2/"), `
			src/A.sol forge-std-1.9.2/Test.sol dependencies/forge-std-1.9.2/src/Test.sol
			src/A.sol @oz/T.sol dependencies/@oz-5.0.2/T.sol`},
		{"a copied package imports itself", files("token/T.sol").with("package.json", `{"name": "@o/c"}`), `
			A.sol @o/c/token/T.sol token/T.sol`},
		{"symlink loops", files("foundry.toml lib/a/src/A.sol").with("lib/a/lib/up", "-> ../../..").with("lib/a/lib/a", "-> ..").with("lib/self", "-> self"), `
			src/A.sol a/A.sol lib/a/src/A.sol
			src/A.sol self/B.sol -
			src/A.sol up/B.sol -`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			root, finder := test.tree.write(t), project.NewFinder()
			for line := range strings.Lines(strings.TrimSpace(test.imports)) {
				words := strings.Fields(line)
				got := "-"
				if path, ok := finder.Resolve(filepath.Join(root, words[0]), words[1]); ok {
					got = below(root, path)
				}
				if got != words[2] {
					t.Errorf("%s imports %s: got %s, want %s", words[0], words[1], got, words[2])
				}
			}
		})
	}
}

func TestResolveOddImports(t *testing.T) {
	root := files("foundry.toml package.json lib/x/X.sol node_modules/x/X.sol").write(t)
	for _, path := range []string{"", ".", "..", "/", "@", "x", "x/", "a\x00b", "https://example.com/X.sol", strings.Repeat("a/", 5000)} {
		if got, ok := project.NewFinder().Resolve(filepath.Join(root, "src/A.sol"), path); ok {
			t.Errorf("%.20q resolved to %s", path, got)
		}
	}
}

func TestConsulted(t *testing.T) {
	root := files("config/base.toml src/A.sol docs/a.md").
		with("foundry.toml", "[profile.default]\nextends = 'config/base.toml'\nremappings = ['x/=lib/x/src/']").write(t)
	finder := project.NewFinder()
	finder.Resolve(filepath.Join(root, "src/A.sol"), "x/NotInstalled.sol")
	for dir, want := range map[string]bool{".": true, "src": true, "config": true, "lib/x/src": true, "docs": false} {
		if got := slices.Contains(finder.Consulted(), filepath.Join(root, dir)); got != want {
			t.Errorf("%s: got %v", dir, got)
		}
	}
}

func TestFinderIsSharedBetweenGoroutines(t *testing.T) {
	root := files("p/foundry.toml p/.editorconfig p/src/A.sol p/lib/x/src/X.sol shared/S.sol").write(t)
	finder, file := project.NewFinder(), filepath.Join(root, "p/src/A.sol")
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			_, inLib := finder.Resolve(file, "x/X.sol")
			_, outside := finder.Resolve(file, "../../shared/S.sol")
			_, err := finder.ProjectOf(file)
			if found := finder.Discover([]string{root}); !inLib || !outside || err != nil || len(found.Files) != 2 {
				t.Errorf("got %v, %v, %v, %v", inLib, outside, err, found)
			}
		})
	}
	group.Wait()
}
