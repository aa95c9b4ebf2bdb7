package project_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"solnotice/analysis/project"
	"solnotice/internal/testkit"
)

func forgeRemappings(t *testing.T, root string) []string {
	t.Helper()
	cmd := exec.Command(testkit.Tool(t, "node"), filepath.Join(testkit.Package(t, "@foundry-rs/forge"), "bin.mjs"), "remappings", "--root", root)
	cmd.Env = append(os.Environ(), "HOME="+t.TempDir())
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = root, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("forge remappings: %v\n%s", err, &stderr)
	}
	return strings.Fields(string(out))
}

func TestWrittenRemappingsAgreeWithForge(t *testing.T) {
	const base = "[profile.default]\nremappings = ['x/=base/', 'b/=b/']\n[profile.ci]\nremappings = ['baseci/=b/']"
	tests := []struct{ name, profile, toml string }{
		{"spellings", "default", "[profile.default]\nremappings = [\n'a=b',\n'c/=../d',\n'src/e:f/=g/', 'H.sol=i/H.sol', 'txt/=toml/',\n]"},
		{"empty list", "default", "[profile.default]\nremappings = []"},
		{"other profile", "ci", "[profile.default]\nremappings = ['a/=b/']\n[profile.ci]\nremappings = ['c/=d/']"},
		{"inherited by a profile", "ci", "[profile.default]\nremappings = ['a/=b/']\n[profile.ci]\nsrc = 'c'"},
		{"old spelling of a profile", "default", "[default]\nremappings = ['a/=b/']"},
		{"extends", "default", "[profile.default]\nextends = 'base.toml'\nremappings = ['x/=local/', 'l/=l/']"},
		{"extends and replaces", "default", "[profile.default]\nextends = { path = 'base.toml', strategy = 'replace-arrays' }\nremappings = ['l/=l/']"},
		{"only the selected profile extends", "ci", "[profile.default]\nextends = 'base.toml'\n[profile.ci]\nremappings = ['l/=l/']"},
		{"a profile extends", "ci", "[profile.ci]\nextends = 'base.toml'\nremappings = ['l/=l/']"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Setenv("FOUNDRY_PROFILE", test.profile)
			root := tree{"foundry.toml": test.toml, "base.toml": base, "remappings.txt": "txt/=first/\r\n\r\ntxt/=second/"}.write(t)
			p, err := project.NewFinder().ProjectOf(root)
			check(t, err)
			var got []string
			for i, r := range p.Remappings {
				if !slices.ContainsFunc(p.Remappings[:i], func(o project.Remapping) bool { return o.Context == r.Context && o.Prefix == r.Prefix }) {
					got = append(got, r.String())
				}
			}
			if want := forgeRemappings(t, root); !slices.Equal(got, want) {
				t.Errorf("got %q, forge has %q", got, want)
			}
		})
	}
}

// Every file that one of forge's automatic remappings reaches must resolve to that same file.
func TestAutomaticRemappingsAgreeWithForge(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	places := []string{"", "src", "src/utils", "contracts", "contracts/token", "interfaces", "test", "packages/core/src", "evm/contracts", "src/lib"}
	tr := tree{"foundry.toml": "[profile.default]\nlibs = ['lib', 'dependencies', 'node_modules']"}
	add := func(dir string) {
		for range 1 + random.IntN(3) {
			tr[filepath.Join(dir, places[random.IntN(len(places))], fmt.Sprintf("F%d.sol", len(tr)))] = ""
		}
	}
	for i := range 150 {
		dir := fmt.Sprintf("%s/p%d", []string{"lib", "lib", "dependencies", "node_modules", "node_modules/@scope"}[random.IntN(5)], i)
		add(dir)
		if strings.HasPrefix(dir, "node_modules") {
			continue
		}
		if random.IntN(3) == 0 {
			add(fmt.Sprintf("%s/lib/nested%d", dir, i))
		}
		if random.IntN(3) == 0 {
			tr[dir+"/foundry.toml"] = fmt.Sprintf("[profile.default]\nsrc = 'sol'\nremappings = ['@own%d/=sol/']", i)
			tr[dir+"/sol/Own.sol"] = ""
		}
		if random.IntN(3) == 0 {
			tr[dir+"/lib/forge-std/src/Test.sol"], tr["lib/forge-std/src/Test.sol"] = "", ""
			tr[dir+"/foundry.toml"] += ""
			tr[dir+"/remappings.txt"] = "forge-std/=lib/forge-std/src/"
		}
	}
	root, finder, compared := tr.write(t), project.NewFinder(), 0
	for _, remapping := range forgeRemappings(t, root) {
		prefix, target, _ := strings.Cut(remapping, "=")
		for file := range tr {
			if rest, ok := strings.CutPrefix(file, target); ok && strings.HasSuffix(file, ".sol") {
				compared++
				if got, _ := finder.Resolve(filepath.Join(root, "src/A.sol"), prefix+rest); below(root, got) != file {
					t.Errorf("with %s, %s is %s; got %q", remapping, prefix+rest, file, below(root, got))
				}
			}
		}
	}
	if compared < 200 {
		t.Errorf("only %d imports were compared", compared)
	}
	t.Logf("%d imports compared", compared)
}
