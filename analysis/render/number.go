package render

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"solnotice/analysis/render/abi"
	"solnotice/analysis/syntax"
)

// maxBits bounds every number, as solc bounds its literals.
const maxBits = 4096

var errTooLarge = fmt.Errorf("a number in it takes more than %d bits", maxBits)

// number is exact, and never overflows or wraps.
type number struct {
	*big.Rat
	literal bool // made of literals alone, which Solidity too divides exactly
}

func bounded(n *big.Rat, literal bool) (value, error) {
	if max(n.Num().BitLen(), n.Denom().BitLen()) > maxBits {
		return nil, errTooLarge
	}
	return number{n, literal}, nil
}

// fits reports whether the number is a value of an integer type.
func (n number) fits(t *abi.Type) bool {
	return (t.Kind == abi.Uint || t.Kind == abi.Int) && t.Decimals == 0 && n.IsInt() && t.Holds(n.Num())
}

var units = map[string]int64{
	"": 1, "wei": 1, "gwei": 1e9, "szabo": 1e12, "finney": 1e15, "ether": 1e18,
	"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400, "weeks": 7 * 86400, "years": 365 * 86400,
}

// parseNumber reads a literal such as 0xff, 1_000, 2.5e6 or `3 days`. Forty hex digits are an address.
func parseNumber(text string) (value, error) {
	if address, err := abi.ParseAddress(text); err == nil {
		return address, nil
	}
	digits, unit, _ := strings.Cut(strings.ReplaceAll(sourceText(text), "_", ""), " ")
	if _, exponent, found := strings.Cut(strings.ToLower(digits), "e"); found && !strings.ContainsAny(digits, "xX") {
		if size, err := strconv.Atoi(exponent); err != nil || size > maxBits || size < -maxBits {
			return nil, errTooLarge
		}
	}
	n, ok := new(big.Rat).SetString(digits)
	if !ok || units[unit] == 0 {
		return nil, errUnsupported
	}
	return bounded(n.Mul(n, big.NewRat(units[unit], 1)), true)
}

// ParseWei reads an amount of ether: a number of wei, or a number and its unit, such as "1.5ether".
func ParseWei(text string) (*big.Int, error) {
	digits, unit := strings.TrimSpace(text), ""
	for _, name := range []string{"gwei", "wei", "ether"} {
		if rest, found := strings.CutSuffix(digits, name); found {
			digits, unit = strings.TrimSpace(rest), " "+name
			break
		}
	}
	if len(digits) <= maxExpression && len(syntax.Tokens(digits)) == 1 {
		if node := parse(digits); node != nil && node.Kind == "number" {
			v, _ := parseNumber(digits + unit)
			if n, ok := v.(number); ok && n.fits(abi.Elementary("uint256")) {
				return n.Num(), nil
			}
		}
	}
	return nil, errors.New("give a whole number of wei that fits uint256, such as 1000, 0x3e8, 20gwei or 1.5ether")
}

// limitOf evaluates type(T).min and type(T).max.
func limitOf(owner *syntax.Node, name string) (value, bool) {
	if owner.Kind != "call" || owner.Children[0].Text != "type" || len(owner.Last().Children) != 1 {
		return nil, false
	}
	t := abi.Elementary(owner.Last().Last().Text)
	if t == nil || !(number{Rat: new(big.Rat)}).fits(t) || name != "min" && name != "max" {
		return nil, false
	}
	low, high := new(big.Int), new(big.Int).Lsh(big.NewInt(1), uint(8*t.Size))
	if t.Kind == abi.Int {
		low.Neg(high.Rsh(high, 1))
	}
	if name == "min" {
		return number{Rat: new(big.Rat).SetInt(low)}, true
	}
	return number{Rat: new(big.Rat).SetInt(high.Sub(high, big.NewInt(1)))}, true
}

// apply evaluates `n operator m`. A quotient keeps its fraction, since `amount / 1e18` must not lose half an ether.
// Nothing more is worked out from it: Solidity would have dropped the fraction, and only the author knows which is meant.
func (n number) apply(operator string, m number) (value, error) {
	if !n.IsInt() && !n.literal || !m.IsInt() && !m.literal {
		return nil, errors.New("it goes on from a division that leaves a remainder")
	}
	result, literal := new(big.Rat), n.literal && m.literal
	switch order := n.Cmp(m.Rat); operator {
	case "==":
		return order == 0, nil
	case "!=":
		return order != 0, nil
	case "<":
		return order < 0, nil
	case "<=":
		return order <= 0, nil
	case ">":
		return order > 0, nil
	case ">=":
		return order >= 0, nil
	case "+":
		return bounded(result.Add(n.Rat, m.Rat), literal)
	case "-":
		return bounded(result.Sub(n.Rat, m.Rat), literal)
	case "*":
		return bounded(result.Mul(n.Rat, m.Rat), literal)
	case "/", "%":
		if m.Sign() == 0 {
			return nil, errors.New("it divides by zero")
		}
		if operator == "/" {
			return bounded(result.Quo(n.Rat, m.Rat), literal)
		}
	case "**":
	default:
		return nil, fmt.Errorf("the operator %s is not evaluated", operator)
	}
	if !n.IsInt() || !m.IsInt() {
		return nil, fmt.Errorf("%s needs whole numbers", operator)
	}
	if operator == "%" {
		return bounded(result.SetInt(new(big.Int).Rem(n.Num(), m.Num())), literal)
	}
	return power(n.Num(), m.Num(), literal)
}

func power(base, exponent *big.Int, literal bool) (value, error) {
	if exponent.Sign() < 0 {
		return nil, errors.New("its exponent is negative")
	}
	leastBits := new(big.Int).Mul(big.NewInt(int64(base.BitLen()-1)), exponent)
	if leastBits.Cmp(big.NewInt(maxBits)) > 0 {
		return nil, errTooLarge
	}
	return bounded(new(big.Rat).SetInt(new(big.Int).Exp(base, exponent, nil)), literal)
}
