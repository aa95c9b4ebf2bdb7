package facts

import (
	"strings"

	"solnotice/analysis/syntax"
	"solnotice/internal/lazy"
)

// assembly notes what a Yul block may do, without following its control flow.
func (w *walker) assembly(block *syntax.Node) {
	guard := w.slotGuard(block)
	var mentioned []*value
	var assigned []*local
	for node := range block.All() {
		if !w.step() {
			return
		}
		switch node.Kind {
		case "yul_assignment":
			for _, target := range node.Children[:len(node.Children)-1] {
				// Setting the slot of a pointer that has none yet leaves it a struct at a computed slot.
				if l := w.frame.lookup(target.Children[0].Text); l != nil && !l.value.slot {
					assigned = append(assigned, l)
				}
			}
		case "yul_stack_assignment":
			w.lose("assembly")
		case "yul_path", "yul_call":
			if l := w.frame.lookup(node.Children[0].Text); l != nil && node.Kind == "yul_path" {
				mentioned = append(mentioned, l.value)
			} else {
				w.opcode(node.Children[0].Text)
			}
		}
	}
	if guard != "" && w.certain() && !w.wroteUnknown {
		w.guard(CallerIs, guard)
	}
	w.use(Passed, mentioned...)
	from := computed(mentioned...)
	for _, l := range assigned {
		w.blur(l, from)
	}
	w.ended = w.ended || endsPath(block)
}

var callerIsNotInSlot = lazy.Pattern(`^iszero\(eq\(caller\(\),sload\((\w+)\)\)\)$`)

// slotGuard recognises a block that opens by reverting unless the caller is the address in a constant slot, as
// Solady's Ownable does. It returns what the slot is named after, or "".
func (w *walker) slotGuard(block *syntax.Node) string {
	if len(block.Children) == 0 || block.Children[0].Kind != "yul_if" {
		return ""
	}
	check := block.Children[0]
	match := callerIsNotInSlot().FindStringSubmatch(strings.Join(strings.Fields(check.Children[0].Text), ""))
	if match == nil || !endsPath(check.Last()) || w.identifier(match[1]).kind != Constant {
		return ""
	}
	if name, named := strings.CutSuffix(match[1], "_SLOT"); named {
		return name
	}
	return ""
}

func endsPath(block *syntax.Node) bool {
	for _, statement := range block.Children {
		if statement.Kind == "yul_call" {
			switch statement.Children[0].Text {
			case "revert", "invalid", "return", "stop":
				return true
			}
		}
	}
	return false
}

func (w *walker) opcode(name string) {
	switch name {
	case "return", "stop":
		w.halts++
	case "selfdestruct", "suicide", "jump", "jumpi":
		w.lose("assembly")
	case "sstore", "delegatecall", "callcode":
		w.wroteUnknown = true
		w.gap("assembly")
	case "sload", "tload", "tstore", "call", "create", "create2", "log0", "log1", "log2", "log3", "log4":
		w.gap("assembly")
	}
}
