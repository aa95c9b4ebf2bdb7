package retrieval

import (
	"fmt"

	"solnotice/analysis/facts"
	"solnotice/inference/english"
)

var (
	reverseChange = map[facts.Change]facts.Change{
		facts.Increased: facts.Decreased, facts.Decreased: facts.Increased, facts.Pushed: facts.Popped, facts.Popped: facts.Pushed,
	}
	reverseFlag = map[facts.ValueKind]facts.ValueKind{facts.True: facts.False, facts.False: facts.True}
)

// effects spells what a function does in a form that can be compared, and also what would undo it.
// rename maps its parameters to those of the function that it is compared with.
func effects(f *facts.Facts, rename func(string) string) (done, undone english.Set) {
	done, undone = english.Set{}, english.Set{}
	value := func(v facts.Value) string {
		if v.Kind == facts.Parameter {
			return rename(v.Name)
		}
		return fmt.Sprint(v.Kind, plainName(v.Name))
	}
	values := func(all []facts.Value) (spelled []string) {
		for _, v := range all {
			spelled = append(spelled, value(v))
		}
		return spelled
	}
	for _, w := range f.Writes {
		place := fmt.Sprintln("write", plainName(w.Variable), values(w.Keys))
		done[fmt.Sprintln(place, w.Change, value(w.Value))] = true
		if flag, ok := reverseFlag[w.Value.Kind]; ok {
			undone[fmt.Sprintln(place, w.Change, value(facts.Value{Kind: flag}))] = true
		} else if change, ok := reverseChange[w.Change]; ok {
			undone[fmt.Sprintln(place, change, value(w.Value))] = true
		}
	}
	for _, m := range f.Movements {
		done[fmt.Sprintln("move", m.Kind == facts.Approval, m.ETH, value(m.Token), value(m.From), value(m.To))] = true
		undone[fmt.Sprintln("move", m.Kind == facts.Approval, m.ETH, value(m.Token), value(m.To), value(m.From))] = true
	}
	for _, c := range f.Calls {
		done[fmt.Sprintln("call", value(c.Target), c.Name)] = true
	}
	done[fmt.Sprintln("return", values(f.Returns), f.AlwaysReverts)] = true
	return done, undone
}
