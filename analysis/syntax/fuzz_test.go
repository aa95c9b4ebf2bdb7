package syntax_test

import (
	"slices"
	"strings"
	"testing"

	"solnotice/analysis/syntax"
)

func FuzzParse(f *testing.F) {
	// Short seeds run many times faster than whole files.
	for _, name := range []string{"current.sol", "v0.6.sol", "v0.4.sol"} {
		file := parse(f, fixture(f, name))
		for decl := range file.All() {
			if !decl.Kind.IsContract() {
				f.Add("contract C {\n    /// Doc.\n    " + file.Slice(decl.Span) + "\n}\n")
			}
		}
	}
	for _, seed := range append([]string{
		"", "}", "contract", "abstract x {", "import \"", "import {a as} from 'b\\", "/*", "/*/ / **/ /**/", "pragma", "\uFEFF\xff\x00",
		"struct S { mapping(=>) x; [] y }", "function f() { assembly { function", "using {} for", "enum E {,}",
	}, plainHeads...) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := syntax.Parse("Fuzz.sol", text)
		if err != nil {
			return
		}
		checkAgainstGrammar(t, file)
		checkTokens(t, file)
		whole := syntax.Span{End: len(text)}
		for _, span := range file.Errors {
			checkInside(t, "an error", span, whole)
		}
		for _, directive := range file.Imports {
			checkInside(t, "an import", directive.PathSpan, whole)
		}
		checkDecls(t, file.Decls, nil, whole)
	})
}

func checkInside(t *testing.T, what string, inner, outer syntax.Span) {
	t.Helper()
	if inner.Start < outer.Start || inner.End < inner.Start || outer.End < inner.End {
		t.Fatalf("%s is at %v, outside %v", what, inner, outer)
	}
}

// checkTokens wants the tokens to hold all but white space, and the file to have the same comments.
func checkTokens(t *testing.T, file *syntax.File) {
	var comments []syntax.Comment
	end := len(file.Text) - len(strings.TrimPrefix(file.Text, "\uFEFF"))
	for _, token := range syntax.Tokens(file.Text) {
		if token.Span.Empty() || strings.Trim(file.Text[end:token.Span.Start], " \t\r\n") != "" {
			t.Fatalf("text is lost before %v", token)
		}
		if end = token.Span.End; token.Kind == syntax.TokenComment {
			comments = append(comments, syntax.Comment{Span: token.Span, Text: file.Slice(token.Span)})
			inside, block := strings.CutPrefix(file.Text[token.Span.Start:], "/*")
			if _, after, _ := strings.Cut(inside, "*/"); block && end != len(file.Text)-len(after) {
				t.Fatalf("the comment at %v does not end at its first */", token.Span)
			}
		}
	}
	if strings.Trim(file.Text[end:], " \t\r\n") != "" || !slices.Equal(comments, file.Comments) {
		t.Fatalf("the tokens end at %d, and the comments are %v, want %v", end, file.Comments, comments)
	}
}

// checkDecls wants what an edit relies on: declarations in order and apart, with only their comments above them.
func checkDecls(t *testing.T, decls []*syntax.Decl, parent *syntax.Decl, room syntax.Span) {
	for _, decl := range decls {
		file := decl.File
		if checkInside(t, "a declaration", decl.Span, room); decl.Kind == 0 || decl.Parent != parent || decl.Span.Empty() {
			t.Fatalf("got %+v", decl)
		}
		if decl.Broken && len(file.Errors) == 0 {
			t.Fatalf("%s is broken, and the file has no error", decl.Name)
		}
		next := decl.Span.Start
		for _, comment := range slices.Backward(decl.Leading) {
			if checkInside(t, "a comment", comment.Span, room); strings.Trim(file.Text[comment.Span.End:next], " \t\r\n") != "" {
				t.Fatalf("code lies between %s and its comment", decl.Name)
			}
			next = comment.Span.Start
		}
		room.Start = decl.Span.End
		if decl.Name != "" {
			checkInside(t, "a name", decl.NameSpan, decl.Span)
		}
		for _, param := range slices.Concat(decl.Params, decl.Returns) {
			if param.Type == nil && decl.Kind != syntax.Enum || file.Slice(param.NameSpan) != param.Name {
				t.Fatalf("%s has the parameter %+v", decl.Name, param)
			}
		}
		expressions := []syntax.Span{decl.Value}
		for _, invocation := range slices.Concat(decl.Bases, decl.Modifiers) {
			expressions = append(expressions, invocation.Args...)
		}
		for _, span := range slices.DeleteFunc(expressions, syntax.Span.Empty) {
			checkTree(t, file, file.ExpressionTree(span), span)
		}
		if !decl.Body.Empty() {
			checkInside(t, "a body", decl.Body, decl.Span)
		}
		if body := decl.BodyTree(); body != nil {
			checkTree(t, file, body, decl.Body)
			for node := range body.All() {
				if node.Kind == syntax.ErrorNode && !body.Broken {
					t.Fatalf("the body of %s hides an error", decl.Name)
				}
			}
		}
		checkDecls(t, decl.Members, decl, decl.Body)
	}
}

func checkTree(t *testing.T, file *syntax.File, node *syntax.Node, room syntax.Span) {
	if checkInside(t, node.Kind, node.Span, room); node.Text != file.Slice(node.Span) {
		t.Fatalf("%s has the text of another span", node.Kind)
	}
	room = node.Span
	for _, child := range node.Children {
		checkTree(t, file, child, room)
		room.Start = child.Span.End
	}
}
