package facts

import (
	"strings"

	"solnotice/analysis/syntax"
)

func (w *walker) assignment(target *syntax.Node, op string, v *value) *value {
	switch {
	case target.Kind == "tuple":
		targets := slots(target)
		for i, slot := range targets {
			if slot != nil {
				w.assignment(slot, op, v.part(i, len(targets)))
			}
		}
	case op == "=":
		w.store(target, Assigned, v)
	default:
		old := w.evaluate(target)
		v = w.combine(old, strings.TrimSuffix(op, "="), v)
		w.storeAt(target, old, Assigned, v)
	}
	return v
}

func (w *walker) store(target *syntax.Node, change Change, v *value) {
	for target.Kind == "tuple" && len(target.Children) == 1 {
		target = target.Children[0]
	}
	w.storeAt(target, w.locate(target), change, v)
}

// storeAt writes v to target, which has been evaluated to place.
func (w *walker) storeAt(target *syntax.Node, place *value, change Change, v *value) {
	root := w.rootLocal(target)
	switch {
	case root != nil && target.Kind == "identifier":
		w.set(root, v)
	case place.pointer:
		w.write(place, change, v)
	case root != nil:
		w.blur(root, v)
	case place.kind == Other:
		w.use(Stored, v)
		w.unknownWrite()
	}
}

func (w *walker) unknownWrite() {
	w.wroteUnknown = true
	w.gap("write to unknown storage")
}

func (w *walker) write(place *value, change Change, v *value) {
	if change == Assigned {
		change, v = relativeChange(place, v)
	}
	if change == Increased || change == Decreased {
		w.use(Amount, v)
	} else {
		w.use(Stored, v)
	}
	if place.kind != State {
		w.unknownWrite()
		return
	}
	w.written[place.name] = true
	w.facts.Writes = append(w.facts.Writes, Write{place.path(), w.exportAll(place.keys), change, w.export(v), w.certain()})
}

// relativeChange reads `x = x + a` as an increase by a, and likewise a decrease and a toggle.
func relativeChange(place, v *value) (Change, *value) {
	switch {
	case v.op == "!" && v.operands[0].resembles(place):
		return Toggled, computed()
	case len(v.operands) != 2:
	case v.op == "+" && v.operands[0].resembles(place):
		return Increased, v.operands[1]
	case v.op == "+" && v.operands[1].resembles(place):
		return Increased, v.operands[0]
	case v.op == "-" && v.operands[0].resembles(place):
		return Decreased, v.operands[1]
	}
	return Assigned, v
}
