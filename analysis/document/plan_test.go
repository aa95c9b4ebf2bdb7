package document

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/edit"
	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/internal/testkit"
)

// In a scenario, the lines that start with "+" are those that the fix must add.
var scenarios = map[string]struct {
	solc  testkit.Solc
	files testkit.Sources
}{
	"a base's notice comes first": {files: testkit.Sources{"A.sol": `
contract A {
  /// @notice Pays 'to'.
  function f(address to, uint256 n) public virtual {}
}
contract Documented is A {
+  /// @inheritdoc A
  /// @dev Mine.
  function f(address to, uint256 n) public virtual override {}
}
contract FollowsAnyway is Documented {
  function f(address to, uint256 n) public override {}
}
contract RenamesAnother is A {
+  /// @inheritdoc A
  function f(address to, uint256 m) public override {}
}
contract RenamesTheNamed is A {
+  // solnotice: draft
+  /// @notice Runs RenamesTheNamed.f with 'n' with 'to'.
  function f(address n, uint256 to) public override {}
}`}},
	"an override that always reverts speaks for itself alone": {files: testkit.Sources{"A.sol": `
contract A {
  /// @notice Pays.
  function f() public virtual {}
}
contract Off is A {
+  // solnotice: draft
+  /// @notice Runs Off.f.
  /// @dev Disabled.
  function f() public virtual override { revert("no"); }
}
contract OnAgain is Off {
+  /// @inheritdoc A
+  /// @dev Disabled.
  function f() public override {}
}`}},
	"a placeholder is not inherited": {files: testkit.Sources{"A.sol": `
contract A {
  /// @notice TODO
  function f() public virtual {}
}
contract B is A {
+  // solnotice: draft
+  /// @notice Runs B.f.
  /// @dev Mine.
  function f() public override {}
}`}},
	"inherited devdoc is asked for by an alias": {files: testkit.Sources{"A.sol": `
contract A {
+  // solnotice: draft
+  /// @notice Runs A.f.
  /// @dev Detail.
  function f() public virtual {}
}`, "B.sol": `
import {A as Root} from "./A.sol";
import "./A.sol" as Pkg;
contract B is Root {
+  // solnotice: draft
+  /// @notice Runs B.f.
+  /// @inheritdoc Root
  function f() public override {}
}
contract C is Pkg.A {
+  // solnotice: draft
+  /// @notice Runs C.f.
+  /// @inheritdoc Pkg.A
  function f() public override {}
}`}},
	"inherited devdoc is copied where the base has no name": {files: testkit.Sources{"A.sol": `
contract A {
+  // solnotice: draft
+  /// @notice Runs A.f with 'n'.
  /// @dev Mail a@b.c about */.
  /// @param n How many.
  /// @return sum The sum.
  /// @return The rest.
  function f(uint256 n) public virtual returns (uint256 sum, uint256) {}
}
contract Middle is A {}`, "B.sol": `
import {Middle} from "./A.sol";
/** @title B */
contract B is Middle {
+  // solnotice: draft
+  /// @notice Runs B.f with 'n'.
+  /// @dev Mail a@b.c about */.
+  /// @param n How many.
+  /// @return The sum.
+  /// @return rest The rest.
  function f(uint256 n) public override returns (uint256, uint256 rest) {}
}`}},
	"a sole implementation speaks for its interface": {files: testkit.Sources{"I.sol": `
interface I {
+  // solnotice: draft
+  /// @notice Runs C.same with 'n'.
  function same(uint256 n) external;
+  // solnotice: draft
+  /// @notice Runs C.detailed.
  function detailed() external;
+  // solnotice: draft
+  /// @notice Runs C.swapped with 'a' with 'b'.
  function swapped(uint256 a, uint256 b) external;
+  // solnotice: draft
+  /// @notice Runs C.unnamed with n.
  function unnamed(uint256) external;
+  // solnotice: draft
+  /// @notice Runs I.off.
  function off() external;
+  // solnotice: draft
+  /// @notice Runs C.total.
  function total() external view returns (uint256);
}`, "C.sol": `
import "./I.sol";
contract C is I {
  uint256 public total;
  function same(uint256 n) external {}
+  /// @inheritdoc I
  /// @dev Mine.
  function detailed() external {}
+  // solnotice: draft
+  /// @notice Runs C.swapped with 'b' with 'a'.
  function swapped(uint256 b, uint256 a) external {}
+  // solnotice: draft
+  /// @notice Runs C.unnamed with 'n'.
  function unnamed(uint256 n) external {}
+  // solnotice: draft
+  /// @notice Runs C.off.
  function off() external { revert(); }
}`}},
	"one of several implementations does not": {files: testkit.Sources{"I.sol": `
interface I {
+  // solnotice: draft
+  /// @notice Runs I.f.
  function f() external;
}
interface J is I {
  function f() external;
}
contract A is J {
+  // solnotice: draft
+  /// @notice Runs A.f.
  function f() external {}
}
contract B is J {
+  // solnotice: draft
+  /// @notice Runs B.f.
  function f() external {}
}`}},
	"a pragma that allows a compiler without the tag": {solc: testkit.Solc06, files: testkit.Sources{"A.sol": `
pragma solidity ^0.6.0;
contract A {
+  // solnotice: draft
+  /// @notice Runs A.f.
  /// @dev Detail.
  function f() public virtual {}
}
contract B is A {
+  // solnotice: draft
+  /// @notice Runs B.f.
+  /// @dev Detail.
  function f() public override {}
}`}},
	"an open pragma in a file that an old compiler builds": {solc: testkit.Solc05, files: testkit.Sources{"I.sol": `
pragma solidity >=0.5.0;
interface I {
  /// @notice Pays.
  function f() external;
}
contract A is I {
+  // solnotice: draft
+  /// @notice Runs A.f.
  /// @dev Mine.
  function f() external {}
}`, "Old.sol": `
pragma solidity ^0.5.0;
import "./I.sol";`}},
	"renamed return values would crash 0.6": {solc: testkit.Solc06, files: testkit.Sources{"A.sol": `
pragma solidity 0.6.12;
contract A {
  /// @notice Counts.
  /// @return n The count.
  function f() public virtual returns (uint256 n) {}
}
contract Same is A {
+  /// @inheritdoc A
  /// @dev Mine.
  function f() public override returns (uint256 n) {}
}
contract Renamed is A {
+  // solnotice: draft
+  /// @notice Runs Renamed.f.
  /// @dev Mine.
  function f() public override returns (uint256 m) {}
}`}},
	"nor is a @return passed on to an override that renames it": {solc: testkit.Solc06, files: testkit.Sources{"A.sol": `
pragma solidity 0.6.12;
contract A {
  /// @notice Counts.
  /// @return n The count.
  function f() public virtual returns (uint256 n) {}
}
contract Same is A {
+  // solnotice: draft
+  /// @notice Runs Same.f.
  /// @dev Mine.
  function f() public virtual override returns (uint256 n) {}
}`, "B.sol": `
pragma solidity 0.6.12;
import "./A.sol";
contract Renamed is Same {
+  /// @inheritdoc A
  /// @return m Mine.
  function f() public override returns (uint256 m) {}
}
contract Bare is Same {
+  // solnotice: draft
+  /// @notice Runs Bare.f.
+  /// @inheritdoc Same
  function f() public override returns (uint256 m) {}
}`}},
	"a getter that renames its one field would crash 0.8.11": {files: testkit.Sources{
		"solnotice.toml": "[scope]\nvariables = true\n", "A.sol": `
pragma solidity ^0.8.4;
interface I {
  /// @notice Counts.
  /// @return n The count.
  function f() external view returns (uint256 n);
}
contract Plain is I {
+  /// @inheritdoc I
  /// @dev Mine.
  uint256 public override f;
}
contract Renamed is I {
  struct S { uint256 m; }
+  // solnotice: draft
+  /// @notice Runs Renamed.f.
  /// @dev Mine.
  S public override f;
}`}},
	"a restriction is not inherited by an override that lacks it": {files: testkit.Sources{"A.sol": `
interface I {
  /// @notice Sets it. Only the owner can
  /// call this.
  function f() external;
}
contract A {
  address owner;
  modifier onlyOwner() { require(msg.sender == owner); _; }
  /// @notice Sweeps. Restricted to the owner.
  function g() public virtual onlyOwner {}
  /// @notice Counts.
  function h() public virtual onlyOwner {}
}`, "B.sol": `
import "./A.sol";
contract Guarded is I, A {
+  /// @inheritdoc I
  /// @dev Mine.
  function f() external onlyOwner {}
+  /// @inheritdoc A
  /// @dev Mine.
  function g() public override { super.g(); }
}
contract Open is I, A {
+  // solnotice: draft
+  /// @notice Runs Open.f.
  /// @dev Mine.
  function f() external {}
+  // solnotice: draft
+  /// @notice Runs Open.g.
  /// @dev Mine.
  function g() public override {}
+  /// @inheritdoc A
  /// @dev Mine.
  function h() public override {}
}`}},
	"without inheritance one draft is written twice": {solc: testkit.Solc05, files: testkit.Sources{"A.sol": `
pragma solidity ^0.5.0;
interface I {
+  // solnotice: draft
+  /// @notice Runs C.f with 'n'.
  function f(uint256 n) external;
}
contract C is I {
+  // solnotice: draft
+  /// @notice Runs C.f with '_n'.
  function f(uint256 _n) external {}
}`}},
	"every kind in scope": {files: testkit.Sources{
		"solnotice.toml": "[scope]\nconstructors = true\nvariables = true\nevents = true\nerrors = true\n", "A.sol": `
+// solnotice: draft
+/// @notice Runs Late.
error Late();
contract A {
+  // solnotice: draft
+  /// @notice Runs A.Paid.
  event Paid();
+  // solnotice: draft
+  /// @notice Runs A.owed with 'who'.
  mapping(address who => uint256) public owed;
+  // solnotice: draft
+  /// @notice Runs A.constructor.
  constructor() {}
}`}},
}

// versions turns the files of a scenario into their texts before and after the fix.
func versions(files testkit.Sources) (before, after testkit.Sources) {
	before, after = testkit.Sources{}, testkit.Sources{}
	for name, text := range files {
		for line := range strings.Lines(strings.ReplaceAll(text, "'", "`")) {
			line, added := strings.CutPrefix(line, "+")
			if !added {
				before[name] += line
			}
			if strings.HasSuffix(name, ".sol") {
				after[name] += line
			}
		}
	}
	return before, after
}

func TestScenarios(t *testing.T) {
	for name, scenario := range scenarios {
		t.Run(name, func(t *testing.T) {
			if scenario.solc == "" {
				scenario.solc = testkit.SolcLatest
			}
			before, want := versions(scenario.files)
			got, _ := fixAndVerify(t, scenario.solc, before, standIn)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

var interfaceAndToken = testkit.Sources{
	"I.sol": "interface I {\n  function f(uint256 n) external;\n}\n",
	"A.sol": "import \"./I.sol\";\ncontract A is I {\n  uint256 fee;\n  function f(uint256 n) external {}\n}\n",
}

func TestOnlyTheGivenFilesChange(t *testing.T) {
	for _, name := range []string{"I.sol", "A.sol"} {
		after, outcome := newTree(t, interfaceAndToken).fix(standIn, name)
		if len(outcome.Changes) != 1 || !strings.Contains(after.sources[name], "/// @notice Runs A.f with `n`.") {
			t.Errorf("fixing %s gives %+v", name, outcome)
		}
	}
}

func TestOpenBuffersWinAndDependenciesNeverChange(t *testing.T) {
	const buffer = "import \"dep/I.sol\";\ncontract A is I {\n  function f(uint256 n) external {}\n}\n"
	tr := newTree(t, testkit.Sources{"A.sol": "contract Saved {}", "node_modules/dep/I.sol": interfaceAndToken["I.sol"]})
	path := tr.paths("A.sol")[0]
	outcome, err := FixAll(workspace.New(), map[string]string{path: buffer}, tr.paths(), standIn)
	if err != nil {
		t.Fatal(err)
	}
	want := Change{path, buffer, strings.Replace(buffer, "  function", "  "+edit.Marker+"\n  /// @notice Runs A.f with `n`.\n  function", 1)}
	if diff := cmp.Diff([]Change{want}, outcome.Changes); diff != "" {
		t.Error(diff)
	}
}

func TestAnImplementationOutsideTheGivenFilesCounts(t *testing.T) {
	files := maps.Clone(interfaceAndToken)
	files["deep/B.sol"] = "import \"../I.sol\";\ncontract B is I {\n  function f(uint256 n) external {}\n}\n"
	if after, _ := newTree(t, files).fix(standIn, "I.sol", "A.sol"); !strings.Contains(after.sources["I.sol"], "Runs I.f") {
		t.Error(after.sources["I.sol"])
	}
}

func TestAnInterfaceDoesNotQuoteItsImplementationsState(t *testing.T) {
	const draft = "Takes `fee` out of `n + 1` for `msg.sender`."
	_, output := fixAndVerify(t, testkit.SolcLatest, interfaceAndToken, func(*program.Program, []*syntax.Decl) ([]string, error) {
		return []string{draft}, nil
	})
	if got := output.Notice("I.sol", "I", "f(uint256)"); got != "Takes fee out of `n + 1` for `msg.sender`." {
		t.Errorf("the interface says %q", got)
	}
	if got := output.Notice("A.sol", "A", "f(uint256)"); got != draft {
		t.Errorf("the implementation says %q", got)
	}
}

var disabledLeaf = testkit.Sources{"A.sol": `
contract A {
  /// @notice Pays.
  function f() public virtual {}
  /// @notice Counts.
  function g() public virtual {}
}
contract B is A {
  /// @dev Mine.
  function f() public virtual override {}
  /// @dev Mine.
  function g() public virtual override {}
}
contract C is B {
  function f() public override { revert(); }
}`}

func TestMechanicalFixesNeverPassOnAWrongNotice(t *testing.T) {
	after, outcome := newTree(t, disabledLeaf).fix(nil)
	output := testkit.MustCompile(t, testkit.SolcLatest, after.sources)
	if f, g := output.Notice("A.sol", "C", "f()"), output.Notice("A.sol", "C", "g()"); f != "" || g != "Counts." {
		t.Errorf("f says %q and g says %q", f, g)
	}
	if outcome.Mechanical != 1 || outcome.Drafted != 0 || outcome.Waiting != 1 {
		t.Errorf("outcome = %+v", outcome)
	}
	_, output = fixAndVerify(t, testkit.SolcLatest, after.sources, standIn)
	if b, c := output.Notice("A.sol", "B", "f()"), output.Notice("A.sol", "C", "f()"); b != "Pays." || c != "Runs C.f." {
		t.Errorf("B says %q and C says %q", b, c)
	}
}

func TestReviewWritesOnlyWhatWasAccepted(t *testing.T) {
	before := newTree(t, testkit.Sources{"A.sol": `
contract A {
  function f() public virtual {}
  function g() public {}
}
contract B is A {
  function f() public override { revert(); }
}`})
	plan := NewPlan(before.findings())
	if len(plan.Needs) != 3 {
		t.Fatalf("needs = %v", plan.Needs)
	}
	result := plan.Edits(map[*syntax.Decl]string{plan.Needs[0].Body: "Pays.", plan.Needs[1].Body: "Bad @text."}, false)
	file := plan.Needs[0].Body.File
	want := strings.Replace(file.Text, "  function f", "  /// @notice Pays.\n  function f", 1)
	if diff := cmp.Diff(want, before.apply(file, result.Edits[file]).sources["A.sol"]); diff != "" {
		t.Error(diff)
	}
	problems := errors.Join(result.Problems...).Error()
	if !strings.Contains(problems, `A.sol:4: g: a notice cannot hold "@"`) || !strings.Contains(problems, "A.sol:7: f: it now inherits the notice of A") {
		t.Error(problems)
	}
}

func TestAFailedDraftChangesNothing(t *testing.T) {
	failure := errors.New("no runtime")
	outcome, err := FixAll(workspace.New(), nil, newTree(t, disabledLeaf).paths(), func(*program.Program, []*syntax.Decl) ([]string, error) {
		return nil, failure
	})
	if outcome != nil || !errors.Is(err, failure) {
		t.Errorf("got %+v, %v", outcome, err)
	}
}

func TestInheritIsOfferedOnlyWhereItHolds(t *testing.T) {
	files, _ := versions(scenarios["a base's notice comes first"].files)
	tr := newTree(t, files)
	for name, want := range map[string]bool{"A.f": false, "Documented.f": true, "RenamesAnother.f": true, "RenamesTheNamed.f": false} {
		if fix, ok := Inherit(tr.find(name)); ok != want || ok && !strings.Contains(fix.Edits[0].Text, "@inheritdoc A\n") {
			t.Errorf("%s: got %+v, %v", name, fix, ok)
		}
		if text, base, ok := BaseNotice(tr.find(name)); ok != want || ok && (text != "Pays `to`." || base != "A") {
			t.Errorf("%s: got %q of %q, %v", name, text, base, ok)
		}
	}
}

func TestReplaceDraftTouchesOnlyTheNotice(t *testing.T) {
	const source = "contract A {\n  // Note.\n%  /**\n   * @notice #\n   *\n   * @dev Detail.\n   */\n  function f() public {}\n}\n"
	tr := newTree(t, testkit.Sources{"A.sol": strings.NewReplacer("%", "  "+edit.Marker+"\n", "#", "A draft\n   * in two lines.").Replace(source)})
	snapshot, decl := tr.find("A.f")
	fix, err := ReplaceDraft(snapshot, decl, "Reviewed.")
	if err != nil {
		t.Fatal(err)
	}
	tr = tr.apply(decl.File, fix.Edits)
	if diff := cmp.Diff(strings.NewReplacer("%", "", "#", "Reviewed.").Replace(source), tr.sources["A.sol"]); diff != "" {
		t.Error(diff)
	}
	snapshot, decl = tr.find("A.f")
	if _, err := ReplaceDraft(snapshot, decl, "Again."); err == nil {
		t.Error("a reviewed notice was replaced")
	}
}

func TestNoticeKeepsInheritedDevdoc(t *testing.T) {
	files, _ := versions(scenarios["inherited devdoc is asked for by an alias"].files)
	tr := newTree(t, files)
	snapshot, decl := tr.find("B.f")
	fix, err := Notice(snapshot, decl, "Pays.", false)
	if err != nil {
		t.Fatal(err)
	}
	if got := tr.apply(decl.File, fix.Edits).sources["B.sol"]; !strings.Contains(got, "{\n  /// @notice Pays.\n  /// @inheritdoc Root\n  function") {
		t.Error(got)
	}
}

func TestAnInheritedNoticeIsRepeatedWithTheNewNames(t *testing.T) {
	tr := newTree(t, testkit.Sources{"A.sol": strings.ReplaceAll(`interface I {
  /// @notice Pays 'amount' to 'to'.
  /// @dev Detail.
  function f(address to, uint256 amount) external;
}
contract C is I {
  /// @inheritdoc I
  function f(address, uint256 assets) external {}
}`, "'", "`")})
	snapshot, findings := tr.findings()
	fixes := Fixes(snapshot, findings[0])
	if len(fixes) != 1 || fixes[0].Safe {
		t.Fatalf("fixes: %+v", fixes)
	}
	old := testkit.MustCompile(t, testkit.SolcLatest, tr.sources)
	tr = tr.apply(findings[0].File, fixes[0].Edits)
	output := testkit.MustCompile(t, testkit.SolcLatest, tr.sources)
	verifyKept(t, "C", old.Contracts["A.sol"]["C"].DevDoc, output.Contracts["A.sol"]["C"].DevDoc)
	if _, left := tr.findings(); len(left) > 0 || output.Notice("A.sol", "C", "f(address,uint256)") != "Pays `assets` to to." {
		t.Errorf("%d findings in:\n%s", len(left), tr.sources["A.sol"])
	}
}
