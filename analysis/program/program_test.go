package program_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/internal/testkit"
)

// source is a set of files that import each other by name.
type source struct {
	files   map[string]string
	version string
}

func (s source) Read(path string) (*syntax.File, error) { return syntax.Parse(path, s.files[path]) }
func (s source) SolcVersion(string) string              { return s.version }
func (s source) IsOwn(string) bool                      { return true }
func (s source) Resolve(_, path string) (string, bool) {
	_, ok := s.files[path]
	return path, ok
}

func load(t *testing.T, text string) (*program.Program, *syntax.File) {
	t.Helper()
	file, err := syntax.Parse("C.sol", text)
	if err != nil {
		t.Fatal(err)
	}
	return program.Single(file), file
}

func last(decls []*syntax.Decl) *syntax.Decl { return decls[len(decls)-1] }

func TestLinearizeAgreesWithSolc(t *testing.T) {
	random, compared := rand.New(rand.NewPCG(1, 2)), 0
	for range 25 {
		text := ""
		for i := range 8 {
			separator := " is "
			text += fmt.Sprintf("\ncontract C%d", i)
			for base := range i {
				if random.IntN(3) == 0 {
					text, separator = text+fmt.Sprintf("%sC%d", separator, base), ", "
				}
			}
			text += " {}"
		}
		p, file := load(t, text)
		output := testkit.CompileAST(t, testkit.SolcLatest, testkit.Sources{"C.sol": text})
		if len(output.Errors) > 0 {
			continue // it has no C3 order
		}
		var ast struct {
			Nodes []struct {
				ID                      int
				LinearizedBaseContracts []int
			}
		}
		if err := json.Unmarshal(output.ASTs["C.sol"], &ast); err != nil {
			t.Fatal(err)
		}
		for i, node := range ast.Nodes {
			order, complete := p.Linearize(file.Decls[i])
			same := func(decl *syntax.Decl, id int) bool { return ast.Nodes[slices.Index(file.Decls, decl)].ID == id }
			if compared++; !complete || !slices.EqualFunc(order, node.LinearizedBaseContracts, same) {
				t.Errorf("C%d differs in:%s", i, text)
			}
		}
	}
	if compared < 100 {
		t.Errorf("only %d contracts compiled", compared)
	}
}

func TestImpossibleOrderKeepsEveryAncestor(t *testing.T) {
	p, file := load(t, "contract A {} contract B is A {} contract C is B, A, A {}")
	if order, _ := p.Linearize(last(file.Decls)); len(order) != 3 {
		t.Errorf("%d contracts, want 3", len(order))
	}
}

const root = "contract C0 {\n/// @notice Root.\nfunction f() public virtual {} }\n"

func chain(depth int) string {
	var text strings.Builder
	for i := 1; i <= depth; i++ {
		fmt.Fprintf(&text, "contract C%d is C%d { function f() public virtual override {} }\n", i, i-1)
	}
	return root + text.String()
}

func TestDeepChain(t *testing.T) {
	p, file := load(t, chain(program.MaxAncestors+1))
	if notice := p.Notice(file.Decls[program.MaxAncestors].Members[0]); notice.Text != "Root." || notice.From != file.Decls[0].Members[0] {
		t.Errorf("at the limit: %+v", notice)
	}
	if deepest := last(file.Decls); !p.Notice(deepest.Members[0]).Unknown || p.Gap(deepest).Kind != program.TooManyAncestors {
		t.Errorf("past the limit: %+v", p.Gap(deepest))
	}
}

// A search that forgot where it had been would take 2^100 steps.
func TestStackedDiamonds(t *testing.T) {
	text := root
	for i := 1; i <= 100; i++ {
		text += fmt.Sprintf("contract L%[1]d is C%[2]d {} contract R%[1]d is C%[2]d {} contract C%[1]d is L%[1]d, R%[1]d {}\n", i, i-1)
	}
	p, file := load(t, text+"contract Top is C100 { function f() public override {} }")
	top := last(file.Decls)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if order, complete := p.Linearize(top); len(order) != 302 || !complete || p.Notice(top.Members[0]).Text != "Root." {
				t.Errorf("%d contracts, complete: %v, notice: %+v", len(order), complete, p.Notice(top.Members[0]))
			}
		})
	}
	group.Wait()
}

func TestCyclicInheritanceIsTheSameFromEveryStart(t *testing.T) {
	const f = "{ function f() public override {} }\n"
	for start := range 4 {
		p, file := load(t, "contract A is B "+f+"contract B is C "+f+"contract C is A "+f+"contract D is A, D.X "+f)
		for i := range file.Decls {
			contract := file.Decls[(start+i)%4]
			if order, complete := p.Linearize(contract); len(order) != 1 || complete || !p.Notice(contract.Members[0]).Unknown {
				t.Errorf("from %d, %s has %d contracts, complete: %v", start, contract.Name, len(order), complete)
			}
		}
	}
}

func TestLookupThroughImportCycles(t *testing.T) {
	p := program.New(source{files: map[string]string{
		"a": `import "b"; import {Loop} from "b"; contract A is Pkg.B {}`,
		"b": `import "a"; import "c" as Pkg; import {Loop} from "a"; import {B as Renamed} from "c";`,
		"c": `import "a"; contract B { struct S { uint x; } uint private hidden; }`,
	}})
	file, err := p.File("a")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"Renamed": "B", "Pkg.B.S": "S", "Pkg.A.S": "S", "S": "S", "B": "", "Loop": "", "hidden": "", "A.": ""} {
		got := ""
		if decl := p.Lookup(file, file.Decls[0], name); decl != nil {
			got = decl.Name
		}
		if got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestMembersLeaveOutWhatIsOverridden(t *testing.T) {
	p, file := load(t, `contract A { function f(uint) public virtual {} function f(bool) public {} function f() private {} }
		contract B is A { function f(uint256) public override {} }`)
	if got, want := p.Members(file.Decls[1], "f"), []*syntax.Decl{file.Decls[1].Members[0], file.Decls[0].Members[1]}; !slices.Equal(got, want) {
		t.Errorf("%d members, want B.f(uint256) and A.f(bool)", len(got))
	}
}

func TestSignatureOfWhatCannotBeResolved(t *testing.T) {
	p, file := load(t, `uint constant A = B + B; uint constant B = A + A; struct S { S[] a; S[] b; }
		contract C { function f(Gone g, uint[A] a, uint[1 / 0] b, uint[9 ** 9 ** 9] c, uint[1e999999999] d) public {} function g(S s) public {} }`)
	members := last(file.Decls).Members
	if got, want := p.Signature(members[0]), "f(Gone,uint256[A],uint256[1 / 0],uint256[9 ** 9 ** 9],uint256[1e999999999])"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := len(p.Signature(members[1])); got > 1<<20 {
		t.Errorf("a recursive struct gives %d bytes", got)
	}
}

func TestOverrideWithTypesFromAMissingFile(t *testing.T) {
	p, file := load(t, `import {Order, Order as Bid} from "gone";
		interface I { /** @notice N. */ function f(Order calldata o) external; }
		contract Same is I { function f(Order calldata o) external override {} }
		contract Aliased is I { function f(Bid calldata o) external override {} }`)
	if same, aliased := p.Notice(file.Decls[1].Members[0]), p.Notice(file.Decls[2].Members[0]); same.Text != "N. " || !aliased.Unknown {
		t.Errorf("same name: %+v, alias: %+v", same, aliased)
	}
}

func TestVersion(t *testing.T) {
	for _, test := range []struct{ pragmas, configured, want string }{
		{"", "", "0.8.39"},
		{"^0.5.0", "", "0.5.17"},
		{">=0.4.22<0.6.3", "", "0.6.2"},
		{">= 0.4.22 < 0.8", "", "0.7.6"},
		{"0.6", "", "0.6.12"},
		{"~0.4.20 || =0.5.3", "", "0.5.3"},
		{"0.4.0 - 0.5.2", "", "0.5.2"},
		{">=0.5.0; pragma solidity <=0.6.8", "", "0.6.8"},
		{"^0.9.0", "", "0.8.39"},
		{"nonsense", "", "0.8.39"},
		{">=0.5.0", "v0.5.16+commit.9c3226ce", "0.5.16"},
		{"^0.6.0", "0.8.20", "0.6.12"},
		{"^0.8.0", "0.8.99", "0.8.99"},
		{"^0.7.0", "/usr/bin/solc", "0.7.6"},
	} {
		text := ""
		if test.pragmas != "" {
			text = "pragma solidity " + test.pragmas + ";"
		}
		p := program.New(source{map[string]string{"a": text}, test.configured})
		file, err := p.File("a")
		if err != nil {
			t.Fatal(err)
		}
		if got := p.Version(file).String(); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}
