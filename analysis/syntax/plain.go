package syntax

import "slices"

// maxPlainHead, in tokens, keeps what is read here well within MaxTreeDepth.
const maxPlainHead = 1000

// plainReader reads a head of an everyday form straight from its tokens, many times faster than tree-sitter.
// The grammar stays the authority: this gives up on anything doubtful, and tests hold it to the same result.
type plainReader struct {
	*source
	next, end int
	failed    bool
	params    []Param // a stack, from which each finished list is copied at its exact size
}

// readPlain fills decl, or else directive for an import. After false, both are to be thrown away.
func (p *plainReader) readPlain(e extent, decl *Decl, directive *Import) bool {
	if !e.closed || e.headEnd-e.first > maxPlainHead {
		return false
	}
	p.next, p.end, p.failed, p.params = e.first, e.headEnd, false, p.params[:0]
	keyword := p.peek()
	switch keyword {
	case "import":
		p.importDirective(directive)
	case "abstract", "contract", "interface", "library":
		p.require(e.hasBody())
		p.contract(decl)
	case "function", "constructor", "fallback", "receive", "modifier":
		p.function(decl)
		p.require(e.hasBody() || len(decl.Modifiers) == 0 && p.accept(";"))
	case "event", "error":
		p.keywordAndName(decl)
		decl.Params = p.parameters()
		p.expect(";")
	case "struct", "enum":
		p.fields(decl)
	case "type":
		p.valueType(decl)
	case "using":
		p.using(decl)
	default:
		p.variable(decl)
	}
	return !p.failed && p.next == p.end
}

// peek returns "" at the end, and after a failure, which so ends every loop.
func (p *plainReader) peek() string {
	if p.failed || p.next >= p.end {
		return ""
	}
	return p.at(p.next)
}

func (p *plainReader) take() string {
	word := p.peek()
	if p.require(word != ""); word != "" {
		p.next++
	}
	return word
}

func (p *plainReader) accept(word string) bool {
	if p.peek() != word {
		return false
	}
	p.next++
	return true
}

func (p *plainReader) require(holds bool) { p.failed = p.failed || !holds }
func (p *plainReader) expect(word string) { p.require(p.accept(word)) }

// since covers the tokens from first to the last one taken.
func (p *plainReader) since(first int) Span {
	if p.failed {
		return Span{}
	}
	return p.span(first, p.next)
}

func (p *plainReader) textSince(first int) string {
	span := p.since(first)
	return p.text[span.Start:span.End]
}

func (p *plainReader) name() (string, Span) {
	first := p.next
	word := p.take()
	p.require(classify(word) == nameWord)
	return word, p.since(first)
}

func (p *plainReader) path() string {
	path, _ := p.name()
	for p.accept(".") {
		part, _ := p.name()
		path += "." + part
	}
	return path
}

// list reads one item or more, with commas between them.
func (p *plainReader) list(item func()) {
	for item(); p.accept(","); {
		item()
	}
}

// bracketed reads a list that may be empty.
func (p *plainReader) bracketed(opener, closer string, item func()) {
	if p.expect(opener); !p.accept(closer) {
		p.list(item)
		p.expect(closer)
	}
}

func (p *plainReader) keywordAndName(d *Decl) {
	d.Kind = kindsByKeyword[p.take()]
	d.Name, d.NameSpan = p.name()
}

func (p *plainReader) importDirective(directive *Import) {
	if p.take(); p.accept("{") {
		p.list(func() {
			var symbol Symbol
			symbol.Name, _ = p.name()
			if symbol.Alias = symbol.Name; p.accept("as") {
				symbol.Alias, _ = p.name()
			}
			directive.Symbols = append(directive.Symbols, symbol)
		})
		p.expect("}")
		p.expect("from")
	}
	first := p.next
	literal := p.take()
	if p.require(isClosedString(literal)); !p.failed {
		directive.Path, directive.PathSpan = unquote(literal), p.since(first)
	}
	p.expect(";")
}

func (p *plainReader) contract(d *Decl) {
	d.Abstract = p.accept("abstract")
	p.keywordAndName(d)
	if p.require(d.Kind.IsContract()); p.accept("is") {
		p.list(func() { d.Bases = append(d.Bases, p.invocation()) })
	}
}

func (p *plainReader) invocation() Invocation {
	first := p.next
	invocation := Invocation{Name: p.path()}
	if p.peek() == "(" {
		p.bracketed("(", ")", func() { invocation.Args = append(invocation.Args, p.expression()) })
	}
	invocation.Span = p.since(first)
	return invocation
}

func (p *plainReader) function(d *Decl) {
	if keyword := p.peek(); keyword == "function" || keyword == "modifier" {
		p.keywordAndName(d)
	} else {
		d.Kind, d.Name, d.NameSpan = kindsByKeyword[keyword], keyword, p.span(p.next, p.next+1)
		p.take()
	}
	d.Params = p.parameters()
	for word := p.peek(); word != "" && word != ";"; word = p.peek() {
		p.require(d.Kind != Modifier || word == "virtual" || word == "override")
		switch word {
		case "public", "external", "internal", "private":
			d.Visibility = p.take()
		case "pure", "view", "payable", "constant":
			d.Mutability = p.take()
		case "virtual":
			d.Virtual = p.accept(word)
		case "override":
			p.override(d)
		case "returns":
			p.take()
			d.Returns = p.parameters()
		default:
			d.Modifiers = append(d.Modifiers, p.invocation())
		}
	}
	d.recogniseOldConstructor()
}

func (p *plainReader) override(d *Decl) {
	if d.Override = p.accept("override"); p.accept("(") {
		p.list(func() { d.Overrides = append(d.Overrides, p.path()) })
		p.expect(")")
	}
}

func (p *plainReader) fields(d *Decl) {
	if p.keywordAndName(d); d.Kind == Enum {
		p.bracketed("{", "}", func() {
			name, span := p.name()
			d.Params = append(d.Params, Param{Name: name, NameSpan: span})
		})
		return
	}
	for p.expect("{"); !p.failed && !p.accept("}"); p.expect(";") {
		d.Params = append(d.Params, p.parameter())
	}
}

func (p *plainReader) valueType(d *Decl) {
	p.keywordAndName(d)
	p.expect("is")
	d.Kind, d.Type = ValueType, p.typeName()
	p.expect(";")
}

func (p *plainReader) using(d *Decl) {
	p.take()
	first := p.next
	d.Kind, d.Name = Using, p.path()
	d.NameSpan = p.since(first)
	if p.expect("for"); !p.accept("*") {
		d.Type = p.typeName()
	}
	p.expect(";")
}

func (p *plainReader) variable(d *Decl) {
	d.Kind, d.Type = Variable, p.typeName()
	for d.Name == "" && !p.failed {
		switch p.peek() {
		case "public", "internal", "private":
			d.Visibility = p.take()
		case "constant", "immutable", "transient":
			d.Mutability = p.take()
		case "override":
			p.override(d)
		default:
			d.Name, d.NameSpan = p.name()
		}
	}
	if p.accept("=") {
		d.Value = p.expression()
	}
	p.expect(";")
}

func (p *plainReader) parameters() []Param {
	base := len(p.params)
	p.bracketed("(", ")", func() {
		param := p.parameter()
		p.params = append(p.params, param)
	})
	if len(p.params) == base {
		return nil
	}
	list := slices.Clone(p.params[base:])
	p.params = p.params[:base]
	return list
}

func (p *plainReader) parameter() Param {
	param := Param{Type: p.typeName()}
	switch p.peek() {
	case "memory", "storage", "calldata":
		param.Location = p.take()
	case "indexed":
		p.take()
	}
	if word := p.peek(); word != "" && isWordByte(word[0]) {
		param.Name, param.NameSpan = p.name()
	}
	return param
}

func (p *plainReader) typeName() *Type {
	first, t := p.next, elementaryTypes()[p.peek()]
	if t == nil {
		t = p.compoundType()
	} else if p.take() == "address" && p.accept("payable") {
		t = &Type{Kind: Elementary, Name: "address payable", Text: p.textSince(first)}
	}
	for p.accept("[") {
		if t = (&Type{Kind: Array, Elem: t}); p.peek() != "]" {
			length := p.expression()
			t.Length = p.text[length.Start:length.End]
		}
		p.expect("]")
		t.Text = p.textSince(first)
	}
	return t
}

func (p *plainReader) compoundType() *Type {
	first, t := p.next, new(Type)
	switch {
	case p.accept("mapping"):
		p.expect("(")
		key := p.parameter()
		p.expect("=>")
		value := p.parameter()
		p.expect(")")
		t.Kind, t.Key, t.Elem, t.Params = Mapping, key.Type, value.Type, []Param{key, value}
	case p.accept("function"):
		t.Kind, t.Params = FunctionType, p.parameters()
		for p.accept("internal") || p.accept("external") || p.accept("view") || p.accept("pure") {
		}
		if p.accept("returns") {
			t.Returns = p.parameters()
		}
	default:
		t.Kind, t.Name = Named, p.path()
	}
	t.Text = p.textSince(first)
	return t
}

// expression passes over arithmetic on literals, names and calls. Only its extent is wanted, so precedence is no matter.
func (p *plainReader) expression() Span {
	first := p.next
	for p.operand(); isArithmetic(p.peek()); p.operand() {
		p.take()
	}
	return p.since(first)
}

func (p *plainReader) operand() {
	switch word := p.take(); {
	case word == "(":
		p.expression()
		p.expect(")")
	case word == "-" || word == "~":
		p.operand()
	case isPlainNumber(word):
		if IsUnit(p.peek()) {
			p.take()
		}
	case classify(word) == typeWord, word == "type", word == "true", word == "false", isClosedString(word):
	default:
		p.require(classify(word) == nameWord)
	}
	for {
		switch {
		case p.accept("."):
			p.name()
		case p.peek() == "(":
			p.bracketed("(", ")", func() { p.expression() })
		default:
			return
		}
	}
}
