package facts

import (
	"slices"
	"strings"
)

// value is what the walker knows about an expression. It is never changed once it is shared.
type value struct {
	kind   ValueKind
	name   string
	params paramSet
	typ    typeRef

	fields  []string // selected from a parameter or from state
	keys    []*value
	pointer bool // writing into it writes storage
	slot    bool // the state is a struct at a computed slot, and name is its type's

	op       string // the operator that made it, if any
	operands []*value

	// doubtful marks a value whose kind is a good guess, or state that this call may already have changed.
	doubtful bool
}

// The operators of values that only group others.
const (
	tupleOp  = ","
	structOp = "{}" // its operands are in the order of the fields
)

// paramSet has a bit for each of the first 64 parameters, which is more than the EVM's stack allows.
type paramSet uint64

func paramsOf(values []*value) (set paramSet) {
	for _, v := range values {
		set |= v.params
	}
	return set
}

// computed returns an unknown value that depends on others.
func computed(from ...*value) *value { return &value{params: paramsOf(from)} }

func boolean(b bool) *value {
	if b {
		return &value{kind: True, typ: elementary("bool")}
	}
	return &value{kind: False, typ: elementary("bool")}
}

func tuple(parts []*value) *value {
	if len(parts) == 1 {
		return parts[0]
	}
	return &value{op: tupleOp, operands: parts, params: paramsOf(parts)}
}

// part returns the value that slot i of n receives from v.
func (v *value) part(i, n int) *value {
	switch {
	case n == 1:
		return v
	case v.op == tupleOp && len(v.operands) == n:
		return v.operands[i]
	}
	return computed(v)
}

// with returns a changed copy.
func (v *value) with(change func(*value)) *value {
	changed := *v
	change(&changed)
	return &changed
}

func (v *value) as(typ typeRef) *value { return v.with(func(v *value) { v.typ = typ }) }
func (v *value) doubted() *value       { return v.with(func(v *value) { v.doubtful = true }) }

// path names state or a parameter with its fields.
func (v *value) path() string { return strings.Join(append([]string{v.name}, v.fields...), ".") }

// whole reports whether no field or element has been selected.
func (v *value) whole() bool { return len(v.fields)+len(v.keys) == 0 }

// resembles reports whether two values are spelled alike, as both sides of `a[k] = a[k] + 1` are.
func (v *value) resembles(other *value) bool {
	return v.kind == other.kind && v.name == other.name && slices.Equal(v.fields, other.fields) &&
		slices.EqualFunc(v.keys, other.keys, func(a, b *value) bool { return a.kind == b.kind && a.name == b.name })
}

// either returns what is known of a value that may be a or b. A nil a stands for no value so far.
func either(a, b *value) *value {
	switch {
	case a == nil || a == b:
		return b
	case a.kind != Other && len(a.keys) == 0 && a.resembles(b):
		return a.with(func(v *value) { v.doubtful = a.doubtful || b.doubtful })
	}
	return &value{params: a.params | b.params, typ: a.typ, pointer: a.pointer || b.pointer}
}

func (w *walker) export(v *value) Value {
	exported := Value{Kind: v.kind, Name: v.name}
	if v.kind == State {
		exported.Name = v.path()
	}
	for i, param := range w.facts.Params {
		if v.params>>i&1 == 1 {
			exported.Params = append(exported.Params, param.Name)
		}
	}
	return exported
}

func (w *walker) exportAll(values []*value) (exported []Value) {
	for _, v := range values {
		exported = append(exported, w.export(v))
	}
	return exported
}

// use gives a role to the parameters behind some values.
func (w *walker) use(role Role, values ...*value) {
	set := paramsOf(values)
	for i := range w.facts.Params {
		if set>>i&1 == 1 && w.canPlay(i, role) {
			w.facts.Params[i].Roles |= role
		}
	}
}

// canPlay rules out roles that a parameter only feeds, as an index does a recipient, or an address a price.
func (w *walker) canPlay(param int, role Role) bool {
	switch w.classOf(typeRef{w.subject.Params[param].Type, w.subject}) {
	case numberClass:
		return !role.Has(Recipient | Source | Spender | Token | Target)
	case boolClass:
		return !role.Has(Recipient | Source | Spender | Token | Target | Amount)
	case addressClass, contractClass:
		return role != Amount
	}
	return true
}
