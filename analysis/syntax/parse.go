package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
)

// The limits of Parse. solc itself gives up on nesting well before MaxNesting.
const (
	MaxSize    = 32 << 20  // bytes
	MaxTokens  = 4_000_000 // with comments; memory grows with these, not with bytes
	MaxNesting = 1000      // open brackets of any kind
)

// The only errors of Parse.
var (
	ErrTooLarge      = fmt.Errorf("the file is larger than the limit of %d MiB", MaxSize>>20)
	ErrTooManyTokens = fmt.Errorf("the file has more tokens than the limit of %d", MaxTokens)
	ErrTooDeep       = fmt.Errorf("brackets are nested deeper than the limit of %d", MaxNesting)
)

// Parse reads the declarations of a file and leaves bodies to BodyTree. It fails only past a limit: syntax errors are
// in File.Errors, and cost no more than the declaration that holds them.
func Parse(path, text string) (*File, error) { return parse(path, text, false) }

func parse(path, text string, grammarOnly bool) (*File, error) {
	if len(text) > MaxSize {
		return nil, ErrTooLarge
	}
	file, src := &File{Path: path, Text: text}, sources.Get().(*source)
	defer src.release()
	if err := src.lex(file); err != nil {
		return nil, err
	}
	r := reader{source: src, file: file, plain: plainReader{source: src}, trees: treeParser{text: text}, grammarOnly: grammarOnly}
	defer r.trees.close()
	for i := 0; i < len(r.tokens); {
		i = r.readDeclaration(i, nil)
	}
	slices.SortStableFunc(file.Errors, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	return file, nil
}

// reader fills a File, one declaration at a time.
type reader struct {
	*source
	file  *File
	plain plainReader
	trees treeParser
	// grammarOnly leaves plain out, so that tests can compare the two.
	grammarOnly bool
	// tangledUntil is the end of the last head that ran into its neighbours. Up to there, indentation alone divides
	// declarations, or each line of a long tangle would be parsed with all the rest again.
	tangledUntil int
}

// readDeclaration reads what starts at token first, and returns the token after it.
func (r *reader) readDeclaration(first int, parent *Decl) int {
	if r.tokens[first].kind != TokenWord {
		return r.skipStray(first)
	}
	limit := len(r.tokens)
	if next := r.nextLineOfItsOwn(first, r.tangledUntil); next > 0 {
		limit = next
	}
	e := r.extentAt(first, limit)
	if r.at(first) == "pragma" {
		return r.readPragma(e)
	}
	decl, directive := Decl{File: r.file, Parent: parent}, Import{}
	if !r.grammarOnly && r.plain.readPlain(e, &decl, &directive) {
		if decl.Kind == 0 {
			r.file.Imports = append(r.file.Imports, directive)
			return e.end
		}
		return r.add(new(decl), e)
	}
	head, broken := r.parseHead(e)
	// Only a function with a body has modifiers. Without one, they are the type and name of the variable below.
	if broken || head.Child("invocation") != nil && !e.hasBody() {
		if next := r.nextLineOfItsOwn(first, e.headEnd); next > 0 {
			r.tangledUntil, e = e.headEnd, r.extentAt(first, next)
			head, broken = r.parseHead(e)
		}
	}
	return r.record(e, head, broken, parent)
}

func (r *reader) record(e extent, head *Node, broken bool, parent *Decl) int {
	if broken {
		r.file.Errors = append(r.file.Errors, r.span(e.first, e.headEnd))
	} else if !e.closed {
		r.file.Errors = append(r.file.Errors, r.span(e.headEnd, e.headEnd+1))
	}
	if head.Kind == "import" {
		r.file.addImport(head)
		return e.end
	}
	decl := &Decl{File: r.file, Parent: parent, Broken: broken || !e.closed}
	decl.readHead(head)
	if broken {
		r.salvage(decl, e)
	}
	if decl.Kind == 0 {
		return e.end
	}
	return r.add(decl, e)
}

// add takes a declaration whose head has been read, and returns the token after the whole of it.
func (r *reader) add(decl *Decl, e extent) int {
	decl.Span, decl.Leading = r.span(e.first, e.end), r.commentsBefore(e.first)
	if decl.Parent == nil {
		r.file.Decls = append(r.file.Decls, decl)
	} else {
		decl.Parent.Members = append(decl.Parent.Members, decl)
	}
	switch {
	case e.hasBody() && r.shapeAt(e.first) == endsAtMembers:
		return r.readMembers(decl, e)
	case e.hasBody():
		decl.Body = r.span(e.headEnd, e.end)
	}
	return e.end
}

func (r *reader) readMembers(contract *Decl, e extent) int {
	i, closed := e.end, false
	for i < len(r.tokens) && !closed && r.shapeAt(i) != endsAtMembers {
		if closed = r.at(i) == "}" && r.closesContract(i, e.first); closed {
			i++
		} else {
			i = r.readDeclaration(i, contract)
		}
	}
	if !closed {
		r.file.Errors = append(r.file.Errors, r.span(e.headEnd, e.end))
	}
	contract.Span, contract.Body = r.span(e.first, i), r.span(e.headEnd, i)
	return i
}

// skipStray passes over a token that can start no declaration, or over a whole block.
func (r *reader) skipStray(first int) int {
	end := first + 1
	if r.at(first) == "{" {
		end, _ = r.blockEnd(first, first)
	}
	span := r.span(first, end)
	if n := len(r.file.Errors) - 1; n >= 0 && first > 0 && r.file.Errors[n].End == int(r.tokens[first-1].end) {
		r.file.Errors[n].End = span.End
	} else {
		r.file.Errors = append(r.file.Errors, span)
	}
	return end
}

func (r *reader) readPragma(e extent) int {
	if next := r.nextLineOfItsOwn(e.first, e.end); next > 0 && r.at(next) != "solidity" {
		e = r.extentAt(e.first, next)
	}
	end := e.end
	if e.closed {
		end--
	} else {
		r.file.Errors = append(r.file.Errors, r.span(e.first, e.end))
	}
	if r.at(e.first+1) != "solidity" || end <= e.first+2 {
		return e.end
	}
	var constraint strings.Builder
	for i := e.first + 2; i < end; i++ {
		if i > e.first+2 && r.tokens[i-1].end < r.tokens[i].start {
			constraint.WriteByte(' ')
		}
		constraint.WriteString(r.at(i))
	}
	r.file.Versions = append(r.file.Versions, constraint.String())
	return e.end
}

// parseHead parses a declaration with an empty body, after closing what is left open.
func (r *reader) parseHead(e extent) (head *Node, broken bool) {
	var open []string
	for i := e.first; i < e.headEnd; i++ {
		r.trees.add(Token{r.tokens[i].kind, r.span(i, i+1)})
		switch r.at(i) {
		case "(":
			open = append(open, ")")
		case "{":
			open = append(open, "}")
		case ")", "}":
			open = open[:max(len(open)-1, 0)]
		}
	}
	for _, closer := range slices.Backward(open) {
		r.trees.invent(closer)
	}
	switch shape := r.shapeAt(e.first); {
	case e.hasBody() || shape == endsAtMembers:
		r.trees.invent("{ }")
	case !e.closed && shape != endsAtFields:
		r.trees.invent(";")
	}
	root := r.trees.parse()
	if len(root.Children) == 0 || root.Children[0].Span.Start != int(r.tokens[e.first].start) {
		return &Node{Kind: ErrorNode}, true
	}
	return root.Children[0], root.Broken || len(root.Children) > 1 || len(open) > 0 || !e.closed && !e.hasBody()
}

var kindsByKeyword = map[string]Kind{
	"contract": Contract, "interface": Interface, "library": Library, "function": Function, "modifier": Modifier,
	"constructor": Constructor, "fallback": Fallback, "receive": Receive,
	"event": Event, "error": Error, "struct": Struct, "enum": Enum,
}

// salvage takes from the tokens of a broken head what the parser's own recovery may have lost or mistaken.
// It leaves the kind zero when they name nothing.
func (r *reader) salvage(decl *Decl, e extent) {
	keyword := e.first
	if r.at(keyword) == "abstract" {
		keyword++
	}
	kind, name := kindsByKeyword[r.at(keyword)], keyword+1
	switch {
	case kind == 0:
		if decl.Name == "" || decl.Kind == Variable && decl.Visibility == "" && decl.Mutability == "" {
			decl.Kind = 0 // more likely a statement that has lost its function
		}
		return
	case kind == Constructor || kind == Fallback || kind == Receive:
		name = keyword
	case name >= e.headEnd || !r.isName(name):
		decl.Kind = 0
		return
	}
	decl.Abstract = keyword > e.first
	decl.Kind, decl.Name, decl.NameSpan = kind, r.at(name), r.span(name, name+1)
	decl.recogniseOldConstructor()
	for i := name + 1; i < e.headEnd && decl.Visibility == ""; i++ {
		if isVisibility(r.at(i)) {
			decl.Visibility = r.at(i)
		}
	}
}

func (r *reader) commentsBefore(token int) []Comment {
	comments := r.file.Comments
	end := sort.Search(len(comments), func(i int) bool { return comments[i].Span.Start > int(r.tokens[token].start) })
	start := end
	for start > 0 && (token == 0 || comments[start-1].Span.Start >= int(r.tokens[token-1].end)) {
		start--
	}
	if start == end {
		return nil
	}
	return comments[start:end:end]
}
