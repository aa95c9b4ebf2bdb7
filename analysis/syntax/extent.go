package syntax

// extent is the tokens of one declaration. Each is parsed alone, so that an error in one cannot reach another.
type extent struct {
	first   int
	headEnd int // the head is all but a function's body or a contract's members
	end     int
	closed  bool // it ends with its own `;` or `}`
}

func (e extent) hasBody() bool { return e.headEnd < e.end }

// shape says how a declaration ends.
type shape uint8

const (
	endsAtSemicolon shape = iota
	endsAtBody            // or at a semicolon
	endsAtFields
	endsAtMembers
)

func (s *source) shapeAt(first int) shape {
	switch s.at(first) {
	case "function", "modifier", "constructor", "fallback", "receive":
		return endsAtBody
	case "struct", "enum":
		return endsAtFields
	case "abstract", "contract", "interface", "library":
		return endsAtMembers
	}
	return endsAtSemicolon
}

// extentAt finds the declaration that starts at token first and ends by limit. For a contract it stops after the `{`.
func (s *source) extentAt(first, limit int) extent {
	shape := s.shapeAt(first)
	parens, braces := 0, 0
	i := first + 1
	for ; i < limit && !s.opensDeclaration(i); i++ {
		switch s.at(i) {
		case ";":
			return extent{first, i + 1, i + 1, true}
		case "(":
			parens++
		case ")":
			parens--
		case "{":
			switch {
			case shape == endsAtSemicolon || s.opensNamedArguments(i, parens):
				braces++
			case shape == endsAtMembers:
				return extent{first, i, i + 1, true}
			default:
				end, closed := s.blockEnd(first, i)
				if shape == endsAtFields {
					return extent{first, end, end, closed}
				}
				return extent{first, i, end, closed}
			}
		case "}":
			if braces--; braces < 0 {
				return extent{first, i, i, false}
			}
		}
	}
	return extent{first, i, i, false}
}

func (s *source) opensNamedArguments(brace, parens int) bool {
	return parens > 0 && (s.at(brace+2) == ":" || s.at(brace+1) == "}" && s.at(brace+2) == ")")
}

// blockEnd finds the end of the block at brace, which belongs to the declaration at first.
func (s *source) blockEnd(first, brace int) (end int, closed bool) {
	if closer := int(s.tokens[brace].closer); closer > 0 {
		deeper := s.tokens[closer].indent - s.tokens[first].indent
		belongsToAnother := s.tokens[closer].opensLine && (s.surplus > 0 && deeper < 0 || s.surplus < 0 && deeper > 0)
		if !belongsToAnother {
			return closer + 1, true
		}
	}
	for end = brace + 1; end < len(s.tokens); end++ {
		switch {
		case s.at(end) == "}" && s.dedents(end, first) && s.tokens[end].indent == s.tokens[first].indent:
			return end + 1, false
		case s.dedents(end, first), s.tokens[end].endsBlocks:
			return end, false
		}
	}
	return end, false
}

// nextLineOfItsOwn finds where a head has run into the declaration below it, which no keyword announced: at the first
// word that opens a line no deeper than its own. It returns zero when there is none before end.
func (s *source) nextLineOfItsOwn(first, end int) int {
	for i := first + 1; i < end; i++ {
		if s.tokens[i].kind == TokenWord && s.dedents(i, first) && !isAttribute(s.at(i)) {
			return i
		}
	}
	return 0
}

func isAttribute(word string) bool {
	switch word {
	case "pure", "view", "payable", "constant", "immutable", "virtual", "override", "returns", "is":
		return true
	}
	return isVisibility(word)
}

func isVisibility(word string) bool {
	return word == "public" || word == "external" || word == "internal" || word == "private"
}

// closesContract reports whether the `}` at i, met between members, ends the contract at first. When the file has too
// many, one that is indented like a member is the remains of a block whose `{` is not typed yet.
func (s *source) closesContract(i, first int) bool {
	return s.surplus >= 0 || s.tokens[i].indent <= s.tokens[first].indent
}
