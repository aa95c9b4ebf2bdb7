package program

import (
	"math/big"
	"strings"

	"solnotice/analysis/syntax"
)

// Bounds on an array length's expression, far above real use, so that a hostile one costs little.
const (
	maxConstantBits  = 512
	maxConstantSteps = 1000
)

var precedence = map[string]int{"|": 1, "^": 2, "&": 3, "<<": 4, ">>": 4, "+": 5, "-": 5, "*": 6, "/": 6, "%": 6, "**": 7}

// arrayLength returns in decimal the length of an array type written in a declaration, or "" if it is dynamic.
// A length that cannot be worked out is returned as written.
func (p *Program) arrayLength(in *syntax.Decl, array *syntax.Type) (length string, known bool) {
	if array.Length == "" {
		return "", true
	}
	steps := 0
	if value := p.evaluate(in, array.Length, &steps).value; value != nil {
		return value.RatString(), true
	}
	return array.Length, false
}

// number is a constant. Arithmetic on literals is exact; once a named constant takes part, division truncates.
type number struct {
	value *big.Rat
	typed bool
}

type evaluator struct {
	program *Program
	in      *syntax.Decl
	words   []string
	steps   *int
}

func (p *Program) evaluate(in *syntax.Decl, expression string, steps *int) number {
	if len(expression) > maxConstantSteps {
		return number{}
	}
	e := evaluator{program: p, in: in, steps: steps}
	for _, token := range syntax.Tokens(expression) {
		if token.Kind != syntax.TokenComment {
			e.words = append(e.words, expression[token.Span.Start:token.Span.End])
		}
	}
	if n := e.binary(1); len(e.words) == 0 {
		return n
	}
	return number{}
}

func (e *evaluator) take() string {
	if len(e.words) == 0 {
		return ""
	}
	word := e.words[0]
	e.words = e.words[1:]
	return word
}

func (e *evaluator) binary(lowest int) number {
	left := e.operand()
	for left.value != nil && len(e.words) > 0 && precedence[e.words[0]] >= lowest {
		operator := e.take()
		next := precedence[operator] + 1
		if operator == "**" {
			next-- // binds to the right
		}
		right := e.binary(next)
		if right.value == nil {
			return number{}
		}
		typed := left.typed || right.typed
		left = bounded(apply(operator, left.value, right.value, typed), typed)
	}
	return left
}

func (e *evaluator) operand() number {
	word := e.take()
	if *e.steps++; word == "" || *e.steps > maxConstantSteps {
		return number{}
	}
	switch {
	case word == "(":
		if inner := e.binary(1); e.take() == ")" {
			return inner
		}
		return number{}
	case '0' <= word[0] && word[0] <= '9':
		if _, exponent, _ := strings.Cut(strings.ToLower(word), "e"); len(exponent) > 2 && !strings.HasPrefix(word, "0x") {
			return number{}
		}
		value, _ := new(big.Rat).SetString(strings.ReplaceAll(word, "_", ""))
		return bounded(value, false)
	}
	for len(e.words) > 1 && e.words[0] == "." {
		word += e.take() + e.take()
	}
	constant := e.program.lookupFrom(e.in, word)
	if constant == nil || constant.Mutability != "constant" {
		return number{}
	}
	return number{e.program.evaluate(constant, constant.File.Slice(constant.Value), e.steps).value, true}
}

func bounded(value *big.Rat, typed bool) number {
	if value == nil || max(value.Num().BitLen(), value.Denom().BitLen()) > maxConstantBits {
		return number{}
	}
	return number{value, typed}
}

func apply(operator string, a, b *big.Rat, truncate bool) *big.Rat {
	switch {
	case operator == "+":
		return new(big.Rat).Add(a, b)
	case operator == "-":
		return new(big.Rat).Sub(a, b)
	case operator == "*":
		return new(big.Rat).Mul(a, b)
	case operator == "/" && !truncate && b.Sign() != 0:
		return new(big.Rat).Quo(a, b)
	case !a.IsInt() || !b.IsInt():
		return nil
	}
	x, y, z := a.Num(), b.Num(), new(big.Int)
	small := y.IsUint64() && y.Uint64() <= maxConstantBits
	switch {
	case operator == "/" && y.Sign() != 0:
		z.Quo(x, y)
	case operator == "%" && y.Sign() != 0:
		z.Rem(x, y)
	case operator == "**" && small:
		z.Exp(x, y, nil)
	case operator == "<<" && small:
		z.Lsh(x, uint(y.Uint64()))
	case operator == ">>" && small:
		z.Rsh(x, uint(y.Uint64()))
	case operator == "&":
		z.And(x, y)
	case operator == "|":
		z.Or(x, y)
	case operator == "^":
		z.Xor(x, y)
	default:
		return nil
	}
	return new(big.Rat).SetInt(z)
}
