package syntax_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"solnotice/analysis/syntax"
)

func find(file *syntax.File, name string) *syntax.Decl {
	for decl := range file.All() {
		if decl.Name == name {
			return decl
		}
	}
	return nil
}

var ignoreSpans = cmp.Options{cmpopts.IgnoreTypes(syntax.Span{}), cmpopts.IgnoreFields(syntax.Type{}, "Text")}

func TestDirectives(t *testing.T) {
	file := parse(t, "\uFEFF"+`pragma solidity >=0.4.22/* or so */<0.9.0 || ^1.0;
		pragma experimental "v0.5.0";
		import "a b/\x41\u00e9.sol"; import 'it\'s.sol' as B; import * as C from "c"; import {D, E as from} from "d";`)
	if diff := cmp.Diff([]string{">=0.4.22 <0.9.0 || ^1.0"}, file.Versions); diff != "" {
		t.Error(diff)
	}
	want := []syntax.Import{
		{Path: "a b/Aé.sol"}, {Path: "it's.sol", Alias: "B"}, {Path: "c", Alias: "C"},
		{Path: "d", Symbols: []syntax.Symbol{{Name: "D", Alias: "D"}, {Name: "E", Alias: "from"}}},
	}
	if diff := cmp.Diff(want, file.Imports, ignoreSpans); diff != "" || len(file.Errors) > 0 {
		t.Error(diff, file.Errors)
	}
}

func TestFields(t *testing.T) {
	file := parse(t, `using {f, L.g} for T global;
		abstract contract A {
			mapping(address who => Pkg . Order[N + 1]) public transient book = x;
			function run(address /**/ payable[] calldata to) external view virtual override(B, Pkg.C) only(1, a + b);
		}`)
	address := &syntax.Type{Kind: syntax.Elementary, Name: "address"}
	orders := &syntax.Type{Kind: syntax.Array, Length: "N + 1", Elem: &syntax.Type{Kind: syntax.Named, Name: "Pkg.Order"}}
	payees := &syntax.Type{Kind: syntax.Array, Elem: &syntax.Type{Kind: syntax.Elementary, Name: "address payable"}}
	want := []*syntax.Decl{
		{Kind: syntax.Using, Attached: []string{"f", "L.g"}, Global: true, Type: &syntax.Type{Kind: syntax.Named, Name: "T"}},
		{Kind: syntax.Contract, Name: "A", Abstract: true, Members: []*syntax.Decl{
			{Kind: syntax.Variable, Name: "book", Visibility: "public", Mutability: "transient", Type: &syntax.Type{
				Kind: syntax.Mapping, Key: address, Elem: orders, Params: []syntax.Param{{Name: "who", Type: address}, {Type: orders}},
			}},
			{
				Kind: syntax.Function, Name: "run", Visibility: "external", Mutability: "view", Virtual: true, Override: true,
				Overrides: []string{"B", "Pkg.C"}, Params: []syntax.Param{{Name: "to", Type: payees, Location: "calldata"}},
				Modifiers: []syntax.Invocation{{Name: "only", Args: make([]syntax.Span, 2)}},
			},
		}},
	}
	if diff := cmp.Diff(want, file.Decls, ignoreSpans, cmpopts.IgnoreFields(syntax.Decl{}, "File", "Parent")); diff != "" {
		t.Error(diff)
	}
	if got := file.ExpressionTree(find(file, "run").Modifiers[0].Args[1]); got.Kind != "binary" || got.Text != "a + b" {
		t.Errorf("the second argument is %s %q", got.Kind, got.Text)
	}
}

func TestLeadingComments(t *testing.T) {
	file := parse(t, "contract A { uint a /* no */; /// one \xff\r\n\r\n// two\r\n/** three */ function /* no */ f() {} }")
	var got []string
	for _, comment := range find(file, "f").Leading {
		got = append(got, comment.Text)
	}
	if diff := cmp.Diff([]string{"/// one \xff", "// two", "/** three */"}, got); diff != "" {
		t.Error(diff)
	}
}

func parenthesise(node *syntax.Node) string {
	if len(node.Children) == 0 {
		return node.Text
	}
	parts := make([]string, len(node.Children))
	for i, child := range node.Children {
		parts[i] = parenthesise(child)
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestPrecedence(t *testing.T) {
	for source, want := range map[string]string{
		"a && b[c]":                  "(a && (b c))",
		"!a.b(c) || d && e":          "((! ((a b) (c))) || (d && e))",
		"a & b == c | d":             "((a & b) == (c | d))",
		"a < b != c":                 "((a < b) != c)",
		"a ^ b & c << 1":             "(a ^ (b & (c << 1)))",
		"a - b - c * d":              "((a - b) - (c * d))",
		"-a ** b ** c":               "((- a) ** (b ** c))",
		"a = b += c ? d : e ? f : g": "(a = (b += (c d (e f g))))",
		"delete a[b++]":              "(delete (a (b ++)))",
	} {
		file := parse(t, "uint constant X = "+source+";")
		if got := parenthesise(file.ExpressionTree(find(file, "X").Value)); got != want {
			t.Errorf("%s reads as %s, want %s", source, got, want)
		}
	}
}

func TestBodyTreeIsSharedBetweenGoroutines(t *testing.T) {
	swap := find(parse(t, fixture(t, "current.sol")), "Pool").Members[17]
	trees := make([]*syntax.Node, 4)
	var group sync.WaitGroup
	for i := range trees {
		group.Go(func() { trees[i] = swap.BodyTree() })
	}
	group.Wait()
	for _, tree := range trees {
		if tree != trees[0] || tree.Span != swap.Body {
			t.Errorf("got another tree, over %v", tree.Span)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, opener := range []string{"(", "[", "{"} {
		_, err := syntax.Parse("A.sol", "\nfunction f() {"+strings.Repeat(opener, syntax.MaxNesting))
		if !errors.Is(err, syntax.ErrTooDeep) || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%s: got %v", opener, err)
		}
	}
	if _, err := syntax.Parse("A.sol", strings.Repeat(" ", syntax.MaxSize+1)); !errors.Is(err, syntax.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	chain := parse(t, "function f() { return "+strings.Repeat("a+", 10*syntax.MaxNesting)+"a; }")
	if !chain.Decls[0].BodyTree().Broken {
		t.Error("a tree that was cut short does not say so")
	}
}
