package facts

import (
	"slices"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

// The bounds of one walk. Real functions stay far below them.
const (
	maxSteps     = 30_000
	maxCallDepth = 32
	maxOverloads = 1000 // console.log has some 380
	itemsPerStep = 16   // of a list that is only looked through
)

// walker runs a function once, on symbols, taking every branch that may run and entering every internal call.
// It enters only trees without syntax errors, so it can rely on the shapes in the grammar.
type walker struct {
	program  *program.Program
	subject  *syntax.Decl // the function asked about
	contract *syntax.Decl // the one that is taken to be deployed, which decides virtual calls; nil for a free function
	facts    *Facts
	steps    int

	frame *frame
	stack []*syntax.Decl
	trail []assignment // to local variables, for merging after a branch

	ended    bool     // the path being walked has reverted, returned or jumped
	branches int      // how many branches are open
	exits    int      // the returns and jumps seen in the running function
	skipped  bool     // a return in a running function may have skipped this point
	halts    int      // the places seen that may end the whole call with success
	nonZero  paramSet // addresses known not to be zero on this path

	written        map[string]bool // state variables, by name
	wroteUnknown   bool
	inOwnTokenCall bool
	dispatched     map[string]bool // the names that an heir could override
	usedSuper      bool
}

// frame is a running function or modifier.
type frame struct {
	decl        *syntax.Decl
	locals      []*local // innermost last
	results     []*local
	returned    []*value // merged over the returns so far
	returns     int      // how many were seen
	placeholder func()   // runs what `_` stands for
	inBody      bool     // it is the body of the function asked about, or is called from there
}

func walk(p *program.Program, fn, contract *syntax.Decl) *walker {
	w := &walker{
		program: p, subject: fn, contract: contract, facts: &Facts{}, frame: &frame{decl: fn},
		written: map[string]bool{}, dispatched: map[string]bool{fn.Name: true},
	}
	args := make([]*value, len(fn.Params))
	for i, param := range fn.Params {
		w.facts.Params = append(w.facts.Params, Param{Name: param.Name})
		args[i] = &value{kind: Parameter, name: param.Name, params: 1 << i}
	}
	if !w.canEnter(fn) {
		return w
	}
	results := w.enter(fn, args)
	w.use(Returned, results...)
	w.facts.Returns = w.exportAll(results)
	w.facts.AlwaysReverts = w.ended && w.halts == 0
	w.markUnused(fn)
	return w
}

func (w *walker) markUnused(fn *syntax.Decl) {
	from := fn.Body.Start
	if len(fn.Modifiers) > 0 {
		from = fn.Modifiers[0].Span.Start
	}
	code, words := fn.File.Text[from:fn.Body.End], map[string]bool{}
	for _, token := range syntax.Tokens(code) {
		words[code[token.Span.Start:token.Span.End]] = true
	}
	for i, param := range w.facts.Params {
		if !words[param.Name] && param.Roles == 0 {
			w.facts.Params[i].Roles = Unused
		}
	}
}

// certain reports whether every successful call passes through the point being walked.
func (w *walker) certain() bool { return w.branches == 0 && !w.skipped && w.halts == 0 }

func (w *walker) gap(reason string) { w.facts.Gaps = appendNew(w.facts.Gaps, reason) }

// lose records code that is not followed. It might do anything, even end the call with success.
func (w *walker) lose(reason string) {
	w.gap(reason)
	w.wroteUnknown = true
	w.halts++
}

// step reports whether the walk may go on.
func (w *walker) step() bool {
	if w.steps++; w.steps > maxSteps {
		w.lose("too much code")
		return false
	}
	return true
}

// charge counts the cost of looking through a list.
func (w *walker) charge(items int) { w.steps += items / itemsPerStep }

func (w *walker) canEnter(decl *syntax.Decl) bool {
	switch body := decl.BodyTree(); {
	case body == nil:
		w.lose("no body for " + decl.Name)
	case decl.Broken || body.Broken:
		w.lose("syntax error in " + decl.Name)
	case len(w.stack) >= maxCallDepth:
		w.lose("too much code")
	case decl.Kind != syntax.Modifier && slices.Contains(w.stack, decl):
		w.lose("recursion in " + decl.Name)
	default:
		return true
	}
	return false
}

// enter runs a function inside its modifiers, and returns its results.
func (w *walker) enter(fn *syntax.Decl, args []*value) []*value {
	f := w.newFrame(fn, args)
	w.stack = append(w.stack, fn)
	w.runModifiers(f, fn.Modifiers)
	w.stack = w.stack[:len(w.stack)-1]
	results := make([]*value, len(f.results))
	for i, result := range f.results {
		results[i] = &value{typ: result.typ}
		// A modifier that skips the body leaves the results zero.
		if f.returned != nil {
			results[i] = result.holding(f.returned[i]).with(func(v *value) { v.doubtful = v.doubtful || len(fn.Modifiers) > 0 })
		}
	}
	return results
}

func (w *walker) runModifiers(f *frame, modifiers []syntax.Invocation) {
	caller := w.frame
	w.frame = f
	defer func() { w.frame = caller }()
	if len(modifiers) == 0 {
		f.inBody = f.inBody || len(w.stack) == 1
		w.runBody(f)
		f.inBody = f.inBody && len(w.stack) > 1
		return
	}
	var args []*value
	for _, arg := range modifiers[0].Args {
		args = append(args, w.evaluate(f.decl.File.ExpressionTree(arg)))
	}
	rest := func() { w.runModifiers(f, modifiers[1:]) }
	modifier, sure := w.resolveModifier(modifiers[0].Name)
	if modifier != nil && modifier.Kind.IsContract() {
		w.gap("constructor of " + modifier.Name)
	} else if modifier == nil || len(modifier.Params) != len(args) {
		w.lose("unknown modifier " + modifiers[0].Name)
	} else if w.step() && w.canEnter(modifier) {
		if !sure {
			w.lose("missing base of " + w.contract.Name)
		}
		inner := w.newFrame(modifier, args)
		inner.placeholder = rest
		w.frame = inner
		w.runBody(inner)
		return
	}
	w.use(Passed, args...)
	rest()
}

// runBody leaves the path ended only if no way out of the body was seen.
func (w *walker) runBody(f *frame) {
	exits, skipped, nonZero := w.exits, w.skipped, w.nonZero
	w.exits = 0
	w.statement(f.decl.BodyTree())
	if !w.ended {
		f.leave()
	}
	if w.exits > 0 {
		w.ended, w.nonZero = false, nonZero
	}
	w.exits, w.skipped = exits, skipped
}

func (f *frame) leave() {
	if f.returned == nil {
		f.returned = make([]*value, len(f.results))
	}
	for i, result := range f.results {
		f.returned[i] = either(f.returned[i], result.value)
	}
}

// outcome says how a branch ends.
type outcome uint8

const (
	fallsThrough outcome = iota
	leaves               // by a return or a jump, on some path
	reverts              // on every path
)

// branch walks code that may not run, and then forgets what only that code established.
func (w *walker) branch(run func()) outcome {
	before, assignments := *w.facts, len(w.trail)
	ended, exits, halts, nonZero := w.ended, w.exits, w.halts, w.nonZero
	w.branches++
	run()
	w.branches--
	result := fallsThrough
	switch {
	case w.ended && w.exits == exits && w.halts == halts:
		result = reverts
		w.facts.Writes, w.facts.Movements, w.facts.Events = before.Writes, before.Movements, before.Events
		w.facts.Calls, w.facts.Callees = before.Calls, before.Callees
	case w.ended:
		result = leaves
	}
	for _, a := range w.trail[assignments:] {
		a.local.value = either(a.old, a.local.value)
	}
	w.charge(len(w.trail) - assignments) // nested branches merge the same assignments again
	w.ended, w.nonZero = ended, nonZero
	return result
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
