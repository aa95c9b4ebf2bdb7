package abi

import (
	"math/big"
	"strconv"
	"strings"
)

// Value is one decoded value.
type Value struct {
	Type  *Type
	Int   *big.Int // of a Uint, Int, Bool or Enum
	Bytes []byte   // of an Address, FixedBytes, Bytes or String
	Items []Value  // of an Array or a Struct
}

// Number returns the value of a Uint or an Int.
func (v Value) Number() *big.Rat {
	return new(big.Rat).SetFrac(v.Int, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(v.Type.Decimals)), nil))
}

// String writes the whole value on one line.
func (v Value) String() string {
	var text strings.Builder
	v.write(&text)
	return text.String()
}

func (v Value) write(text *strings.Builder) {
	switch v.Type.Kind {
	case Uint, Int:
		decimal, _ := Decimal(v.Number())
		text.WriteString(decimal)
	case Bool:
		text.WriteString(strconv.FormatBool(v.Int.Sign() != 0))
	case Enum:
		text.WriteString(v.Type.Enum.Params[v.Int.Int64()].Name)
	case Address:
		text.WriteString(checksummed(v.Bytes))
	case FixedBytes, Bytes:
		text.WriteString(Hex(v.Bytes))
	case String:
		text.WriteString(quote(string(v.Bytes)))
	case Array:
		v.writeItems(text, '[', ']')
	case Struct:
		v.writeItems(text, '{', '}')
	}
}

func (v Value) writeItems(text *strings.Builder, opening, closing byte) {
	text.WriteByte(opening)
	for i, item := range v.Items {
		if i > 0 {
			text.WriteString(", ")
		}
		if v.Type.Kind == Struct {
			text.WriteString(v.Type.Fields[i].Name + ": ")
		}
		item.write(text)
	}
	text.WriteByte(closing)
}

// Decimal writes a number in full. It is not exact when the digits never end, as with 1/3.
func Decimal(n *big.Rat) (text string, exact bool) {
	digits, exact := n.FloatPrec()
	return n.FloatString(digits), exact
}
