package calls

import (
	"solnotice/analysis/natspec"
	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

// The releases that changed what a call means.
const (
	strictTypes    natspec.Version = 5_000 // also block scoping
	usingStaysHome natspec.Version = 7_000 // `using` is no longer inherited
)

// scope is what names mean at one place in a declaration.
type scope struct {
	program *program.Program
	decl    *syntax.Decl
	oldest  natspec.Version // that may compile the file
	locals  map[string]typ
}

// newScope collects the parameters, and the local variables in force at the end of a path.
func newScope(p *program.Program, decl *syntax.Decl, path []*syntax.Node) *scope {
	s := &scope{program: p, decl: decl, oldest: p.Versions(decl.File)[0], locals: map[string]typ{}}
	for _, params := range [][]syntax.Param{decl.Params, decl.Returns} {
		for _, param := range params {
			s.locals[param.Name] = s.declared(decl, param.Type)
		}
	}
	if p.Version(decl.File) < strictTypes {
		for node := range path[0].All() {
			if node.Kind == "variable" {
				s.declare(node)
			}
		}
	}
	for i, node := range path[:len(path)-1] {
		for _, child := range node.Children {
			if child == path[i+1] {
				break
			}
			// The values of a try are not known in its catch, nor a variable in its own initial value.
			if path[i+1].Kind != "catch" && node.Kind != "variable_statement" {
				s.declare(child)
			}
		}
	}
	return s
}

func (s *scope) declare(node *syntax.Node) {
	switch node.Kind {
	case "variable_statement", "variable_tuple", "returns", "parameters":
		for _, child := range node.Children {
			s.declare(child)
		}
	case "variable", "parameter":
		if name := node.Last(); name.Kind == "identifier" {
			var t typ
			if len(node.Children) > 1 && !hasError(node) {
				t = s.written(node.Children[0])
			}
			s.locals[name.Text] = t
		}
	case syntax.ErrorNode: // a half-typed statement may declare any of its words
		for _, token := range syntax.Tokens(node.Text) {
			s.locals[node.Text[token.Span.Start:token.Span.End]] = typ{}
		}
	}
}

// lookup finds a name that no local variable hides.
func (s *scope) lookup(name string) *syntax.Decl {
	return s.program.Lookup(s.decl.File, s.decl.Parent, name)
}

// named returns what `A`, or `Pkg.A.B`, names, or nil for any other expression.
func (s *scope) named(node *syntax.Node) *syntax.Decl {
	const longestPath = 8
	var name string
	for range longestPath {
		switch node.Kind {
		case "member":
			name, node = "."+node.Last().Text+name, node.Children[0]
			continue
		case "path", "named_type":
			for _, part := range node.Children {
				name += "." + part.Text
			}
			return s.lookup(name[min(1, len(name)):])
		case "identifier":
			if _, hidden := s.locals[node.Text]; !hidden {
				return s.lookup(node.Text + name)
			}
		}
		break
	}
	return nil
}

// isBuiltin reports whether a node is a global name such as msg, with nothing hiding it.
func (s *scope) isBuiltin(node *syntax.Node) bool {
	if node.Kind != "identifier" {
		return false
	}
	_, hidden := s.locals[node.Text]
	return !hidden && s.lookup(node.Text) == nil
}
