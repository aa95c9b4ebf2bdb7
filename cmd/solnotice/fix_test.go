package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"solnotice/analysis/edit"
	"solnotice/internal/testkit"
)

func TestPlainFixWritesOnlyWhatIsMechanical(t *testing.T) {
	s := newShell(t, testkit.Sources{"Vault.sol": vault, "Lock.sol": inheriting})
	s.write("Typo.sol", strings.Replace(clean, "Runs.", "Runs `nothing`.", 1))
	out := s.run(0, "fix").stdout
	contains(t, out, "Changed 1 file: 1 mechanical edit.\n", "2 drafts waiting", "1 other finding left")
	equal(t, "lines about the hash", strings.Count(out, "metadata hash"), 1)
	contains(t, s.read("Lock.sol"), "/// @inheritdoc ILock\n")
	equal(t, "Vault.sol", s.read("Vault.sol"), vault)

	out = s.run(0, "fix").stdout
	contains(t, out, "No file changed.", "2 drafts waiting")
	lacks(t, out, "metadata hash")
}

func TestFixYesMarksItsDrafts(t *testing.T) {
	s := newShell(t, testkit.Sources{"Vault.sol": vault, "Lock.sol": inheriting})
	must(t, os.Chmod(s.path("Vault.sol"), 0o640))
	type summary struct {
		Files                                    []string
		Mechanical, Drafted, Waiting, Unreviewed int
	}
	equal(t, "summary", decode[summary](t, s.run(0, "fix", "--yes", "--format", "json")),
		summary{Files: []string{"Lock.sol", "Vault.sol"}, Mechanical: 1, Drafted: 2})
	info, err := os.Stat(s.path("Vault.sol"))
	must(t, err)
	equal(t, "mode", info.Mode().Perm(), 0o640)
	contains(t, s.run(1, "check").stdout, "2 findings (2 unreviewed-notice)")
	contains(t, s.run(0, "fix", "--yes").stdout, "No file changed.", "2 earlier drafts still marked")
}

func TestThePatchIsWhatYesWrites(t *testing.T) {
	files := testkit.Sources{"plain/Vault.sol": vault, "odd/\"a\"\t\\.sol": inheriting, "odd/Last.sol": "contract A {\n    function run() external {}}"}
	for name, save := range savedAs {
		files[name+"/Vault.sol"] = save(vault)
	}
	inRepository := testkit.Sources{}
	for name, text := range files {
		inRepository["pkg/"+name] = text
	}
	patched, written := newShell(t, inRepository), newShell(t, files)
	patched.git("init")
	patched = patched.in("pkg")

	out := patched.run(0, "fix", "--diff")
	contains(t, out.stderr, "The patch changes 9 files")
	equal(t, "files after --diff", patched.sources(), files)
	patched.pipe(0, out.stdout, "git", "apply")
	contains(t, written.run(0, "fix", "--yes").stdout, "metadata hash")
	equal(t, "patched files", patched.sources(), written.sources())
	for name, save := range savedAs {
		equal(t, name, written.read(name+"/Vault.sol"), save(written.read("plain/Vault.sol")))
	}
	equal(t, "a second patch", patched.run(0, "fix", "--diff").stdout, "")
}

func TestAPatchWithManyInsertionsRemovesNoLine(t *testing.T) {
	var bases, overrides strings.Builder
	for i := range 300 {
		fmt.Fprintf(&bases, "    /// @notice Runs step %d.\n    function f%[1]d() external;\n", i)
		fmt.Fprintf(&overrides, "    /// @dev Empty.\n    function f%d() external {\n    }\n\n", i)
	}
	s := newShell(t, testkit.Sources{"A.sol": header + "interface I {\n" + bases.String() + "}\ncontract A is I {\n" + overrides.String() + "}\n"})
	patch := s.run(0, "fix", "--diff").stdout
	equal(t, "added and removed", []int{strings.Count(patch, "\n+ "), strings.Count(patch, "\n-")}, []int{300, 0})
}

func TestAPatchForAnotherFolderSaysWhereItApplies(t *testing.T) {
	s := newShell(t, testkit.Sources{"here/notes.txt": "", "there/Lock.sol": inheriting})
	out := s.in("here").run(0, "fix", "--diff", "--format", "json", "../there")
	contains(t, out.stderr, "Apply the patch in "+s.path("there"))
	s.in("there").pipe(0, decode[struct{ Patch string }](t, out).Patch, testkit.Tool(t, "git"), "apply")
	s.run(0, "check")
}

func TestFixWritesOnlyBelowItsPathsAndNeverInADependency(t *testing.T) {
	const base = header + "interface IDoor {\n    function open() external;\n}\n"
	door := func(path string) string {
		return header + "import \"" + path + "\";\ncontract Door is IDoor {\n    function open() external {}\n}\n"
	}
	outside := newShell(t, testkit.Sources{"Lock.sol": inheriting})
	s := newShell(t, testkit.Sources{
		"package.json":                   "{}",
		"node_modules/door/IDoor.sol":    base,
		"node_modules/door/Lock.sol":     inheriting,
		"node_modules/door/package.json": "{}",
		"api/IDoor.sol":                  base,
		"src/Near.sol":                   door("../api/IDoor.sol"),
		"src/Far.sol":                    door("door/IDoor.sol"),
	})
	want := s.sources()
	s.run(0, "fix", "--yes", "src")
	contains(t, s.run(2, "fix", "--yes", "node_modules/door").stderr, "dependency")
	for _, name := range []string{"src/Near.sol", "src/Far.sol"} {
		contains(t, s.read(name), edit.Marker)
		want[name] = s.read(name)
	}
	equal(t, "files", s.sources(), want)

	must(t, os.Symlink(outside.path("Lock.sol"), s.path("src/Link.sol")))
	contains(t, s.run(2, "fix", "src/Link.sol").stderr, "src/Link.sol")
	equal(t, "the link's target", outside.read("Lock.sol"), inheriting)
}

func TestAReadOnlyFileIsNamedAndTheRestAreFixed(t *testing.T) {
	s := newShell(t, testkit.Sources{"A.sol": inheriting, "B.sol": inheriting})
	must(t, os.Chmod(s.path("A.sol"), 0o444))
	out := s.run(2, "fix")
	contains(t, out.stderr, "A.sol: read-only")
	contains(t, out.stdout, "Changed 1 file, and could not write 1.")
	equal(t, "A.sol", s.read("A.sol"), inheriting)
	s.run(0, "check", "B.sol")
}

func TestFixYesOnOpenZeppelinSatisfiesSolc(t *testing.T) {
	all, files := testkit.ReadTree(t, testkit.Package(t, "@openzeppelin/contracts")), testkit.Sources{}
	for _, name := range []string{
		"token/ERC20/ERC20.sol", "token/ERC20/IERC20.sol", "token/ERC20/extensions/IERC20Metadata.sol", "token/ERC20/extensions/ERC20Burnable.sol",
		"access/AccessControl.sol", "access/IAccessControl.sol", "access/Ownable.sol", "access/Ownable2Step.sol",
		"utils/Context.sol", "utils/introspection/ERC165.sol", "utils/introspection/IERC165.sol", "interfaces/draft-IERC6093.sol",
	} {
		files[name] = all[name]
	}
	s := newShell(t, files)
	before := testkit.MustCompile(t, testkit.SolcLatest, files)
	s.run(0, "fix", "--yes")
	fixed := s.sources()
	after := testkit.MustCompile(t, testkit.SolcLatest, fixed)
	functions := 0
	for file, contracts := range after.Contracts {
		for name, contract := range contracts {
			for signature := range contract.EVM.MethodIdentifiers {
				functions++
				if contract.UserDoc.Methods[signature].Notice == "" && !strings.HasPrefix(signature, "DEFAULT_ADMIN_ROLE") { // a variable
					t.Errorf("%s.%s has no notice", name, signature)
				}
			}
			kept, _ := contract.DevDoc["methods"].(map[string]any)
			had, _ := before.Contracts[file][name].DevDoc["methods"].(map[string]any)
			for signature, entry := range had {
				equal(t, "devdoc of "+name+"."+signature, kept[signature], entry)
			}
		}
	}
	if functions < 50 {
		t.Errorf("solc listed only %d functions", functions)
	}
	s.run(0, "fix", "--yes")
	equal(t, "a second run", s.sources(), fixed)
}
