package syntax_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/syntax"
	"solnotice/internal/testkit"
)

// outline is what both parsers can say about a declaration.
type outline struct {
	Kind             syntax.Kind
	Name             string
	Start            int
	Public, Virtual  bool
	Body             string
	Params, Returns  []string
	Bases, Modifiers []string
	Members          []outline
}

// typed leaves out the rest of a function type, whose source solc may extend to the next token.
func typed(name, typeText string) string {
	if strings.HasPrefix(typeText, "function") {
		typeText = "function"
	}
	return typeText + " " + name
}

func outlineOf(decl *syntax.Decl) outline {
	o := outline{Kind: decl.Kind, Name: decl.Name, Start: decl.Span.Start, Public: decl.IsPublic(), Virtual: decl.Virtual}
	params := func(params []syntax.Param) (list []string) {
		for _, p := range params {
			if p.Type == nil {
				list = append(list, p.Name)
			} else {
				list = append(list, typed(p.Name, p.Type.Text))
			}
		}
		return list
	}
	invocations := func(invocations []syntax.Invocation) (list []string) {
		for _, invocation := range invocations {
			list = append(list, decl.File.Slice(invocation.Span))
		}
		return list
	}
	o.Params, o.Returns = params(decl.Params), params(decl.Returns)
	o.Bases, o.Modifiers = invocations(decl.Bases), invocations(decl.Modifiers)
	if !decl.Kind.IsContract() {
		o.Body = decl.File.Slice(decl.Body)
	}
	if decl.Kind == syntax.Using {
		o.Name = ""
	}
	for _, member := range decl.Members {
		o.Members = append(o.Members, outlineOf(member))
	}
	return o
}

type solcNode struct {
	NodeType, Name, Src, Kind, ContractKind, Visibility string
	Virtual, IsConstructor                              bool
	Body, TypeName                                      *struct{ Src string }
	Parameters, ReturnParameters                        struct{ Parameters []solcNode }
	Nodes, Members, BaseContracts, Modifiers            []solcNode
}

func solcSpan(src string) (span syntax.Span) {
	_, _ = fmt.Sscanf(src, "%d:%d", &span.Start, &span.End)
	span.End += span.Start
	return span
}

var solcKinds = map[string]syntax.Kind{
	"contract": syntax.Contract, "interface": syntax.Interface, "library": syntax.Library,
	"FunctionDefinition": syntax.Function, "constructor": syntax.Constructor, "fallback": syntax.Fallback,
	"receive": syntax.Receive, "ModifierDefinition": syntax.Modifier, "VariableDeclaration": syntax.Variable,
	"EventDefinition": syntax.Event, "ErrorDefinition": syntax.Error, "StructDefinition": syntax.Struct,
	"EnumDefinition": syntax.Enum, "UserDefinedValueTypeDefinition": syntax.ValueType, "UsingForDirective": syntax.Using,
}

func solcOutlines(file *syntax.File, nodes []solcNode) (outlines []outline) {
	params := func(nodes []solcNode) (list []string) {
		for _, n := range nodes {
			if n.NodeType == "EnumValue" {
				list = append(list, n.Name)
			} else {
				list = append(list, typed(n.Name, file.Slice(solcSpan(n.TypeName.Src))))
			}
		}
		return list
	}
	texts := func(nodes []solcNode) (list []string) {
		for _, n := range nodes {
			list = append(list, file.Slice(solcSpan(n.Src)))
		}
		return list
	}
	for _, n := range nodes {
		kind := n.NodeType
		switch {
		case n.ContractKind != "":
			kind = n.ContractKind
		case n.IsConstructor || n.Kind == "constructor":
			kind, n.Name = "constructor", "constructor"
		case n.Kind == "receive":
			kind, n.Name = "receive", "receive"
		case kind == "FunctionDefinition" && n.Name == "":
			kind, n.Name = "fallback", "fallback"
		}
		if solcKinds[kind] == 0 {
			continue
		}
		o := outline{
			Kind: solcKinds[kind], Name: n.Name, Start: solcSpan(n.Src).Start, Virtual: n.Virtual,
			Public: kind != "StructDefinition" && (n.Visibility == "public" || n.Visibility == "external"),
			Params: params(append(n.Parameters.Parameters, n.Members...)), Returns: params(n.ReturnParameters.Parameters),
			Bases: texts(n.BaseContracts), Modifiers: texts(n.Modifiers), Members: solcOutlines(file, n.Nodes),
		}
		if n.Body != nil {
			o.Body = file.Slice(solcSpan(n.Body.Src))
		}
		outlines = append(outlines, o)
	}
	return outlines
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAgreesWithSolc(t *testing.T) {
	for name, solc := range map[string]testkit.Solc{
		"current.sol": testkit.SolcLatest, "v0.6.sol": testkit.Solc06, "v0.4.sol": testkit.Solc04,
	} {
		t.Run(name, func(t *testing.T) {
			text := fixture(t, name)
			sources := testkit.Sources{
				"lf.sol": text, "crlf.sol": strings.ReplaceAll(text, "\n", "\r\n"),
				"flat.sol": strings.ReplaceAll(text, "    ", ""),
			}
			output := testkit.CompileAST(t, solc, sources)
			if len(output.Errors) > 0 {
				t.Fatal(output.Errors)
			}
			for path, text := range sources {
				file := parse(t, text)
				if problem := firstError(file); problem != "" {
					t.Errorf("%s: %s", path, problem)
				}
				var unit solcNode
				if err := json.Unmarshal(output.ASTs[path], &unit); err != nil {
					t.Fatal(err)
				}
				var got []outline
				for _, decl := range file.Decls {
					got = append(got, outlineOf(decl))
				}
				if diff := cmp.Diff(solcOutlines(file, unit.Nodes), got); diff != "" {
					t.Errorf("%s (-solc +ours):\n%s", path, diff)
				}
			}
		})
	}
}
