package document

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/internal/testkit"
)

func TestLibraries(t *testing.T) {
	for name, folder := range map[string]string{"@openzeppelin/contracts": ".", "solady": "src"} {
		t.Run(name, func(t *testing.T) {
			files := testkit.ReadTree(t, filepath.Join(testkit.Package(t, name), folder))
			after, _ := fixAndVerify(t, testkit.SolcLatest, files, wordy)
			if maps.Equal(files, after) {
				t.Error("nothing was fixed")
			}
		})
	}
}

// Each case is fixed for every compiler that accepts it.
func TestNatspecCases(t *testing.T) {
	cases := map[string]testkit.Sources{}
	for path, text := range testkit.ReadTree(t, filepath.Join(testkit.Root(), "testdata", "natspec")) {
		name, _, _ := strings.Cut(path, "/")
		if cases[name] == nil {
			cases[name] = testkit.Sources{}
		}
		cases[name][path] = text
	}
	for solc, version := range releases {
		fixed := 0
		for name, files := range cases {
			old := testkit.Compile(t, solc, files)
			if len(old.Errors) > 0 {
				continue
			}
			fixed++
			t.Run(string(solc)+"/"+name, func(t *testing.T) {
				files := maps.Clone(files)
				files["foundry.toml"] = "[profile.default]\nsolc = \"" + version + "\"\n"
				verifyFix(t, solc, newTree(t, files), old, wordy)
			})
		}
		if fixed < 20 {
			t.Errorf("%s accepts only %d cases", solc, fixed)
		}
	}
}

var releases = map[testkit.Solc]string{
	testkit.SolcLatest: "0.8.39", testkit.Solc06: "0.6.12", testkit.Solc05: "0.5.17", testkit.Solc04: "0.4.26",
}

func TestFormattersLeaveTheResultAlone(t *testing.T) {
	plugin := filepath.Join(testkit.Package(t, "prettier-plugin-solidity"), "dist", "index.js")
	forge := []string{testkit.Package(t, ".bin/forge"), "fmt", "src"}
	prettier := []string{testkit.Package(t, ".bin/prettier"), "--plugin", plugin, "--write", "src"}
	for name, c := range map[string]struct {
		command      []string
		file, config string
	}{
		"forge":          {forge, "foundry.toml", "[profile.default]\n"},
		"forge wrapping": {forge, "foundry.toml", "[fmt]\nline_length = 80\nwrap_comments = true\n"},
		"forge tabs":     {forge, "foundry.toml", "[fmt]\nline_length = 90\nwrap_comments = true\nstyle = \"tab\"\n"},
		"prettier":       {prettier, ".prettierrc", `{"printWidth": 80, "tabWidth": 2}`},
	} {
		t.Run(name, func(t *testing.T) {
			files := testkit.Sources{c.file: c.config}
			for path, text := range generate(testkit.SolcLatest, 1, tidyLayouts) {
				files["src/"+path] = text
			}
			library := testkit.ReadTree(t, filepath.Join(testkit.Package(t, "@openzeppelin/contracts"), "access"))
			for _, path := range []string{"Ownable.sol", "AccessControl.sol", "IAccessControl.sol"} {
				files["src/"+path] = library[path]
			}
			tr := newTree(t, files)
			format := func() testkit.Sources {
				command := exec.Command(c.command[0], c.command[1:]...)
				command.Dir, command.Env = tr.dir, append(os.Environ(), "HOME="+t.TempDir())
				if output, err := command.CombinedOutput(); err != nil {
					t.Fatalf("%v\n%s", err, output)
				}
				return testkit.ReadTree(t, tr.dir)
			}
			format()
			tr.sources = format() // wrapping comments takes forge two passes to settle
			after, outcome := tr.fix(wordy)
			if outcome.Drafted < 10 {
				t.Fatalf("only %d drafts in %v", outcome.Drafted, slices.Collect(maps.Keys(files)))
			}
			if diff := cmp.Diff(after.sources, format()); diff != "" {
				t.Error(diff)
			}
		})
	}
}
