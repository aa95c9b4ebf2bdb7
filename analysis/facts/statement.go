package facts

import "solnotice/analysis/syntax"

func (w *walker) statement(node *syntax.Node) {
	if w.ended || !w.step() {
		return
	}
	switch node.Kind {
	case "block", "unchecked":
		w.scoped(func() {
			for _, child := range node.Children {
				w.statement(child)
			}
		})
	case "expression_statement":
		if node.Children[0].Text == "_" && w.frame.placeholder != nil {
			w.frame.placeholder()
		} else {
			w.evaluate(node.Children[0])
		}
	case "variable_statement":
		w.variableStatement(node)
	case "if":
		w.ifStatement(node)
	case "for", "while", "do_while":
		w.scoped(func() { w.loop(node) })
	case "try":
		w.tryStatement(node)
	case "return":
		w.returnStatement(node)
	case "emit":
		w.emit(node.Children[0].Last().Text, w.arguments(node.Last()).values)
	case "revert", "throw":
		w.ended = true
	case "break", "continue":
		w.ended = true
		w.exits++
	case "assembly":
		w.assembly(node.Last())
	default:
		w.evaluate(node) // the condition or the step of a loop
	}
}

func (w *walker) scoped(run func()) {
	f := w.frame
	visible := len(f.locals)
	run()
	f.locals = f.locals[:visible]
}

func (w *walker) variableStatement(node *syntax.Node) {
	declared := node.Children[0]
	if len(node.Children) == 1 {
		w.declare(declared, nil)
		return
	}
	initial, variables := w.evaluate(node.Last()), []*syntax.Node{declared}
	if declared.Kind == "variable_tuple" {
		variables = slots(declared)
	}
	for i, variable := range variables {
		if variable != nil {
			w.declare(variable, initial.part(i, len(variables)))
		}
	}
}

func (w *walker) ifStatement(node *syntax.Node) {
	condition := w.evaluate(node.Children[0])
	w.use(Checked, condition)
	arm := func(truth bool) {
		w.assume(condition, truth, false)
		if truth {
			w.statement(node.Children[1])
		} else if len(node.Children) > 2 {
			w.statement(node.Children[2])
		}
	}
	if truth, known := condition.truth(); known {
		arm(truth)
		return
	}
	certain := w.certain()
	then := w.branch(func() { arm(true) })
	if then == reverts {
		w.assume(condition, false, certain)
		arm(false)
		return
	}
	otherwise := w.branch(func() { arm(false) })
	if otherwise == reverts {
		w.assume(condition, true, certain)
	}
	w.ended = w.ended || then != fallsThrough && otherwise != fallsThrough
}

func (w *walker) loop(node *syntax.Node) {
	parts := node.Children
	if node.Kind == "for" && parts[0].Kind == "variable_statement" {
		w.statement(parts[0])
		parts = parts[1:]
	}
	w.blurAssignedIn(node)
	exits, returns := w.exits, w.frame.returns
	for _, part := range parts {
		w.branch(func() { w.statement(part) })
	}
	if w.frame.returns == returns {
		w.exits = exits // break and continue lead no further than here
	}
}

func (w *walker) tryStatement(node *syntax.Node) {
	w.branch(func() { w.evaluate(node.Children[0]) }) // its failure does not undo the rest
	var declared *syntax.Node
	for _, part := range node.Children[1:] {
		block := part
		switch part.Kind {
		case "returns":
			declared = part.Child("parameters")
			continue
		case "catch":
			declared, block = part.Child("parameters"), part.Last()
		}
		w.scoped(func() {
			if declared != nil {
				for _, param := range declared.Children {
					if name := param.Child("identifier"); name != nil {
						w.frame.locals = append(w.frame.locals, newLocal(name.Text, typeRef{}, ""))
					}
				}
			}
			w.branch(func() { w.statement(block) })
		})
	}
}

func (w *walker) returnStatement(node *syntax.Node) {
	f := w.frame
	if len(node.Children) > 0 {
		returned := w.evaluate(node.Children[0])
		if w.ended {
			return
		}
		for i, result := range f.results {
			w.set(result, returned.part(i, len(f.results)))
		}
	}
	f.leave()
	f.returns++
	w.exits++
	w.ended, w.skipped = true, true
}

func (w *walker) emit(event string, args []*value) {
	w.use(Emitted, args...)
	w.facts.Events = appendNew(w.facts.Events, event)
}
