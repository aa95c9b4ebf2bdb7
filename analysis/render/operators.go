package render

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"

	"solnotice/analysis/render/abi"
	"solnotice/analysis/syntax"
)

func (e *evaluator) prefix(operator string, operand *syntax.Node) (value, error) {
	switch operator {
	case "!":
		holds, err := evaluateAs[bool](e, operand, "true or false")
		if err != nil {
			return nil, err
		}
		return !holds, nil
	case "-":
		n, err := evaluateAs[number](e, operand, "a number")
		if err != nil {
			return nil, err
		}
		return number{new(big.Rat).Neg(n.Rat), n.literal}, nil
	}
	return nil, errUnsupported
}

func (e *evaluator) binary(left *syntax.Node, operator string, right *syntax.Node) (value, error) {
	if operator == "&&" || operator == "||" {
		holds, err := evaluateAs[bool](e, left, "true or false")
		if err == nil && holds == (operator == "&&") {
			holds, err = evaluateAs[bool](e, right, "true or false")
		}
		if err != nil {
			return nil, err
		}
		return holds, nil
	}
	a, err := e.evaluate(left)
	if err != nil {
		return nil, err
	}
	b, err := e.evaluate(right)
	if err != nil {
		return nil, err
	}
	x, isNumber := a.(number)
	if y, both := b.(number); isNumber && both {
		return x.apply(operator, y)
	}
	if operator != "==" && operator != "!=" {
		return nil, fmt.Errorf("%s needs two numbers", operator)
	}
	same, err := equal(a, b)
	if err != nil {
		return nil, err
	}
	return same == (operator == "=="), nil
}

// equal compares two bools, addresses, members of one enum, or bytes of one size.
func equal(a, b value) (bool, error) {
	switch a := a.(type) {
	case bool:
		if b, ok := b.(bool); ok {
			return a == b, nil
		}
	case abi.Value:
		b, ok := b.(abi.Value)
		switch {
		case !ok || a.Type.Kind != b.Type.Kind || a.Type.Size != b.Type.Size || a.Type.Enum != b.Type.Enum:
		case a.Type.Kind == abi.Enum:
			return a.Int.Cmp(b.Int) == 0, nil
		case a.Type.Kind == abi.Address || a.Type.Kind == abi.FixedBytes:
			return bytes.Equal(a.Bytes, b.Bytes), nil
		}
	}
	return false, errors.New("its values cannot be compared")
}
