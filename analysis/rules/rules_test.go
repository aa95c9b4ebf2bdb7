package rules_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/config"
	"solnotice/analysis/rules"
	"solnotice/internal/testkit"
)

func requireSpans(t *testing.T, findings []rules.Finding, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, spans(findings)); diff != "" {
		t.Fatalf("findings (-want +got):\n%s", diff)
	}
}

func TestScopeAndSeverity(t *testing.T) {
	m := single("function free() {}\n" + inContract(`constructor() {} uint public v; uint w; event E(); error X();
		function f() public {} function g() internal {} modifier m() { _; } receive() external payable {} fallback() external {}`))
	requireSpans(t, m.check(t, "", config.Config{}), "f")
	requireSpans(t, m.check(t, "", config.Config{Scope: config.Scope{Events: true}}), "E", "f")
	requireSpans(t, m.check(t, "", everything), "constructor", "v", "E", "X", "f")
	requireSpans(t, m.check(t, "", config.Config{Rules: map[string]config.Severity{rules.MissingNotice: config.Off}}))
	if got := m.check(t, "", config.Config{Rules: map[string]config.Severity{rules.MissingNotice: config.Error}}); got[0].Severity != config.Error {
		t.Errorf("severity is %s", got[0].Severity)
	}
	m.version = "0.4.26" // publishes nothing but functions
	requireSpans(t, m.check(t, "", everything), "X", "f")
}

func TestMissingNoticeSaysWhyNothingIsInherited(t *testing.T) {
	const bases = "interface A {\n/// @notice N.\nfunction f(uint a) external; }\ninterface B { function f(uint a) external; }\n"
	for source, want := range map[string]string{
		"contract C is A { function f(uint b) public {} }":                                   "other names",
		"contract C is A, B { function f(uint a) public override(A, B) {} }":                 "more than one",
		"contract C is A {\n/// @dev D.\nfunction f(uint a) public {} }":                     "without @inheritdoc",
		"contract C is A {\n///\n/// @inheritdoc A\nfunction f(uint a) public {} }":          "empty notice",
		"pragma solidity >=0.5.0 <0.6.11;\ncontract C is A { function f(uint a) public {} }": "solc 0.6.10 does not",
	} {
		findings := single(bases+source).check(t, rules.MissingNotice, everything)
		if last := findings[len(findings)-1]; !strings.Contains(last.Message, want) {
			t.Errorf("%s: got %q, want %q in it", source, last.Message, want)
		}
	}
}

func TestMissingBase(t *testing.T) {
	m := memory{sources: testkit.Sources{
		"A.sol": `import "gone/Token.sol"; import {IVault} from "gone/Token.sol";
contract A is Token {
    function inherits() public override {}
    /// @inheritdoc Token
    function named() public override {}
    function fresh() public {}
    /// @dev Blocks inheritance.
    function blocked() public override {}
    function several() public override(Token, Other) {}
    /// @notice Has one.
    function documented() public override {}
}
contract Implements is IVault { function unmarked() public {} }`,
		"B.sol": `import "./A.sol"; contract B is A { function inherits() public override {} }`,
	}}
	requireSpans(t, m.check(t, "", everything), `"gone/Token.sol"`, "fresh", "blocked", "several")

	p, files := m.load(t)
	var unknown []string
	for _, lack := range rules.Undocumented(p, files[0], config.Config{}) {
		if lack.Unknown {
			unknown = append(unknown, lack.Decl.Name)
		}
	}
	if want := []string{"inherits", "named", "unmarked"}; !slices.Equal(unknown, want) {
		t.Errorf("unknown: %v, want %v", unknown, want)
	}
	if got, want := rules.Coverage(p, files[0], config.Config{}), (rules.Count{Documented: 1, Total: 4}); got != want {
		t.Errorf("coverage is %v, want %v", got, want)
	}
}

func TestUnresolvedImportReportsEachCauseOnce(t *testing.T) {
	for name, test := range map[string]struct {
		sources testkit.Sources
		want    []string
	}{
		"no import":  {testkit.Sources{"C.sol": "contract A is Gone {} contract B is A {} contract C is Gone {}"}, []string{"Gone"}},
		"not a base": {testkit.Sources{"C.sol": "struct S { uint a; } contract A is S {}"}, []string{"S"}},
		"cycle":      {testkit.Sources{"C.sol": "contract A is A {}"}, []string{"A"}},
		"in a dependency": {testkit.Sources{
			"C.sol":     `import "lib/D.sol"; contract A is D {} contract B is D {}`,
			"lib/D.sol": `import "gone.sol"; contract D is Gone {}`,
		}, []string{"A"}},
		"harmless in a dependency": {testkit.Sources{
			"C.sol":     `import "lib/D.sol"; contract A is D {}`,
			"lib/D.sol": `import "gone.sol"; contract D {}`,
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			requireSpans(t, memory{sources: test.sources}.check(t, "", everything), test.want...)
		})
	}
}

func TestUnknownReference(t *testing.T) {
	source := func(notice string) string {
		return "struct Order { uint id; } enum Side { buy }\ninterface T { function approve() external; }\n" +
			"contract Base { uint internal cap; uint private hidden; }\ncontract C is Base {\n/// @notice " + notice +
			"\nfunction send(address to, uint value, Order memory order) public returns (bool ok) { uint local; }\n}"
	}
	for _, quiet := range []string{
		"`to`", "`ok`", "`cap`", "`order.id`", "`id`", "`local`", "`buy`", "`approve`", "`other(address spender)`", "`other(spender)`",
		"`msg.sender`", "`address(0)`", "`type(uint256).max`", "`bytes32`", "`ETH`", "`read-only`", "`some words`", "`ipfs://x`",
		"`value / 1 ether`", "`@tokenAmount(to, value)`", "``", "`unclosed", "`0x00`", "`'text'`", "`<x>{y}`", "`金额`",
	} {
		if findings := single(source(quiet)).check(t, rules.UnknownReference, everything); len(findings) > 0 {
			t.Errorf("%s: %s", quiet, findings[0].Message)
		}
	}
	for notice, want := range map[string]string{
		"`amount` to `to` in `order`":         "`value` to `to` in `order`",
		"`_to`":                               "`to`",
		"`Value`":                             "`value`",
		"é\n/// `1 + valeu * 2`":              "é\n/// `1 + value * 2`",
		"`ordr.id`":                           "`order.id`",
		"`@tokenAmount(to, amount)`, `order`": "`@tokenAmount(to, value)`, `order`",
		"`sendd`":                             "`send`",
		"`hidden`":                            "",
	} {
		findings := single(source(notice)).check(t, rules.UnknownReference, everything)
		switch {
		case len(findings) != 1 || len(findings[0].Fixes) != min(1, len(want)):
			t.Errorf("%s: %+v", notice, spans(findings))
		case want != "" && (findings[0].Fixes[0].Safe || apply(t, source(notice), findings[0].Fixes[0].Edits) != source(want)):
			t.Errorf("%s: the fix is %+v", notice, findings[0].Fixes[0])
		}
	}
}

func TestAGuessedNameIsPlausible(t *testing.T) {
	for _, test := range []struct{ notice, params, want string }{
		{"`amount` to `user`", "address to", "- to"},
		{"`amount` to `user`", "address receiver, uint assets", "assets receiver"},
		{"`amount`", "address from", "-"},
		{"`newOwner`", "uint[] ids", "-"},
		{"`first` and `second`", "bytes data", "- -"},
		{"`key` and `key`", "bytes data", "data data"},
		{"`token0`", "address token1", "-"},
		{"`secondsAgo`", "uint32[] secondsAgos, uint n", "secondsAgos"},
	} {
		var guesses []string
		source := inContract("/// @notice " + test.notice + "\nfunction f(" + test.params + ") public {}")
		for _, finding := range single(source).check(t, rules.UnknownReference, everything) {
			guess := "-"
			if len(finding.Fixes) > 0 {
				guess = finding.Fixes[0].Edits[0].Text
			}
			guesses = append(guesses, guess)
		}
		if got := strings.Join(guesses, " "); got != test.want {
			t.Errorf("%s with (%s): got %s", test.notice, test.params, got)
		}
	}
}

func TestUnknownReferenceInAnInheritedNotice(t *testing.T) {
	findings := single("interface I {\n/// @notice Pays `amount` to `to`.\nfunction pay(address to, uint amount) external; }\n"+
		"contract Same is I { function pay(address to, uint amount) public {} }\n"+
		"contract Renamed is I {\n/// @inheritdoc I\nfunction pay(address to, uint value) public {} }").check(t, "", everything)
	requireSpans(t, findings, "pay")
	if f := findings[0]; f.Decl.Parent.Name != "Renamed" || !strings.Contains(f.Message, `"amount", which is called "value"`) {
		t.Errorf("%s: %s", f.Decl.Parent.Name, f.Message)
	}
}

func TestPlaceholderNotice(t *testing.T) {
	for doc, want := range map[string]int{
		"/// @notice": 1, "/** @notice */": 1, "/// @notice TODO": 1, "/// todo: later": 1, "/// @notice [TBD]": 1, "/// @notice ...": 1,
		"/// -------": 1, "/// @notice\n/// @dev D.": 1, "/// solnotice: ignore missing-notice": 1, "/// \n/// ": 1,
		"/// @notice Todo items are listed.": 0, "/// @notice Adds a TODO.": 0, "/// @dev TODO": 0, "///\n/// @dev D.": 0,
		"/// @notice\n/// On the next line.": 0, "/// @notice 转账": 0, "/// @notice \xd7\xaa\xd5\xcb": 0,
	} {
		if got := single(inContract(doc+"\nfunction f() public {}")).check(t, rules.PlaceholderNotice, everything); len(got) != want {
			t.Errorf("%q: %d findings, want %d", doc, len(got), want)
		}
	}
}

func TestUnreviewedNoticeIsAcceptedOnlyByHand(t *testing.T) {
	const doc = "/// @notice Does it.\nfunction f() public {}"
	m := single(inContract("// solnotice: draft\n" + doc))
	findings := m.check(t, "", everything)
	requireSpans(t, findings, "f")
	if got := apply(t, m.sources["C.sol"], findings[0].Fixes[0].Edits); got != inContract(doc) {
		t.Errorf("accepted:\n%s", got)
	}
	if diff := cmp.Diff(m.sources, m.fixed(t).sources); diff != "" {
		t.Errorf("the safe fixes accept a draft:\n%s", diff)
	}
}

func TestSuppression(t *testing.T) {
	const f, g = "function f() public {}", "function g() public {}"
	for source, want := range map[string][]string{
		inContract("// solnotice: ignore missing-notice\n" + f + "\n" + g):                                      {"g"},
		inContract("/// @dev D.\n//solnotice:ignore invalid-tag,missing-notice -- why\n" + f + "\n" + g):        {"g"},
		inContract(f + " // solnotice: ignore missing-notice\n" + g):                                            {"g"},
		inContract("/* solnotice: ignore invalid-tag */\n/// @notice N.\n/// @returns R.\n" + f + "\n" + g):     {"g"},
		inContract("// solnotice: ignore ignored-doc -- missing-notice\n// solnotice: ignore\n" + f):            {"f"},
		inContract("/// @dev D.\n/// solnotice: ignore missing-notice\n" + f):                                   {"f"},
		inContract("string s = \"// solnotice: ignore-file missing-notice\";\n" + f):                            {"f"},
		inContract(f+g) + "// solnotice: ignore-file missing-notice":                                            nil,
		"// solnotice: ignore missing-notice\n" + inContract(f) + "contract D {" + g + "}":                      {"g"},
		"\uFEFF// solnotice: ignore unresolved-import\r\n// why\r\nimport \"a.sol\";\r\nimport \"b.sol\";":      {`"b.sol"`},
		inContract("/// @notice N.\n// solnotice: ignore unknown-reference\n/// @notice Splits the run.\n" + f): {"/// @notice N."},
	} {
		if got := spans(single(source).check(t, "", config.Config{})); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q in:\n%s", got, want, source)
		}
	}
	p, files := single(inContract("// solnotice: ignore missing-notice\n" + f + "\n" + g)).load(t)
	if lacks := rules.Undocumented(p, files[0], config.Config{}); len(lacks) != 2 || !lacks[0].Suppressed || lacks[1].Suppressed {
		t.Errorf("lacks: %+v", lacks)
	}
}

func TestAMistypedSuppressionGetsAHint(t *testing.T) {
	for name, hinted := range map[string]bool{
		"missing-notices": true, "missing_notice": true, "Missing-Notice": true, "misisng-notice": true,
		"invalid-tags": false, "invalid-tag": false, "everything": false,
	} {
		found := single(inContract("// solnotice: ignore "+name+"\nfunction f() public {}\nfunction g() public {}")).check(t, "", config.Config{})
		const hint = "did you mean missing-notice?"
		if len(found) != 2 || strings.Contains(found[0].Message, hint) != hinted || strings.Contains(found[1].Message, hint) {
			t.Errorf("%s: got %+v", name, found)
		}
	}
}

func TestMessagesHoldNoControlCharacters(t *testing.T) {
	const hostile = "\x1b[2J\u202e\xff"
	findings := single("import \""+hostile+"\";\n"+inContract("/// TODO "+hostile+"\n/// x"+hostile+" @dev D\n/// @"+hostile+"\nfunction f() public {}")).check(t, "", everything)
	if len(findings) != 4 {
		t.Fatalf("findings: %q", spans(findings))
	}
	for _, finding := range findings {
		if strings.ContainsFunc(finding.Message, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
			t.Errorf("%q", finding.Message)
		}
	}
}

func TestEveryPrefixOfAFileCanBeChecked(t *testing.T) {
	source := "import {A as B} from \"a.sol\";\ninterface I {\n/** @notice `a` @dev\n * @param a A. */\nfunction f(uint[2 * N] a) external returns (uint b); }\n" +
		"contract C is I, B {\n// solnotice: ignore x\n/* @dev D */\n/// @return b B.\n\n/// @inheritdoc I \nmapping(uint => S[]) public override f;\n}"
	for end := range len(source) {
		for _, finding := range single(source[:end]).check(t, "", everything) {
			if span := finding.Span; span.Start < 0 || span.End < span.Start || span.End > end {
				t.Errorf("%s has span %v in %d bytes", finding.Rule, span, end)
			}
		}
	}
}
