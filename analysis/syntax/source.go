package syntax

import (
	"fmt"
	"strings"
	"sync"
)

// source is a file's code tokens, with what it takes to find declarations among them in half-typed code.
type source struct {
	text     string
	tokens   []codeToken
	comments []Comment
	// surplus is the number of `{` less the number of `}`. Indentation may overrule braces only when it is not zero.
	surplus int
}

type codeToken struct {
	start, end int32
	indent     int32 // of its line
	closer     int32 // for `{`, the index of its `}`; zero when it is never closed
	kind       TokenKind
	opensLine  bool
	endsBlocks bool // it starts a declaration, whatever block is still open
}

// sources spares each file the cost of fresh memory for its tokens, which is more than that of finding them.
// One starts with room for most files, since room that is never used costs nothing.
var sources = sync.Pool{New: func() any { return &source{tokens: make([]codeToken, 0, 16<<10)} }}

func (s *source) release() {
	clear(s.comments)
	*s = source{tokens: s.tokens[:0], comments: s.comments[:0]}
	sources.Put(s)
}

// lex reads a file's tokens, and records its comments in it.
func (s *source) lex(file *File) error {
	text := file.Text
	s.text = text
	if room := min(len(text)/6, MaxTokens); cap(s.tokens) < room {
		s.tokens = make([]codeToken, 0, room)
	}
	var indent int32
	opensLine, inMargin := true, false
	for at := len(text) - len(strings.TrimPrefix(text, byteOrderMark)); at < len(text); {
		switch text[at] {
		case '\n', '\r':
			opensLine, inMargin, indent = true, true, 0
			at++
			continue
		case ' ':
			start := at
			for at++; at < len(text) && text[at] == ' '; at++ {
			}
			if inMargin {
				indent += int32(at - start)
			}
			continue
		case '\t':
			if at++; inMargin {
				indent += 4
			}
			continue
		}
		if len(s.tokens)+len(s.comments) == MaxTokens {
			return ErrTooManyTokens
		}
		kind, length := firstToken(text[at:])
		if kind == TokenComment {
			comment := Comment{Span{at, at + length}, text[at : at+length]}
			s.comments = append(s.comments, comment)
			if comment.Text[1] == '*' && !strings.HasSuffix(comment.Text[2:], "*/") {
				file.Errors = append(file.Errors, comment.Span)
			}
		} else {
			s.tokens = append(s.tokens, codeToken{start: int32(at), end: int32(at + length), indent: indent, kind: kind, opensLine: opensLine})
			opensLine = false
		}
		at, inMargin = at+length, false
	}
	file.Comments = append([]Comment(nil), s.comments...)
	return s.matchBraces()
}

// at returns the text of token i, or "" when there is none.
func (s *source) at(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.text[s.tokens[i].start:s.tokens[i].end]
}

// span covers the tokens from first up to end, of which there is at least one.
func (s *source) span(first, end int) Span {
	return Span{int(s.tokens[first].start), int(s.tokens[end-1].end)}
}

// matchBraces pairs braces. A keyword that must open a declaration leaves the blocks around it unclosed.
func (s *source) matchBraces() error {
	const none = -1
	var open []int
	assembly := none // how many braces were open at `assembly`
	assemblyToken, brackets := 0, 0
	for i := range s.tokens {
		switch s.text[s.tokens[i].start] {
		case '{':
			s.surplus++
			open = append(open, i)
		case '}':
			s.surplus--
			if n := len(open) - 1; n >= 0 {
				s.tokens[open[n]].closer = int32(i)
				open = open[:n]
			}
			if len(open) <= assembly {
				assembly = none
			}
		case '(', '[':
			brackets++
		case ')', ']':
			brackets = max(brackets-1, 0)
		case ';':
			brackets = 0
		default:
			if s.tokens[i].kind != TokenWord {
				continue
			}
			if assembly == none && s.at(i) == "assembly" {
				assembly, assemblyToken = len(open), i
			}
			if s.mustOpenDeclaration(i) && (assembly == none || s.leavesAssembly(i, assemblyToken)) {
				s.tokens[i].endsBlocks = true
				open, assembly, brackets = open[:0], none, 0
			}
		}
		if len(open)+brackets > MaxNesting {
			line, _ := NewLines(s.text).Position(int(s.tokens[i].start))
			return fmt.Errorf("line %d: %w", line, ErrTooDeep)
		}
	}
	return nil
}

// leavesAssembly reports whether token i starts a Solidity function below an assembly block that is not closed.
func (s *source) leavesAssembly(i, assembly int) bool {
	return s.at(i) == "function" && s.dedents(i, assembly) && !s.opensYulFunction(i)
}

// opensYulFunction reports whether `function name` at i goes on with untyped parameters and no attributes.
func (s *source) opensYulFunction(i int) bool {
	i += len([]string{"function", "name", "("})
	for s.at(i+1) == "," {
		i += 2
	}
	if s.at(i) != ")" {
		i++
	}
	return s.at(i) == ")" && (s.at(i+1) == "{" || s.at(i+1) == "->")
}

// mustOpenDeclaration reports whether token i can be nothing but the start of a declaration, outside assembly.
func (s *source) mustOpenDeclaration(i int) bool {
	switch s.at(i) {
	case "function", "modifier", "event", "struct", "enum", "interface", "library":
		return s.isName(i + 1)
	case "contract":
		return s.isName(i+1) && s.at(i-1) != "abstract"
	case "abstract":
		return s.at(i+1) == "contract"
	}
	return false
}

// opensDeclaration reports whether token i, met in the middle of a declaration's head, starts another one.
func (s *source) opensDeclaration(i int) bool {
	previous := s.at(i - 1)
	switch s.at(i) {
	case "pragma", "import", "using", "modifier", "event", "struct", "enum":
		return previous != "."
	case "error":
		return s.isName(i+1) && s.at(i+2) == "("
	case "type":
		return s.isName(i+1) && s.at(i+2) == "is"
	case "constructor", "fallback", "receive":
		return s.at(i+1) == "(" && s.tokens[i].opensLine && previous != "."
	case "function":
		return s.at(i+1) != "(" || s.tokens[i].opensLine && !strings.Contains(" ( , => for { ; new ", " "+previous+" ")
	}
	return s.mustOpenDeclaration(i)
}

func (s *source) isName(i int) bool {
	if i >= len(s.tokens) || s.tokens[i].kind != TokenWord {
		return false
	}
	switch s.at(i) {
	case "function", "modifier", "event", "struct", "enum", "contract", "interface", "library", "abstract",
		"pragma", "import", "using", "mapping", "is":
		return false
	}
	return true
}

// dedents reports whether token i opens a line that is indented no deeper than that of token first.
func (s *source) dedents(i, first int) bool {
	return s.tokens[i].opensLine && s.tokens[i].indent <= s.tokens[first].indent
}
