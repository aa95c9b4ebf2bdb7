package syntax

import (
	"strconv"
	"strings"
)

// This file turns the tree of a declaration's head into its fields. The tree may come from error recovery, so no child
// is taken for granted.

var kindsByRule = map[string]Kind{
	"function": Function, "unnamed_function": Fallback, "modifier": Modifier, "state_variable": Variable,
	"event": Event, "error": Error, "struct": Struct, "enum": Enum, "value_type": ValueType, "using": Using,
}

func (d *Decl) readHead(head *Node) {
	d.Kind = kindsByRule[head.Kind]
	for _, child := range head.Children {
		d.readPart(head, child)
	}
	switch head.Kind {
	case "contract":
		for token := range scan(d.File.Text, head.Span) {
			d.Abstract = d.Abstract || d.File.Slice(token.Span) == "abstract"
			if d.Kind = kindsByKeyword[d.File.Slice(token.Span)]; d.Kind != 0 {
				break
			}
		}
	case "special_function":
		d.Kind = kindsByKeyword[d.Name]
	case "unnamed_function":
		d.Name, d.NameSpan = "fallback", Span{head.Span.Start, head.Span.Start + len("function")}
	case "function":
		d.recogniseOldConstructor()
	}
}

// recogniseOldConstructor applies the rule of 0.4. Since then only a contract is barred from reusing its name.
func (d *Decl) recogniseOldConstructor() {
	if d.Kind == Function && d.Parent != nil && d.Parent.Kind == Contract && d.Name == d.Parent.Name {
		d.Kind, d.Name = Constructor, "constructor"
	}
}

func (d *Decl) readPart(head, part *Node) {
	switch part.Kind {
	case "identifier":
		d.Name, d.NameSpan = part.Text, part.Span
	case "path":
		d.Name, d.NameSpan = pathName(part), part.Span
	case "parameters":
		d.Params = readParams(part)
	case "parameter":
		d.Params = append(d.Params, readParam(part))
	case "enum_value":
		d.Params = append(d.Params, Param{Name: part.Text, NameSpan: part.Span})
	case "returns":
		d.Returns = readParams(part.Child("parameters"))
	case "visibility":
		d.Visibility = part.Text
	case "mutability":
		d.Mutability = part.Text
	case "virtual":
		d.Virtual = true
	case "override":
		d.Override = true
		for _, base := range part.Children {
			d.Overrides = append(d.Overrides, pathName(base))
		}
	case "invocation":
		if head.Kind == "contract" {
			d.Bases = append(d.Bases, readInvocation(part))
		} else {
			d.Modifiers = append(d.Modifiers, readInvocation(part))
		}
	case "value":
		d.Value = part.Span
	case "using_function":
		d.Attached = append(d.Attached, pathName(part.Child("path")))
	case "global":
		d.Global = true
	default:
		if t := readType(part); t != nil {
			d.Type = t
		}
	}
}

// pathName spells a dotted name without any space or comment inside it.
func pathName(path *Node) string {
	if path == nil {
		return ""
	}
	if len(path.Children) < 2 {
		return path.Text
	}
	names := make([]string, len(path.Children))
	for i, name := range path.Children {
		names[i] = name.Text
	}
	return strings.Join(names, ".")
}

func readInvocation(node *Node) Invocation {
	invocation := Invocation{Name: pathName(node.Child("path")), Span: node.Span}
	if arguments := node.Child("arguments"); arguments != nil {
		for _, argument := range arguments.Children {
			invocation.Args = append(invocation.Args, argument.Span)
		}
	}
	return invocation
}

func readParams(list *Node) []Param {
	if list == nil {
		return nil
	}
	var params []Param
	for _, child := range list.Children {
		if child.Kind == "parameter" {
			params = append(params, readParam(child))
		}
	}
	return params
}

func readParam(node *Node) Param {
	var param Param
	for _, child := range node.Children {
		switch {
		case child.Kind == "identifier":
			param.Name, param.NameSpan = child.Text, child.Span
		case child.Kind == "location":
			param.Location = child.Text
		case param.Type == nil:
			param.Type = readType(child)
		}
	}
	if param.Type == nil {
		param.Type = unknownType(node)
	}
	return param
}

// unknownType stands in for a type that a syntax error has hidden, so that no reader meets nil.
func unknownType(node *Node) *Type { return &Type{Kind: Named, Text: node.Text} }

// readType returns nil for a node that is no type.
func readType(node *Node) *Type {
	t := Type{Text: node.Text}
	switch node.Kind {
	case "elementary_type":
		t.Kind, t.Name = Elementary, node.Text
		if strings.HasSuffix(node.Text, "payable") {
			t.Name = "address payable"
		}
	case "named_type":
		t.Kind, t.Name = Named, pathName(node)
	case "array_type":
		if t.Kind, t.Elem = Array, readType(node.Children[0]); t.Elem == nil {
			return unknownType(node)
		}
		if len(node.Children) > 1 {
			t.Length = node.Last().Text
		}
	case "mapping":
		if t.Kind, t.Params = Mapping, readParams(node); len(t.Params) != 2 {
			return unknownType(node)
		}
		t.Key, t.Elem = t.Params[0].Type, t.Params[1].Type
	case "function_type":
		t.Kind, t.Params = FunctionType, readParams(node.Child("parameters"))
		if returns := node.Child("returns"); returns != nil {
			t.Returns = readParams(returns.Child("parameters"))
		}
	default:
		return nil
	}
	return new(t)
}

func (f *File) addImport(node *Node) {
	path := node.Child("string")
	if path == nil || len(path.Text) < len(`""`) {
		return
	}
	directive := Import{Path: unquote(path.Text), PathSpan: path.Span}
	for _, child := range node.Children {
		switch {
		case child.Kind == "identifier":
			directive.Alias = child.Text
		case child.Kind == "import_symbol" && len(child.Children) > 0:
			directive.Symbols = append(directive.Symbols, Symbol{child.Children[0].Text, child.Last().Text})
		}
	}
	f.Imports = append(f.Imports, directive)
}

// unquote returns the value of a closed string literal. It keeps an escape that it does not know.
func unquote(literal string) string {
	rest := literal[strings.IndexAny(literal, `"'`)+1 : len(literal)-1]
	var value []byte
	for {
		plain, escaped, found := strings.Cut(rest, `\`)
		if value = append(value, plain...); !found || escaped == "" {
			return string(value)
		}
		r, multibyte, tail, err := strconv.UnquoteChar(rest[len(plain):], escaped[0])
		switch {
		case err != nil:
			value, tail = append(value, '\\'), escaped
		case multibyte:
			value = append(value, string(r)...)
		default:
			value = append(value, byte(r))
		}
		rest = tail
	}
}
