package render_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"solnotice/analysis/program"
	"solnotice/analysis/render"
	"solnotice/analysis/render/abi"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/internal/testkit"
)

const everyType = `pragma solidity ^0.8.20;
type Price is uint128;
uint constant WIDTH = 2;
enum Side { Buy, Sell }
interface IToken {}
struct Leg { IToken token; Price price; Side[WIDTH + 1] sides; }
contract Market {
	struct Order { address payable maker; Leg[] legs; bytes memo; }
	mapping(IToken => mapping(Side => uint[])) public depth;
	mapping(Price price => Leg) public best;
	uint[3][] public grid;
	uint public constant FEE = 1;
	function fill(Order[] calldata orders, int n, bytes1[2] memory b) external {}
	function hook(function(uint) external returns (bool) callback) external {}
}
library Book {
	struct Level { mapping(uint => Level) next; uint[] ids; }
	enum Mood { Calm }
	function add(Level storage level, Leg memory leg, Side side, Mood mood, IToken token, Price price) public {}
	function clear(mapping(IToken => Level[2]) storage levels, uint[] storage ids, Market.Order[] calldata orders) external {}
}`

const oldCalls = `pragma solidity ^0.4.24;
library Math { function add(uint a, uint b) internal pure returns (uint) { return a + b; } }
contract Token { mapping(address => uint) public balances; function pay(address to, uint n) payable returns (bool); }
contract Base { using Math for uint; function f(byte b) {} function f(Token t, uint n) {} }
contract Old is Base {
	function g(Token t, uint n) { t.pay.value(1).gas(2)(t, n.add(1)); f(t, t.balances(this)); }
}`

// TestAgreesWithSolc compares every selector, and every callee that is claimed, with the compiler's.
func TestAgreesWithSolc(t *testing.T) {
	for _, c := range []struct {
		name, folder     string
		solc             testkit.Solc
		selectors, calls int // at least
	}{
		{"every type", testkit.WriteTree(t, testkit.Sources{"A.sol": everyType}), testkit.SolcLatest, 8, 0},
		{"0.4", testkit.WriteTree(t, testkit.Sources{"A.sol": oldCalls}), testkit.Solc04, 7, 4},
		{"OpenZeppelin", testkit.Package(t, "@openzeppelin/contracts"), testkit.SolcLatest, 1877, 3151},
		{"solady", filepath.Join(testkit.Package(t, "solady"), "src"), testkit.SolcLatest, 267, 2602},
	} {
		t.Run(c.name, func(t *testing.T) {
			sources := testkit.ReadTree(t, c.folder)
			output := testkit.CompileAST(t, c.solc, sources)
			if len(output.Errors) > 0 {
				t.Fatal(output.Errors)
			}
			p, files := workspace.New().Snapshot(nil).Program, map[string]*syntax.File{}
			for name := range sources {
				file, err := p.File(filepath.Join(c.folder, name))
				if err != nil {
					t.Fatal(err)
				}
				files[name] = file
			}
			selectors := compareSelectors(t, p, files, output)
			found, total := compareCalls(t, p, files, output)
			t.Logf("%d selectors; %d of %d calls", selectors, found, total)
			if selectors < c.selectors || found < c.calls {
				t.Errorf("%d selectors and %d calls, want at least %d and %d", selectors, found, c.selectors, c.calls)
			}
		})
	}
}

func compareSelectors(t *testing.T, p *program.Program, files map[string]*syntax.File, output *testkit.Output) (count int) {
	for name, contracts := range output.Contracts {
		for contractName, compiled := range contracts {
			contract := p.Lookup(files[name], nil, contractName)
			order, _ := p.Linearize(contract)
			got, want := map[string]bool{}, map[string]bool{}
			for _, owner := range order {
				for _, member := range owner.Members {
					if selector, ok := render.Selector(p, member); ok && member.Kind != syntax.Error {
						got[selector] = true
					}
				}
			}
			for signature, selector := range compiled.EVM.MethodIdentifiers {
				want["0x"+selector] = true
				count++
				calldata, _ := abi.ParseCalldata(selector)
				groups, _ := render.Read(p, []*syntax.Decl{contract}, render.Transaction{Calldata: calldata})
				if len(groups) != 1 || groups[0][0].Signature != signature {
					t.Errorf("%s.%s: read as %v", contractName, signature, groups)
				}
			}
			if !maps.Equal(got, want) {
				t.Errorf("%s: selectors %v, want %v", contractName, slices.Sorted(maps.Keys(got)), compiled.EVM.MethodIdentifiers)
			}
		}
	}
	return count
}

// location is where a node of solc's tree ends.
type location struct {
	file *syntax.File
	end  int
}

func compareCalls(t *testing.T, p *program.Program, files map[string]*syntax.File, output *testkit.Output) (found, total int) {
	declarations, references := map[float64]location{}, map[location]float64{}
	for name, ast := range output.ASTs {
		var root any
		if err := json.Unmarshal(ast, &root); err != nil {
			t.Fatal(err)
		}
		locate := func(node map[string]any) location {
			var start, length int
			if _, err := fmt.Sscanf(node["src"].(string), "%d:%d", &start, &length); err != nil {
				t.Fatal(err)
			}
			return location{files[name], start + length}
		}
		walk(root, func(node map[string]any) {
			switch kind, _ := node["nodeType"].(string); {
			case kind == "FunctionCall":
				walk(node["expression"], func(callee map[string]any) {
					kind, _ := callee["typeDescriptions"].(map[string]any)
					identifier, _ := kind["typeIdentifier"].(string)
					if id, ok := callee["referencedDeclaration"].(float64); ok && strings.HasPrefix(identifier, "t_function") {
						references[locate(callee)] = id
					}
				})
			case slices.Contains([]string{"FunctionDefinition", "EventDefinition", "ErrorDefinition"}, kind), node["visibility"] == "public":
				declarations[node["id"].(float64)] = locate(node)
			}
		})
	}
	for at, id := range references {
		want, declared := declarations[id]
		if declared {
			total++
		}
		call, ok := render.CallAt(p, at.file, at.end-1)
		if !ok {
			continue
		}
		found++
		if call.Callee.File != want.file || !call.Callee.Span.Contains(want.end-1) {
			t.Errorf("%s: the call at byte %d is taken for %s in %s", at.file.Path, at.end, p.Signature(call.Callee), call.Callee.File.Path)
		}
	}
	return found, total
}

func walk(tree any, visit func(map[string]any)) {
	switch tree := tree.(type) {
	case []any:
		for _, child := range tree {
			walk(child, visit)
		}
	case map[string]any:
		visit(tree)
		for _, child := range tree {
			walk(child, visit)
		}
	}
}
