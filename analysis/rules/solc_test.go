package rules_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/program"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
	"solnotice/internal/testkit"
)

// agreeWithSolc compiles a project and requires the same signatures and notices, and missing-notice exactly where
// userdoc has none. It returns how many public functions it compared, and how many of them have no notice.
func agreeWithSolc(t *testing.T, solc testkit.Solc, m memory) (functions, lacking int) {
	t.Helper()
	output := testkit.MustCompile(t, solc, m.sources)
	p, files := m.load(t)
	for _, file := range files {
		reported := map[*syntax.Decl]bool{}
		for _, finding := range rules.Check(p, file, everything) {
			switch finding.Rule {
			case rules.MissingNotice:
				reported[finding.Decl] = true
			case rules.InvalidTag, rules.UnresolvedImport:
				t.Errorf("%s compiles, but: %s\n%s", file.Path, finding.Message, brief(file))
			}
		}
		for decl := range file.All() {
			if decl.Parent == nil {
				continue
			}
			want, listed := userdocOf(p, decl, output.Contracts[file.Path][decl.Parent.Name])
			if needed := rules.NeedsNotice(p, decl, everything.Scope); !needed || !listed {
				if want != "" || needed || listed && decl.Kind == syntax.Function {
					t.Errorf("%s: %s is listed by solc: %v, with %q; needs a notice: %v\n%s", file.Path, p.Signature(decl), listed, want, needed, brief(file))
				}
				continue
			}
			if got := p.Notice(decl).Text; got != want || reported[decl] != (want == "") {
				t.Errorf("%s: %s.%s has notice %q, reported: %v; solc says %q\n%s", file.Path, decl.Parent.Name, p.Signature(decl), got, reported[decl], want, brief(file))
			}
			if decl.Kind == syntax.Function {
				functions++
				if want == "" {
					lacking++
				}
			}
		}
	}
	return functions, lacking
}

func userdocOf(p *program.Program, decl *syntax.Decl, contract testkit.Contract) (notice string, listed bool) {
	signature := p.Signature(decl)
	switch decl.Kind {
	case syntax.Function, syntax.Variable:
		_, listed = contract.EVM.MethodIdentifiers[signature]
		return contract.UserDoc.Methods[signature].Notice, listed
	case syntax.Constructor:
		return contract.UserDoc.Methods["constructor"].Notice, true
	case syntax.Event:
		return contract.UserDoc.Events[signature].Notice, true
	case syntax.Error:
		for _, entry := range contract.UserDoc.Errors[signature] {
			notice = entry.Notice
		}
		return notice, true
	}
	return "", false
}

func brief(file *syntax.File) string { return file.Text[:min(len(file.Text), 1500)] }

func TestLibrariesAgreeWithSolc(t *testing.T) {
	for _, library := range []struct {
		name, folder       string
		functions, lacking int
		others             []string // every other finding, each read and found right
	}{
		{"@openzeppelin/contracts", "", 651, 601, []string{"ignored-doc metatx/ERC2771Context.sol constructor"}},
		{"solady", "src", 194, 194, []string{
			"ignored-doc tokens/ERC1155.sol ERC1155",
			"ignored-doc tokens/ERC6909.sol ERC6909",
			"ignored-doc tokens/ext/zksync/ERC1155.sol ERC1155",
		}},
	} {
		t.Run(library.name, func(t *testing.T) {
			m := memory{sources: testkit.ReadTree(t, filepath.Join(testkit.Package(t, library.name), library.folder))}
			functions, lacking := agreeWithSolc(t, testkit.SolcLatest, m)
			if functions != library.functions || lacking != library.lacking {
				t.Errorf("%d of %d functions lack a notice, want %d of %d", lacking, functions, library.lacking, library.functions)
			}
			var others []string
			for _, finding := range m.check(t, "", everything) {
				if finding.Rule != rules.MissingNotice {
					others = append(others, finding.Rule+" "+finding.File.Path+" "+finding.Decl.Name)
				}
			}
			if diff := cmp.Diff(library.others, others); diff != "" {
				t.Errorf("other findings (-want +got):\n%s", diff)
			}
		})
	}
}

// recorded is solc's answer for testdata/natspec. Its tables go by file, contract and signature; null is no notice.
type recorded struct {
	Solc                                      string
	Files, Constructors, Events, CustomErrors map[string]map[string]map[string]string
	Errors                                    map[string][]string
}

func readCases(t *testing.T) map[string]testkit.Sources {
	t.Helper()
	cases := map[string]testkit.Sources{}
	for name, text := range testkit.ReadTree(t, filepath.Join(testkit.Root(), "testdata", "natspec")) {
		group, _, _ := strings.Cut(name, "/")
		if cases[group] == nil {
			cases[group] = testkit.Sources{}
		}
		cases[group][name] = text
	}
	return cases
}

func TestCasesAgreeWithRecordedAnswers(t *testing.T) {
	for _, name := range []string{"expected.json", "expected-0.6.12.json", "expected-0.5.17.json", "expected-0.4.26.json"} {
		data, err := os.ReadFile(filepath.Join(testkit.Root(), "testdata", "natspec", name))
		if err != nil {
			t.Fatal(err)
		}
		var answers recorded
		if err := json.Unmarshal(data, &answers); err != nil {
			t.Fatal(err)
		}
		for group, sources := range readCases(t) {
			t.Run(name+"/"+group, func(t *testing.T) {
				m := memory{sources, answers.Solc}
				errors := answers.Errors[group]
				refused := slices.ContainsFunc(errors, func(e string) bool { return strings.HasPrefix(e, "DocstringParsingError") })
				invalid := m.check(t, rules.InvalidTag, everything)
				// Any other error stops solc before it reads the docs.
				if (refused || len(errors) == 0) && refused != (len(invalid) > 0) {
					t.Errorf("invalid-tag reports %q; solc says %q", spans(invalid), errors)
				}
				if len(errors) == 0 {
					compareRecorded(t, m, answers)
				}
			})
		}
	}
}

func compareRecorded(t *testing.T, m memory, answers recorded) {
	t.Helper()
	p, files := m.load(t)
	tables := map[syntax.Kind]map[string]map[string]map[string]string{
		syntax.Function: answers.Files, syntax.Variable: answers.Files, syntax.Constructor: answers.Constructors,
		syntax.Event: answers.Events, syntax.Error: answers.CustomErrors,
	}
	for _, file := range files {
		findings := rules.Check(p, file, everything)
		for decl := range file.All() {
			if decl.Parent == nil {
				continue
			}
			signature := p.Signature(decl)
			if decl.Kind == syntax.Constructor {
				signature = "constructor"
			}
			want, listed := tables[decl.Kind][file.Path][decl.Parent.Name][signature]
			reported := slices.ContainsFunc(findings, func(f rules.Finding) bool { return f.Rule == rules.MissingNotice && f.Decl == decl })
			if !rules.NeedsNotice(p, decl, everything.Scope) {
				if reported || want != "" || listed && decl.Kind == syntax.Function {
					t.Errorf("%s.%s is passed over, and solc lists it with %q", decl.Parent.Name, signature, want)
				}
			} else if got := p.Notice(decl).Text; got != want || reported != (want == "") || !listed && decl.Kind == syntax.Function {
				t.Errorf("%s.%s has notice %q, reported: %v; solc says %q, listed: %v", decl.Parent.Name, signature, got, reported, want, listed)
			}
		}
	}
}

func TestCRLFAndBOMGiveTheSameFindings(t *testing.T) {
	summary := func(m memory) (lines []string) {
		for _, f := range m.check(t, "", everything) {
			line, column := syntax.NewLines(f.File.Text).Position(f.Span.Start)
			text, _ := json.Marshal([]any{f.File.Path, line, column, f.Rule, f.Message, len(f.Fixes)})
			lines = append(lines, string(text))
		}
		return lines
	}
	for group, sources := range readCases(t) {
		clean, saved := memory{sources: testkit.Sources{}}, memory{sources: testkit.Sources{}}
		asSaved := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
		for name, text := range sources {
			clean.sources[name] = strings.ReplaceAll(text, "\r\n", "\n")
			saved.sources[name] = asSaved(clean.sources[name])
		}
		if diff := cmp.Diff(summary(clean), summary(saved)); diff != "" {
			t.Errorf("%s (-clean +saved):\n%s", group, diff)
		}
		if !maps.EqualFunc(clean.fixed(t).sources, saved.fixed(t).sources, func(a, b string) bool { return asSaved(a) == b }) {
			t.Errorf("%s: the fixes differ", group)
		}
	}
}

func TestSignaturesAndOverridesAgreeWithSolc(t *testing.T) {
	functions, lacking := agreeWithSolc(t, testkit.SolcLatest, memory{sources: testkit.Sources{
		"Types.sol": `import {L} from "./Main.sol";
uint constant N = 2 ** 3 / 4 + (1 << 1);
type Price is uint128;
enum Side { Buy, Sell }
struct Order { address payable maker; Side side; Price[N] prices; }
library Other { struct Order { uint id; } }
interface I {
    /// @notice File order.
    function fill(Order calldata o) external;
    /// @notice Library order.
    function fill(Other.Order calldata o) external;
    /// @notice Four.
    function pick(uint[4] calldata xs) external;
    /// @notice Five.
    function pick(uint[0x5] calldata xs) external;
    /// @notice Callback.
    function call(function(uint) external returns (bool) back, I who) external;
    /// @notice Getter.
    function prices(address who, uint index) external view returns (Price);
}`,
		"All.sol": `import "./Types.sol"; import * as Pkg from "./Types.sol";`,
		"Main.sol": `import {Order as Bid, Price, Side} from "./Types.sol";
import "./Types.sol" as Pkg;
library L {
    struct Box { uint x; }
    /// @notice Names its types.
    function f(Box storage b, Bid memory o, Side s, Price p, L.Box[2] storage bs, mapping(uint => Box) storage m, Pkg.I i) external {}
    /// @notice Events do not.
    event E(Box b, Side s);
}`,
		"User.sol": `import {Order as Bid, N as FOUR, Pkg, Price} from "./All.sol";
contract C is Pkg.I {
    uint constant HALF = 7;
    mapping(address => Price[]) public prices;
    function fill(Pkg.Other.Order memory o) public {}
    /// @inheritdoc Pkg.I
    function fill(Bid memory renamed) public {}
    function pick(uint256[FOUR] memory xs) public {}
    function pick(uint256[HALF / 2 + 2] memory xs) public {}
    function pick(uint256[7 / 2 * 2] memory xs) public {}
    function pick(uint256[1e1] memory xs) public {}
    function call(function(uint256) external returns (bool) back, Pkg.I who) external {}
}`,
	}})
	if functions != 14 || lacking != 2 {
		t.Errorf("%d of %d functions lack a notice, want 2 of 14", lacking, functions)
	}
}
