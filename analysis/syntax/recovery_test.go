package syntax_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/syntax"
)

// describeOthers lists the declarations that start outside a span, with all that a neighbour could take from them.
func describeOthers(file *syntax.File, except syntax.Span) (list []string) {
	for decl := range file.All() {
		if except.Start <= decl.Span.Start && decl.Span.Start < except.End {
			continue
		}
		parent, doc, text := "", "", ""
		if decl.Parent != nil {
			parent = decl.Parent.Name
		}
		if n := len(decl.Leading); n > 0 && !except.Contains(decl.Leading[n-1].Span.End) {
			doc = decl.Leading[n-1].Text
		}
		if !decl.Kind.IsContract() {
			text = file.Slice(decl.Span)
		}
		list = append(list, fmt.Sprintf("%s.%s broken=%v %q %q", parent, decl.Name, decl.Broken, doc, text))
	}
	return list
}

// checkReplaced puts a half-typed text in the place of a declaration, and wants every other one unchanged.
func checkReplaced(t *testing.T, decl *syntax.Decl, typed string) {
	t.Helper()
	text := decl.File.Text
	file := parse(t, text[:decl.Span.Start]+typed+text[decl.Span.End:])
	got := describeOthers(file, syntax.Span{Start: decl.Span.Start, End: decl.Span.Start + len(typed)})
	if diff := cmp.Diff(describeOthers(decl.File, decl.Span), got); diff != "" {
		t.Fatalf("after typing %q:\n%s", typed, diff)
	}
}

const typedFunction = `function typing(uint a, Pkg.Order[] memory b) public only(a, "x") returns (bool ok) {
        if (eq(a, "text")) {
            send{value: 1}({to: b});
        }
        assembly {
            function f(x) -> y { y := x }
        }
    }`

func TestEveryPrefixOfAFunctionSparesItsNeighbours(t *testing.T) {
	for _, next := range []string{
		"function next() external {}", "IERC20 public next;", "Token next;", "mapping(a => b) next;",
		"receive() external payable {}", "constructor() {}", "error Next();", "function() external {}", "",
	} {
		file := parse(t, "contract A {\n    /// One.\n    uint first;\n\n    /// Two.\n    "+typedFunction+
			"\n\n    /// Three.\n    "+next+"\n}\n/// Four.\nfunction free() {}\n/// Five.\ncontract B {\n    uint last;\n}\n")
		for n := len("function"); n < len(typedFunction); n++ {
			checkReplaced(t, find(file, "typing"), typedFunction[:n])
		}
		for i, c := range typedFunction {
			if strings.ContainsRune(`(){};"`, c) {
				checkReplaced(t, find(file, "typing"), typedFunction[:i]+typedFunction[i+1:])
			}
		}
	}
}

func TestTruncatedFunctionsOfRealFilesSpareTheirNeighbours(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, folder := range []string{"@openzeppelin/contracts", "solady/src/auth", "solady/src/tokens"} {
		sources := packageSources(t, folder)
		for _, path := range slices.Sorted(maps.Keys(sources)) {
			file := parse(t, sources[path])
			functions := slices.DeleteFunc(slices.Collect(file.All()), func(d *syntax.Decl) bool { return d.Kind != syntax.Function })
			if len(functions) == 0 || len(file.Text) > 50_000 {
				continue
			}
			decl := functions[random.IntN(len(functions))]
			whole := file.Slice(decl.Span)
			tokens := syntax.Tokens(whole)
			checkReplaced(t, decl, whole[:tokens[random.IntN(len(tokens))].Span.End])
		}
	}
}

func TestHalfTypedFunctionKeepsWhatIsThere(t *testing.T) {
	for _, typed := range []string{
		"function f(uint a) external", "function f(uint a, ) external {}", "function f(uint a) external returns (",
		"function f(uint a) external {", "function f(uint a external {}",
	} {
		file := parse(t, "contract A {\n    "+typed+"\n}\n")
		f := find(file, "f")
		if f == nil || !f.Broken || !f.IsPublic() || len(file.Errors) == 0 {
			t.Errorf("%s: got %+v, errors %v", typed, f, file.Errors)
		}
	}
}
