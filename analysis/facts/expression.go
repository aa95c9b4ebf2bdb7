package facts

import (
	"slices"
	"strings"

	"solnotice/analysis/syntax"
)

// evaluate returns the value of an expression, and records its effects.
func (w *walker) evaluate(node *syntax.Node) *value {
	v := w.locate(node)
	if !v.slot || !v.whole() {
		w.read(v)
	}
	return v
}

// locate is evaluate without reading the state that the expression names, as for the target of an assignment.
func (w *walker) locate(node *syntax.Node) *value {
	if !w.step() {
		return computed()
	}
	parts := node.Children
	switch node.Kind {
	case "identifier":
		return w.identifier(node.Text)
	case "number":
		if strings.Trim(node.Text, "0x") == "" {
			return &value{kind: Zero}
		}
		return &value{kind: Literal, name: node.Text}
	case "strings":
		return &value{kind: Literal, name: node.Text}
	case "boolean":
		return boolean(node.Text == "true")
	case "member":
		return w.member(parts[0], parts[1].Text)
	case "index":
		return w.index(node)
	case "call":
		return w.call(node)
	case "assignment":
		return w.assignment(parts[0], parts[1].Text, w.evaluate(parts[2]))
	case "postfix":
		return w.unary(parts[1].Text, parts[0])
	case "prefix":
		return w.unary(parts[0].Text, parts[1])
	case "binary":
		return w.binary(parts[0], parts[1].Text, parts[2])
	case "conditional":
		return w.conditional(node)
	case "tuple":
		return tuple(w.evaluateAll(slots(node)))
	case "array", "slice":
		return computed(w.evaluateAll(parts)...)
	}
	return computed()
}

func (w *walker) evaluateAll(nodes []*syntax.Node) []*value {
	values := make([]*value, len(nodes))
	for i, node := range nodes {
		if values[i] = computed(); node != nil {
			values[i] = w.evaluate(node)
		}
	}
	return values
}

func (w *walker) identifier(name string) *value {
	if l := w.frame.lookup(name); l != nil {
		return l.value
	}
	if decl := w.lookup(name); decl != nil {
		return w.variable(decl)
	}
	if name == "this" {
		return &value{kind: This}
	}
	return computed()
}

func (w *walker) variable(decl *syntax.Decl) *value {
	switch {
	case decl.Kind != syntax.Variable:
		return computed()
	case decl.Mutability == "constant":
		return &value{kind: Constant, name: decl.Name, typ: typeRef{decl.Type, decl}}
	}
	v := &value{kind: State, name: decl.Name, typ: typeRef{decl.Type, decl}, pointer: true}
	v.doubtful = decl.Mutability != "immutable" && w.mayHaveChanged(v)
	return v
}

func (w *walker) mayHaveChanged(state *value) bool { return w.wroteUnknown || w.written[state.name] }

func (w *walker) member(owner *syntax.Node, name string) *value {
	if w.isBuiltin(owner, "msg") {
		return w.messageField(name)
	}
	if scope := w.declarationNamed(owner); scope != nil && scope.Kind == syntax.Enum {
		return &value{kind: Constant, name: scope.Name + "." + name, typ: named(scope.Name, scope)}
	} else if scope != nil && scope.Kind.IsContract() {
		if members := w.members(scope, name); len(members) > 0 {
			return w.variable(members[0])
		}
	}
	of := w.locate(owner)
	switch class := w.classOf(of.typ); {
	case name == "balance" && of.kind == This:
		return &value{kind: OwnBalance, typ: elementary("uint256")}
	case class == addressClass || class == contractClass && w.declarationOf(of.typ) != nil:
		w.read(of)
		return computed() // .balance, .code and the like are not part of the variable
	case name == "length" && class != declaredClass:
		w.read(of)
		return &value{typ: elementary("uint256")}
	}
	at, typ := w.field(of.typ, name)
	if of.op == structOp && 0 <= at && at < len(of.operands) {
		return of.operands[at].with(func(v *value) { v.typ, v.pointer, v.doubtful = typ, false, true }) // an alias may have changed it
	}
	return w.selection(of, typ, func(v *value) { v.fields = append(slices.Clip(v.fields), name) })
}

func (w *walker) read(v *value) {
	if v.kind == State && v.pointer {
		w.facts.Reads = appendNew(w.facts.Reads, v.path())
	}
}

func (w *walker) messageField(name string) *value {
	switch name {
	case "sender":
		return &value{kind: Caller, typ: elementary("address")}
	case "value":
		w.receiveETH()
		return &value{kind: SentETH, typ: elementary("uint256")}
	}
	return computed()
}

func (w *walker) index(node *syntax.Node) *value {
	of := w.locate(node.Children[0])
	if len(node.Children) == 1 {
		return computed() // a type, as in abi.decode(data, (uint[]))
	}
	key := w.evaluate(node.Last())
	w.use(Key, key)
	return w.selection(of, of.typ.element(), func(v *value) { v.keys = append(slices.Clip(v.keys), key) })
}

// maxSelections keeps a chain such as a.b.b.b… from costing the square of its length.
const maxSelections = 16

func (w *walker) selection(of *value, typ typeRef, choose func(*value)) *value {
	if of.kind != State && of.kind != Parameter || len(of.fields)+len(of.keys) >= maxSelections {
		return &value{params: of.params, typ: typ, pointer: of.pointer}
	}
	return of.with(func(v *value) {
		choose(v)
		v.typ = typ
		// A copy in memory can be changed through any alias.
		v.doubtful = v.doubtful || v.kind == State && (!v.pointer || w.mayHaveChanged(v))
	})
}

func (w *walker) unary(op string, operand *syntax.Node) *value {
	switch op {
	case "++", "--":
		return computed(w.assignment(operand, op[:1]+"=", &value{kind: Literal, name: "1"}))
	case "delete":
		w.store(operand, Deleted, computed())
		return computed()
	}
	v := w.evaluate(operand)
	if truth, known := v.truth(); known && op == "!" {
		return boolean(!truth)
	}
	return &value{op: op, operands: []*value{v}, params: v.params, typ: v.typ}
}

func (w *walker) binary(leftNode *syntax.Node, op string, rightNode *syntax.Node) *value {
	left := w.evaluate(leftNode)
	if op != "&&" && op != "||" {
		return w.combine(left, op, w.evaluate(rightNode))
	}
	if truth, known := left.truth(); known && truth == (op == "||") {
		return left
	} else if known {
		return w.evaluate(rightNode)
	}
	var right *value
	w.branch(func() { right = w.evaluate(rightNode) })
	return w.combine(left, op, right)
}

func (w *walker) combine(left *value, op string, right *value) *value {
	v := &value{op: op, operands: []*value{left, right}, params: left.params | right.params, typ: left.typ}
	switch op {
	case "==", "!=":
		// Deciding these shows that a mint, which moves from the zero address, burns nothing.
		if left.kind == Zero && right.kind == Zero {
			return boolean(op == "==")
		}
		if left.kind == Zero && w.isNonZero(right) || right.kind == Zero && w.isNonZero(left) {
			return boolean(op == "!=")
		}
		v.typ = elementary("bool")
	case "<", ">", "<=", ">=":
		v.typ = elementary("bool")
	}
	return v
}

func (w *walker) isNonZero(v *value) bool {
	return !v.doubtful && (v.kind == Caller || v.kind == This || v.kind == Parameter && v.whole() && v.params&w.nonZero != 0)
}

func (v *value) truth() (truth, known bool) {
	return v.kind == True, !v.doubtful && (v.kind == True || v.kind == False)
}

func (w *walker) conditional(node *syntax.Node) *value {
	condition := w.evaluate(node.Children[0])
	w.use(Checked, condition)
	truth, known := condition.truth()
	var result *value
	for i, arm := range node.Children[1:] {
		if !known || truth == (i == 0) {
			w.branch(func() { result = either(result, w.evaluate(arm)) })
		}
	}
	return result
}
