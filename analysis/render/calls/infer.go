package calls

import (
	"math/big"
	"strings"

	"solnotice/analysis/render/abi"
	"solnotice/analysis/syntax"
)

// typeOf infers the type of an expression. It visits each node once.
func (s *scope) typeOf(node *syntax.Node) typ {
	switch node.Kind {
	case "boolean":
		return basic("bool")
	case "strings":
		return typ{shape: stringLiteral}
	case "number":
		if strings.HasPrefix(node.Text, "0x") && len(node.Text) == len("0x")+2*abi.AddressSize {
			return basic("address")
		}
		number, _ := new(big.Int).SetString(node.Text, 0)
		return typ{shape: numberLiteral, number: number}
	case "identifier":
		return s.typeOfName(node)
	case "member":
		return s.typeOfMember(node)
	case "index":
		base := s.typeOf(node.Children[0])
		if base.elem != nil {
			return *base.elem
		}
		if base.is(abi.Bytes, abi.FixedBytes) {
			return basic("bytes1")
		}
	case "call":
		return s.typeOfCall(node)
	case "binary":
		return s.typeOfBinary(node)
	case "conditional":
		return s.common(s.typeOf(node.Children[1]), s.typeOf(node.Last()))
	case "prefix":
		operand := s.typeOf(node.Last())
		if operand.number != nil && node.Children[0].Text == "-" {
			operand.number.Neg(operand.number)
		} else {
			operand.number = nil
		}
		return operand
	case "postfix", "assignment", "slice":
		return s.typeOf(node.Children[0])
	case "tuple":
		if len(node.Children) == 1 {
			return s.typeOf(node.Children[0])
		}
	}
	return typ{}
}

func (s *scope) typeOfName(node *syntax.Node) typ {
	if local, ok := s.locals[node.Text]; ok {
		return local
	}
	switch decl := s.lookup(node.Text); {
	case decl != nil && decl.Kind == syntax.Variable:
		return s.declared(decl, decl.Type)
	case decl == nil && node.Text == "this":
		return instanceOf(s.decl.Parent)
	}
	return typ{}
}

func (s *scope) typeOfMember(node *syntax.Node) typ {
	owner, name := node.Children[0], node.Last().Text
	if decl := s.named(node); decl != nil && decl.Kind == syntax.Variable {
		return s.declared(decl, decl.Type)
	}
	if decl := s.named(owner); decl != nil && decl.Kind == syntax.Enum {
		return instanceOf(decl)
	}
	if s.isBuiltin(owner) {
		return typeOfGlobal(owner.Text + "." + name)
	}
	switch base := s.typeOf(owner); {
	case base.shape == declared && base.decl.Kind == syntax.Struct:
		for _, field := range base.decl.Params {
			if field.Name == name {
				return s.declared(base.decl, field.Type)
			}
		}
	case name == "length" && (base.shape == array || base.is(abi.Bytes)), name == "balance" && base.is(abi.Address):
		return basic("uint256")
	}
	return typ{}
}

// typeOfGlobal returns the type of a global value, or what a global function returns.
func typeOfGlobal(name string) typ {
	switch name {
	case "msg.sender", "tx.origin":
		return basic("address")
	case "msg.value", "block.timestamp", "block.number", "block.chainid", "gasleft", "addmod", "mulmod":
		return basic("uint256")
	case "msg.data", "abi.encode", "abi.encodePacked", "abi.encodeCall", "abi.encodeWithSelector", "abi.encodeWithSignature":
		return basic("bytes")
	case "keccak256", "sha256", "blockhash":
		return basic("bytes32")
	case "payable":
		return basic("address payable")
	}
	return typ{}
}

func (s *scope) typeOfCall(node *syntax.Node) typ {
	if callee := node.Children[0]; callee.Kind == "elementary_type" {
		return s.written(callee)
	}
	site, ok := siteOf(node)
	switch callee := site.callee; {
	case !ok:
		return typ{}
	case callee.Kind == "new":
		return s.written(callee.Last())
	case s.isBuiltin(callee):
		return typeOfGlobal(callee.Text)
	case callee.Kind == "member" && callee.Children[0].Text == "abi" && s.isBuiltin(callee.Children[0]):
		return typeOfGlobal("abi." + site.name.Text)
	case callee.Kind == "member":
		if decl := s.named(callee.Children[0]); decl != nil && decl.Kind == syntax.ValueType {
			if site.name.Text == "wrap" {
				return instanceOf(decl)
			}
			return s.declared(decl, decl.Type)
		}
	}
	if converted := instanceOf(s.named(site.callee)); converted.shape == declared {
		return converted
	}
	if call, ok := s.resolve(site); ok {
		return s.resultOf(call.Callee)
	}
	return typ{}
}

func (s *scope) resultOf(callee *syntax.Decl) typ {
	returns, _ := s.program.Returns(callee)
	if len(returns) != 1 {
		return typ{}
	}
	if callee.Kind == syntax.Variable {
		// The getter of a struct returns a field, whose type is written in another scope.
		held := s.declared(callee, callee.Type)
		for held.elem != nil {
			held = *held.elem
		}
		if held.shape == declared && held.decl.Kind == syntax.Struct {
			callee = held.decl
		}
	}
	return s.declared(callee, returns[0].Type)
}

func (s *scope) typeOfBinary(node *syntax.Node) typ {
	operator := node.Children[1].Text
	switch operator {
	case "==", "!=", "<", ">", "<=", ">=", "&&", "||":
		return basic("bool")
	}
	left, right := s.typeOf(node.Children[0]), s.typeOf(node.Last())
	switch {
	case left.shape == numberLiteral && right.shape == numberLiteral:
		return typ{shape: numberLiteral}
	case operator != "**" && operator != "<<" && operator != ">>":
		return s.common(left, right)
	case left.shape == elementary:
		return left
	}
	return typ{}
}

// common returns the type that two operands take together.
func (s *scope) common(a, b typ) typ {
	for range 2 {
		widest := a.is(abi.Uint, abi.Int) && a.basic.Size == 32 && b.shape == numberLiteral
		if (a.shape == elementary || a.shape == declared) && (widest || s.converts(b, a) == yes) {
			return a
		}
		a, b = b, a
	}
	return typ{}
}
