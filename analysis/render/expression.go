package render

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"solnotice/analysis/program"
	"solnotice/analysis/render/abi"
	"solnotice/analysis/syntax"
)

// Bounds on one expression. Its length bounds its nesting too.
const (
	maxExpression = 256 // bytes
	maxConstants  = 32  // that it reads, directly or through other constants
)

var (
	errProse       = errors.New("it is no expression of the call")
	errUnsupported = errors.New("it cannot be evaluated")
)

// value is a number, a bool, an author's words, or an abi.Value of another kind.
type value any

// words is a string written in the notice. Unlike a string in the calldata, it is shown without quotes.
type words string

func valueOf(v abi.Value) value {
	switch v.Type.Kind {
	case abi.Uint, abi.Int:
		return number{Rat: v.Number()}
	case abi.Bool:
		return v.Int.Sign() != 0
	}
	return v
}

func show(v value) (string, error) {
	if n, ok := v.(number); ok {
		text, exact := abi.Decimal(n.Rat)
		if !exact {
			return "", fmt.Errorf("%s has no exact decimal form", n.RatString())
		}
		return text, nil
	}
	return fmt.Sprint(v), nil
}

// evaluator gives names their values. The zero evaluator knows no name.
type evaluator struct {
	program *program.Program
	scope   *syntax.Decl // where the expression was written
	args    Arguments
	places  map[string]int // of the parameters, by name

	readNames bool // in the current expression
	constants int  // read in the current expression
	renamed   bool
}

// newEvaluator evaluates text written on author for a call to decl, which is or overrides it. Parameters go by
// position, so a name means what its author meant.
func newEvaluator(p *program.Program, decl, author *syntax.Decl, args Arguments) *evaluator {
	if len(args.given) != len(program.Params(decl)) {
		args.given = emptyArguments(decl).given
	}
	e := &evaluator{program: p, scope: author, args: args, places: map[string]int{}}
	for _, owner := range []*syntax.Decl{decl, author} {
		for i, param := range program.Params(owner) {
			e.places[param.Name] = i
		}
	}
	return e
}

// show returns the text that takes the place of an expression.
func (e *evaluator) show(expression string) (string, error) {
	if len(expression) > maxExpression {
		return "", fmt.Errorf("it is longer than %d bytes", maxExpression)
	}
	node := parse(strings.TrimSpace(expression))
	if node == nil {
		return "", errProse
	}
	if g, ok := e.givenFor(node); ok && g.source != nil {
		return g.String(), nil
	}
	e.readNames, e.constants = false, 0
	v, err := e.evaluate(node)
	if !e.readNames {
		return "", errProse // `7 days` and `2024-01-31` say more as they stand
	}
	if err != nil {
		if text, ok := e.substitute(node); ok {
			return text, nil
		}
		return "", err
	}
	return show(v)
}

// parse returns nil unless the whole text is one expression.
func parse(text string) *syntax.Node {
	whole := syntax.Span{End: len(text)}
	isComment := func(token syntax.Token) bool { return token.Kind == syntax.TokenComment }
	if text == "" || slices.ContainsFunc(syntax.Tokens(text), isComment) {
		return nil
	}
	if node := (&syntax.File{Text: text}).ExpressionTree(whole); node.Kind != syntax.ErrorNode && node.Span == whole {
		return node
	}
	return nil
}

// givenFor returns what a parameter, msg.sender or msg.value is given.
func (e *evaluator) givenFor(node *syntax.Node) (given, bool) {
	if place, ok := e.places[node.Text]; ok && node.Kind == "identifier" {
		g := e.args.given[place]
		e.renamed = e.renamed || g.param.Name != node.Text
		return g, true
	}
	if _, hidden := e.places["msg"]; !hidden && node.Kind == "member" && node.Children[0].Text == "msg" {
		switch node.Last().Text {
		case "sender":
			return e.args.sender, true
		case "value":
			return e.args.ether, true
		}
	}
	return given{}, false
}

func (e *evaluator) evaluate(node *syntax.Node) (value, error) {
	if g, ok := e.givenFor(node); ok {
		if e.readNames = true; g.value == nil {
			return nil, fmt.Errorf("%s is not given", node.Text)
		}
		return g.value, nil
	}
	switch node.Kind {
	case "number":
		return parseNumber(node.Text)
	case "boolean":
		return node.Text == "true", nil
	case "strings":
		if len(node.Children) == 1 && strings.ContainsAny(node.Text[:1], `"'`) && !strings.Contains(node.Text, `\`) {
			return words(node.Text[1 : len(node.Text)-1]), nil
		}
	case "identifier":
		return e.constant(node.Text)
	case "member":
		return e.member(node)
	case "index":
		return e.index(node)
	case "call":
		return e.conversion(node)
	case "tuple":
		if len(node.Children) == 1 {
			return e.evaluate(node.Children[0])
		}
	case "prefix":
		return e.prefix(node.Children[0].Text, node.Last())
	case "binary":
		return e.binary(node.Children[0], node.Children[1].Text, node.Last())
	case "conditional":
		holds, err := evaluateAs[bool](e, node.Children[0], "true or false")
		if err != nil {
			return nil, err
		}
		if holds {
			return e.evaluate(node.Children[1])
		}
		return e.evaluate(node.Last())
	}
	return nil, errUnsupported
}

func evaluateAs[T any](e *evaluator, node *syntax.Node, what string) (T, error) {
	v, err := e.evaluate(node)
	typed, ok := v.(T)
	if err == nil && !ok {
		err = fmt.Errorf("%s is not %s", node.Text, what)
	}
	return typed, err
}

// lookup finds a declaration by a name whose first part no parameter or return variable hides.
func (e *evaluator) lookup(name string) *syntax.Decl {
	first, _, _ := strings.Cut(name, ".")
	if _, hidden := e.places[first]; hidden || e.scope == nil ||
		slices.ContainsFunc(e.scope.Returns, func(result syntax.Param) bool { return result.Name == first }) {
		return nil
	}
	return e.program.Lookup(e.scope.File, e.scope.Parent, name)
}

// constant evaluates an integer constant. Other variables live on the chain.
func (e *evaluator) constant(name string) (value, error) {
	e.readNames = true
	decl := e.lookup(name)
	if decl == nil || decl.Kind != syntax.Variable {
		return nil, fmt.Errorf("%s is not a parameter", name)
	}
	if decl.Mutability != "constant" {
		return nil, fmt.Errorf("%s is stored in the contract, not in the transaction", name)
	}
	t, err := abi.TypeOf(e.program, decl, syntax.Param{Type: decl.Type})
	if e.constants++; err == nil && e.constants <= maxConstants && decl.Value.End-decl.Value.Start <= maxExpression {
		inner := &evaluator{program: e.program, scope: decl, constants: e.constants}
		v, _ := inner.evaluate(decl.File.ExpressionTree(decl.Value))
		e.constants = inner.constants
		if n, ok := v.(number); ok && n.fits(t) {
			return number{Rat: n.Rat}, nil
		}
	}
	return nil, fmt.Errorf("the constant %s cannot be evaluated", name)
}

func (e *evaluator) member(node *syntax.Node) (value, error) {
	owner, name := node.Children[0], node.Last().Text
	if limit, ok := limitOf(owner, name); ok {
		return limit, nil
	}
	if decl := e.lookup(owner.Text); decl != nil && decl.Kind == syntax.Enum {
		if i := slices.IndexFunc(decl.Params, func(member syntax.Param) bool { return member.Name == name }); i >= 0 {
			return abi.Value{Type: &abi.Type{Kind: abi.Enum, Enum: decl}, Int: big.NewInt(int64(i))}, nil
		}
	}
	if e.lookup(node.Text) != nil {
		return e.constant(node.Text)
	}
	v, err := e.evaluate(owner)
	if err != nil {
		return nil, err
	}
	if data, ok := v.(abi.Value); ok {
		if i := slices.IndexFunc(data.Type.Fields, func(field abi.Field) bool { return field.Name == name }); i >= 0 {
			return valueOf(data.Items[i]), nil
		}
		if length, ok := lengthOf(data); ok && name == "length" {
			return number{Rat: big.NewRat(int64(length), 1)}, nil
		}
	}
	return nil, fmt.Errorf("the transaction does not hold the %s of %s", name, owner.Text)
}

func lengthOf(v abi.Value) (int, bool) {
	if v.Type.Kind == abi.Array {
		return len(v.Items), true
	}
	return len(v.Bytes), v.Type.Kind == abi.Bytes || v.Type.Kind == abi.FixedBytes
}

func (e *evaluator) index(node *syntax.Node) (value, error) {
	const what = "an array or bytes"
	if len(node.Children) != 2 {
		return nil, errUnsupported
	}
	data, err := evaluateAs[abi.Value](e, node.Children[0], what)
	if err != nil {
		return nil, err
	}
	length, ok := lengthOf(data)
	if !ok {
		return nil, fmt.Errorf("%s is not %s", node.Children[0].Text, what)
	}
	n, err := evaluateAs[number](e, node.Last(), "a number")
	if err != nil {
		return nil, err
	}
	i, err := strconv.Atoi(n.RatString())
	if err != nil || i < 0 || i >= length {
		return nil, fmt.Errorf("%s has no item %s: its length is %d", node.Children[0].Text, n.RatString(), length)
	}
	if data.Type.Kind == abi.Array {
		return valueOf(data.Items[i]), nil
	}
	return abi.Value{Type: abi.Elementary("bytes1"), Bytes: data.Bytes[i : i+1]}, nil
}

// conversion evaluates the conversions that change no value, such as address(token) and uint256(small), and address(0).
func (e *evaluator) conversion(node *syntax.Node) (value, error) {
	callee, args := node.Children[0], node.Last().Children
	if callee.Kind == "member" { // a method of a parameter is meant to be evaluated, unlike `transfer()` in prose
		if _, err := e.evaluate(callee.Children[0]); err != nil {
			return nil, err
		}
	}
	to := abi.Elementary(callee.Text)
	if to == nil || len(args) != 1 {
		return nil, errors.New("it calls a function")
	}
	v, err := e.evaluate(args[0])
	switch v := v.(type) {
	case number:
		if v.fits(to) {
			return number{Rat: v.Rat}, nil
		}
		if to.Kind == abi.Address && v.Sign() == 0 {
			return abi.Value{Type: to, Bytes: make([]byte, abi.AddressSize)}, nil
		}
	case abi.Value:
		if v.Type.Kind == abi.Address && to.Kind == abi.Address {
			return v, nil
		}
		if v.Type.Kind == abi.Enum && to.Kind == abi.Uint && to.Decimals == 0 {
			return number{Rat: new(big.Rat).SetInt(v.Int)}, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("converting to %s may change the value", callee.Text)
}
