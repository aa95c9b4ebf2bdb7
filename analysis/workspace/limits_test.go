package workspace_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"solnotice/analysis/facts"
	"solnotice/analysis/program"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
)

// numbered repeats a format, in which %[1]d counts from 0 and %[2]d from 1.
func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

const (
	guard     = "require(msg.sender == owner);"
	guarded   = "contract C0 { address owner; function f(uint a) public virtual {" + guard + "} }\n"
	overrides = "{ function f(uint a) public virtual override { super.f(a); } }\n"
	onlyOwner = "Only the owner can call this."
)

func inContract(members string) string {
	return "contract C { address owner; uint x;\n" + members + "\n}"
}
func inBody(code string) string {
	return inContract("function f(uint a) public {" + guard + code + "}")
}

// oversized is an input that nobody writes by hand, with its findings by rule and the facts of its last function.
type oversized struct {
	text     string
	findings map[string]int
	says     string // a certain sentence, or a gap
}

func lacking(count int) map[string]int { return map[string]int{rules.MissingNotice: count} }

func oversizedInputs() map[string]oversized {
	long := strings.Repeat("a", 1<<20)
	const broken, function = "syntax error in f", "\nfunction f(uint a) public {" + guard + "}"
	return map[string]oversized{
		"long names": {
			inContract("/// @param b" + long + " B.\nfunction " + long + "(uint c" + long + ") public {" + guard + "d" + long + ";}"),
			map[string]int{rules.MissingNotice: 1, rules.InvalidTag: 1}, onlyOwner,
		},
		"chain":           {guarded + numbered(500, "contract C%[2]d is C%[1]d { function f(uint a) public virtual override {"+guard+"} }\n"), lacking(501), onlyOwner},
		"chain of supers": {guarded + numbered(100, "contract C%[2]d is C%[1]d "+overrides), lacking(101), "too much code"},
		"chain past the limit": {
			numbered(20*program.MaxAncestors, "contract C%[1]d is C%[2]d {}\n") + fmt.Sprintf("contract C%d {}", 20*program.MaxAncestors),
			map[string]int{rules.UnresolvedImport: 19}, "",
		},
		"diamonds": {
			guarded + numbered(500, "contract L%[1]d is C%[1]d {} contract R%[1]d is C%[1]d {} contract C%[2]d is L%[1]d, R%[1]d {}\n") +
				"contract Top is C500 " + overrides, lacking(2), onlyOwner,
		},
		"bases": {
			numbered(20_000, "contract B%[2]d {}\n") + guarded + "contract W is C0" + numbered(20_000, ", B%[2]d") + "{}",
			map[string]int{rules.MissingNotice: 1, rules.UnresolvedImport: 1}, onlyOwner,
		},
		"heirs of a long notice": {
			"contract A {/**" + strings.Repeat("\n * @notice Takes `a`.", 20_000) + "*/ function f(uint a) public virtual {} }" +
				numbered(2000, "contract B%[2]d is A { function f(uint a) public override {} }\n"), nil, "",
		},
		"long doc":    {inContract("/**" + strings.Repeat("\n * Takes `a`.", 100_000) + "*/" + function), nil, onlyOwner},
		"stale names": {inContract("/// " + numbered(20_000, "`n%[2]d` ") + function), map[string]int{rules.UnknownReference: 20_000}, onlyOwner},
		"split doc":   {inContract(strings.Repeat("\n/// @notice Runs.\n", 10_000) + function), map[string]int{rules.IgnoredDoc: 9999}, onlyOwner},
		"overloads":   {inContract(numbered(5000, "function f(uint[%[2]d] memory a) public { f(a); }\n")), lacking(5000), "overloads of f"},
		"overloads that override nothing": {
			"interface I {" + numbered(5000, "function f(uint[%[2]d] memory a) external;\n") + "} contract C is I {" +
				numbered(5000, "function f(bool[%[2]d] memory a) public override {}\n") + "}", lacking(10_000), "",
		},
		"nested structs": {
			numbered(20_000, "struct S%[1]d { S%[2]d a; }\n") + inContract(numbered(100, "/// Takes `q`.\nfunction f%[2]d(S0 memory s) public {}\n")),
			map[string]int{rules.UnknownReference: 100}, "",
		},
		"missing imports": {
			numbered(5000, "import './M%[2]d.sol';\n") + numbered(5000, "contract A%[2]d is B%[2]d {}\n"), map[string]int{rules.UnresolvedImport: 5000}, "",
		},
		"statements":             {inBody(strings.Repeat("x;", 10_000)), lacking(1), onlyOwner},
		"statements past limit":  {inBody(strings.Repeat("x;", syntax.MaxTreeTokens/2)), lacking(1), broken},
		"else if":                {inBody(numbered(1000, "if (a == %[2]d) x = 1; else ") + "{}"), lacking(1), onlyOwner},
		"else if past the limit": {inBody(strings.Repeat("if (a) x; else ", syntax.MaxTreeDepth) + "{}"), lacking(1), broken},
		"sum":                    {inBody("x = a" + strings.Repeat("+a", syntax.MaxTreeDepth-10) + ";"), lacking(1), onlyOwner},
		"sum past the limit":     {inBody("x = a" + strings.Repeat("+a", 200_000) + ";"), lacking(1), broken},
		"negations":              {inBody("x = " + strings.Repeat("!", 20_000) + "a;"), lacking(1), broken},
		"calls on calls":         {inBody("x" + strings.Repeat(".g()", 10_000) + ";"), lacking(1), broken},
		"closing brackets":       {inBody(strings.Repeat(")]", 100_000)), lacking(1), broken},
		"words":                  {inBody(strings.Repeat("a ", 200_000)), lacking(1), broken},
		"array type":             {inContract("function f(uint" + strings.Repeat("[]", 200_000) + " a) public {}"), lacking(1), broken},
	}
}

// analyse does what `check` does, and what `suggest` does before it drafts.
func (in oversized) analyse(t testing.TB, path string) {
	snapshot := workspace.New().Snapshot(map[string]string{path: "pragma solidity ^0.8.20;\n" + in.text})
	findings, err := snapshot.Check(path)
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for _, finding := range findings {
		counts[finding.Rule]++
	}
	if !maps.Equal(counts, in.findings) {
		t.Errorf("got %v, want %v", counts, in.findings)
	}
	file, _ := snapshot.File(path)
	var said []string
	for decl := range file.All() {
		if decl.Kind == syntax.Function {
			f := facts.Of(snapshot.Program, decl)
			said = append(f.Sentences(), f.Gaps...)
		}
	}
	if in.says == "" && len(said) > 0 || in.says != "" && !slices.Contains(said, in.says) {
		t.Errorf("the facts say %.80q, want %q", said, in.says)
	}
}

func TestOversizedInputGetsItsFindingsAndFacts(t *testing.T) {
	for name, in := range oversizedInputs() {
		t.Run(name, func(t *testing.T) { in.analyse(t, filepath.Join(t.TempDir(), "A.sol")) })
	}
}

func BenchmarkOversizedInput(b *testing.B) {
	path := filepath.Join(b.TempDir(), "A.sol")
	for name, in := range oversizedInputs() {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(in.text)))
			for b.Loop() {
				in.analyse(b, path)
			}
		})
	}
}
