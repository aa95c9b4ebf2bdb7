package syntax

import (
	"context"
	"iter"
	"sync"
	"time"

	sitter "github.com/smacker/go-tree-sitter"

	"solnotice/analysis/syntax/grammar"
)

// Node is a node of a syntax tree. Keywords, brackets and comments have no node.
type Node struct {
	Kind     string // the name of a rule in grammar/grammar.js, or ErrorNode
	Span     Span
	Text     string // the source of Span
	Children []*Node
	Broken   bool // there is a syntax error in this tree; set on the root only
}

// ErrorNode is the kind of a node that holds text that could not be parsed.
const ErrorNode = "ERROR"

// Child returns the first child of a kind, or nil.
func (n *Node) Child(kind string) *Node {
	for _, child := range n.Children {
		if child.Kind == kind {
			return child
		}
	}
	return nil
}

// Last returns the last child, which must exist.
func (n *Node) Last() *Node { return n.Children[len(n.Children)-1] }

// All yields the node and its descendants in source order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.visit(yield) }
}

func (n *Node) visit(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.visit(yield) {
			return false
		}
	}
	return true
}

// BodyTree parses the body, once, and returns its block. It returns nil when there is none, and for a contract.
func (d *Decl) BodyTree() *Node {
	if d.Body.Empty() || d.Kind.IsContract() {
		return nil
	}
	return d.File.cachedTree(d.Body, func(p *treeParser) *Node {
		p.addSpan(d.Body)
		root := p.parse()
		if len(root.Children) != 1 || root.Children[0].Kind != "block" {
			return d.File.errorNode(d.Body)
		}
		root.Children[0].Broken = root.Broken
		return root.Children[0]
	})
}

// ExpressionTree parses an expression, such as a Value or one of an Invocation's Args, once.
func (f *File) ExpressionTree(span Span) *Node {
	return f.cachedTree(span, func(p *treeParser) *Node {
		p.invent("{ return")
		p.addSpan(span)
		p.invent("; }")
		root := p.parse()
		for node := range root.All() {
			if !root.Broken && node.Kind == "return" && len(node.Children) == 1 {
				return node.Children[0]
			}
		}
		return f.errorNode(span)
	})
}

func (f *File) errorNode(span Span) *Node {
	return &Node{Kind: ErrorNode, Span: span, Text: f.Slice(span), Broken: true}
}

func (f *File) cachedTree(span Span, build func(*treeParser) *Node) *Node {
	tree, ok := f.trees.Load(span)
	if !ok {
		p := &treeParser{text: f.Text}
		defer p.close()
		tree, _ = f.trees.LoadOrStore(span, build(p))
	}
	return tree.(*Node)
}

// The limits of one head, body or expression. Past them it counts as a syntax error.
const (
	MaxTreeTokens = 100_000
	MaxTreeDepth  = 4 * MaxNesting // protects recursive readers from a+a+…, which nests without any bracket
)

// Recovering from errors can take the square of their number, so a long input gets a deadline, far beyond what valid
// code needs. Everyday input gets none, so that a busy machine cannot change how it is read.
const (
	untimedTokens    = 5000
	patiencePerTree  = 2 * time.Second
	patiencePerToken = 20 * time.Microsecond
)

var (
	language  = grammar.Language()
	nodeKinds = sync.OnceValue(func() []string {
		kinds := make([]string, language.SymbolCount())
		for symbol := range kinds {
			kinds[symbol] = language.SymbolName(sitter.Symbol(symbol))
		}
		return kinds
	})
)

// treeParser shows tree-sitter chosen tokens of a text, and copies the result into Nodes that point back at that text.
// No tree-sitter object leaves it, since those are not safe to share.
type treeParser struct {
	text    string
	parser  *sitter.Parser // made on first need
	input   []byte
	origins []int32 // for each byte of input, its offset in text
	tokens  int
	tooDeep bool
}

func (p *treeParser) close() {
	if p.parser != nil {
		p.parser.Close()
	}
}

func (p *treeParser) addSpan(span Span) {
	for token := range scan(p.text, span) {
		if token.Kind != TokenComment {
			p.add(token)
		}
	}
}

func (p *treeParser) add(token Token) {
	if p.tokens++; p.tokens > MaxTreeTokens {
		return
	}
	spelling := p.text[token.Span.Start:token.Span.End]
	if token.Kind == TokenString {
		// The contents do not matter to the grammar, and need not be UTF-8.
		if isClosedString(spelling) {
			spelling = `""`
		} else {
			spelling = "#"
		}
	}
	for i := range len(spelling) {
		p.origins = append(p.origins, int32(token.Span.Start+i))
	}
	p.input = append(append(p.input, spelling...), ' ')
	p.origins = append(p.origins, int32(token.Span.End))
}

// invent adds tokens that the text lacks. They take no room, right after the token before them.
func (p *treeParser) invent(tokens string) {
	var origin int32
	if n := len(p.origins); n > 0 {
		origin = p.origins[n-1]
	}
	p.input = append(append(p.input, tokens...), ' ')
	for len(p.origins) < len(p.input) {
		p.origins = append(p.origins, origin)
	}
}

// parse consumes what was added.
func (p *treeParser) parse() *Node {
	defer func() { p.input, p.origins, p.tokens, p.tooDeep = p.input[:0], p.origins[:0], 0, false }()
	if p.tokens > MaxTreeTokens {
		return &Node{Kind: ErrorNode, Broken: true}
	}
	if p.parser == nil {
		p.parser = sitter.NewParser()
		p.parser.SetLanguage(language)
	}
	var patience time.Duration
	if p.tokens > untimedTokens {
		patience = patiencePerTree + time.Duration(p.tokens)*patiencePerToken
	}
	p.parser.SetOperationLimit(int(patience.Microseconds()))
	tree, err := p.parser.ParseCtx(context.Background(), nil, p.input)
	if err != nil {
		p.parser.Reset()
		return &Node{Kind: ErrorNode, Broken: true}
	}
	defer tree.Close()
	root := tree.RootNode()
	copied := new(Node)
	p.copyNode(copied, root, 0)
	copied.Broken = root.HasError() || p.tooDeep
	return copied
}

func (p *treeParser) copyNode(to *Node, from *sitter.Node, depth int) {
	start, end := p.origin(from.StartByte()), p.origin(from.EndByte())
	*to = Node{Kind: ErrorNode, Span: Span{start, end}, Text: p.text[start:end]}
	if depth > MaxTreeDepth {
		p.tooDeep = true
		return
	}
	if kinds, symbol := nodeKinds(), int(from.Symbol()); symbol < len(kinds) {
		to.Kind = kinds[symbol]
	}
	if to.Kind == "identifier" || to.Kind == "elementary_type" || to.Kind == "operator" {
		return // spares the commonest leaves a call into C
	}
	children := make([]Node, from.NamedChildCount())
	to.Children = make([]*Node, len(children))
	for i, child := range namedChildren(from, len(children)) {
		to.Children[i] = &children[i]
		p.copyNode(&children[i], child, depth+1)
	}
}

// namedChildren uses a cursor on a long list, since NamedChild counts from the start each time.
func namedChildren(node *sitter.Node, count int) iter.Seq2[int, *sitter.Node] {
	const short = 32
	return func(yield func(int, *sitter.Node) bool) {
		if count <= short {
			for i := 0; i < count && yield(i, node.NamedChild(i)); i++ {
			}
			return
		}
		cursor := sitter.NewTreeCursor(node)
		defer cursor.Close()
		for i, more := 0, cursor.GoToFirstChild(); more; more = cursor.GoToNextSibling() {
			if child := cursor.CurrentNode(); child.IsNamed() {
				if !yield(i, child) {
					return
				}
				i++
			}
		}
	}
}

func (p *treeParser) origin(offset uint32) int {
	return int(p.origins[min(int(offset), len(p.origins)-1)])
}
