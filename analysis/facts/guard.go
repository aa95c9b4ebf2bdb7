package facts

import (
	"slices"
	"strings"

	"solnotice/analysis/syntax"
)

// GuardKind says what a guard demands.
type GuardKind uint8

// The kinds of guard.
const (
	CallerIs          GuardKind = iota + 1 // the address in the state or constant Name
	CallerIsParameter                      // the parameter Name
	CallerIsThis
	CallerIsIn       // the mapping or set Name
	CallerHasRole    // the role constant Name
	CallerAdminsRole // the admin role of the role in parameter Name
	FlagIsSet        // the boolean state Name
	FlagIsClear
)

// Guard is a condition without which the call reverts. It is about the state as the call finds it.
type Guard struct {
	Kind GuardKind
	Name string
}

// assume learns from a condition having some truth. If that is so in every successful call, it may be a guard.
func (w *walker) assume(condition *value, truth, always bool) {
	if condition.doubtful || !w.step() {
		return
	}
	operands := condition.operands
	switch op := condition.op; {
	case op == "!":
		w.assume(operands[0], !truth, always)
	case op == "&&" && truth, op == "||" && !truth:
		w.assume(operands[0], truth, always)
		w.assume(operands[1], truth, always)
	case op == "==" || op == "!=":
		w.assumeEqual(operands[0], operands[1], truth == (op == "=="), always)
		w.assumeEqual(operands[1], operands[0], truth == (op == "=="), always)
	case condition.kind != State || !always:
	case len(condition.keys) == 0 && truth:
		w.guard(FlagIsSet, stateName(condition))
	case len(condition.keys) == 0:
		w.guard(FlagIsClear, stateName(condition))
	case truth:
		w.guardMembership(condition)
	}
}

func (w *walker) assumeEqual(a, b *value, equal, always bool) {
	if a.doubtful || b.doubtful {
		return
	}
	switch {
	case b.kind == True || b.kind == False:
		w.assume(a, equal == (b.kind == True), always)
	case b.kind == Zero && !equal && a.kind == Parameter && a.whole():
		w.nonZero |= a.params
	case !always:
	case b.kind == Zero && !equal && a.kind == State && isSetIndex(a):
		w.guardMembership(a)
	case b.kind != Caller || !equal || len(a.keys) > 0:
	case a.kind == This:
		w.guard(CallerIsThis, "")
	case a.kind == Parameter && a.whole() && w.isAddressParameter(a.name):
		w.guard(CallerIsParameter, a.name)
	case a.kind == State || a.kind == Constant:
		w.guard(CallerIs, stateName(a))
	}
}

func (w *walker) isAddressParameter(name string) bool {
	return slices.ContainsFunc(w.subject.Params, func(param syntax.Param) bool {
		class := w.classOf(typeRef{param.Type, w.subject})
		return param.Name == name && (class == addressClass || class == contractClass)
	})
}

// isSetIndex recognises the position of a value in an enumerable set, which is zero for a stranger.
func isSetIndex(state *value) bool {
	return len(state.fields) > 0 && slices.Contains([]string{"_indexes", "_positions"}, state.fields[len(state.fields)-1])
}

// guardMembership handles state that must hold an entry for its last key.
func (w *walker) guardMembership(entry *value) {
	keys := entry.keys
	if len(keys) == 0 || keys[len(keys)-1].kind != Caller || slices.ContainsFunc(keys, func(k *value) bool { return k.doubtful }) {
		return
	}
	// The fields inside a set are its library's business, and the rest name it.
	set := entry.with(func(v *value) {
		v.fields = slices.DeleteFunc(slices.Clone(v.fields), func(field string) bool {
			return slices.Contains([]string{"_inner", "_indexes", "_positions", "bearer"}, field)
		})
	})
	name, role := stateName(set), keys[0]
	switch {
	case len(keys) == 1:
		w.guard(CallerIsIn, name)
	case len(keys) > 2 || !isRoleTable(name):
	case role.kind == Constant || role.kind == State && role.whole():
		w.guard(CallerHasRole, role.name)
	case role.kind == State && len(role.keys) == 1 && strings.HasSuffix(role.path(), "_roles.adminRole"):
		if of := role.keys[0]; of.kind == Parameter && of.whole() && !of.doubtful {
			w.guard(CallerAdminsRole, of.name)
		}
	}
}

func isRoleTable(name string) bool {
	return slices.Contains([]string{"roles", "roles members", "roles has role", "has role"}, strings.Join(words(name), " "))
}

// stateName leaves out the type of a struct at a computed slot, which only says where the fields are kept.
func stateName(v *value) string {
	if v.slot {
		return strings.Join(v.fields, ".")
	}
	return v.path()
}

func (w *walker) guard(kind GuardKind, name string) {
	w.facts.Guards = appendNew(w.facts.Guards, Guard{kind, name})
}
