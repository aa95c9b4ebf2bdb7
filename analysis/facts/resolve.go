package facts

import (
	"slices"
	"strings"

	"solnotice/analysis/syntax"
)

// lookup finds a name where the running code was written.
func (w *walker) lookup(name string) *syntax.Decl {
	return w.program.Lookup(w.frame.decl.File, w.frame.decl.Parent, name)
}

// isBuiltin reports whether node is a global name such as msg, with nothing hiding it.
func (w *walker) isBuiltin(node *syntax.Node, name string) bool {
	return node.Kind == "identifier" && node.Text == name && w.frame.lookup(name) == nil && w.lookup(name) == nil
}

// declarationNamed returns what an expression such as Pkg.Lib names, or nil if it is no such name.
func (w *walker) declarationNamed(node *syntax.Node) *syntax.Decl {
	const longestPath = 4
	root := node
	for range longestPath {
		if root.Kind == "member" {
			root = root.Children[0]
		}
	}
	if root.Kind != "identifier" || w.frame.lookup(root.Text) != nil {
		return nil
	}
	return w.lookup(node.Text)
}

// dispatch returns the members that a plain name may run in the deployed contract.
// They are not sure when a base that is missing could override them.
func (w *walker) dispatch(name string) (candidates []*syntax.Decl, sure bool) {
	owner := w.frame.decl.Parent
	candidates = w.members(owner, name)
	if len(candidates) == 0 || owner.Kind == syntax.Library || w.contract == nil {
		return candidates, true
	}
	w.dispatched[name] = true
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(d *syntax.Decl) bool { return d.Visibility != "private" })
	sure = true
	for _, member := range w.members(w.contract, name) {
		if member.Visibility != "private" {
			candidates = append(candidates, member)
			sure = sure && (!w.isVirtual(member) || member.Parent == w.contract || w.program.Gap(w.contract) == nil)
		}
	}
	return candidates, sure
}

// resolveModifier returns a modifier, the base that a constructor names in the place of one, or nil.
func (w *walker) resolveModifier(name string) (modifier *syntax.Decl, sure bool) {
	decl, sure := w.lookup(name), true
	if decl != nil && decl.Kind.IsContract() {
		return decl, true
	}
	if candidates, dispatchSure := w.dispatch(name); len(candidates) > 0 {
		decl, sure = candidates[0], dispatchSure
	}
	if decl == nil || decl.Kind != syntax.Modifier {
		return nil, false
	}
	return decl, sure
}

// inherited returns the functions that `super.name` may run.
func (w *walker) inherited(name string) (candidates []*syntax.Decl, sure bool) {
	if w.contract == nil {
		return nil, false
	}
	w.usedSuper = true
	order, complete := w.program.Linearize(w.contract)
	w.charge(len(order))
	return w.bounded(name, w.program.Super(w.contract, w.frame.decl.Parent, name)), complete
}

func (w *walker) members(contract *syntax.Decl, name string) []*syntax.Decl {
	return w.bounded(name, w.program.Members(contract, name))
}

// bounded gives up on a name with too many meanings to choose among.
func (w *walker) bounded(name string, overloads []*syntax.Decl) []*syntax.Decl {
	if w.charge(len(overloads)); len(overloads) > maxOverloads {
		w.lose("overloads of " + name)
		return nil
	}
	return overloads
}

// overloadsOf returns a function with the others of its name in its scope.
func (w *walker) overloadsOf(fn *syntax.Decl) []*syntax.Decl {
	if fn.Parent != nil {
		return w.members(fn.Parent, fn.Name)
	}
	return w.bounded(fn.Name, w.program.TopLevel(fn.File, fn.Name))
}

// attached returns the functions of a name that `using` directives offer to a type.
// They are not complete when a directive that applies names a library that is missing.
func (w *walker) attached(typ typeRef, name string) (candidates []*syntax.Decl, complete bool) {
	complete = true
	directives := w.usingDirectives(typ)
	w.charge(len(directives))
	for _, using := range directives {
		target := typeRef{using.Type, using}
		if !w.mayConvert(typ, target) || w.classOf(typ) == contractClass && w.classOf(target) == addressClass {
			continue
		}
		var offered []*syntax.Decl
		if library := w.program.Lookup(using.File, using.Parent, using.Name); library != nil && using.Name != "" {
			offered = w.members(library, name)
		} else if using.Name != "" {
			complete = false
		}
		for _, path := range using.Attached {
			if path == name || strings.HasSuffix(path, "."+name) {
				if fn := w.program.Lookup(using.File, using.Parent, path); fn != nil {
					offered = append(offered, fn)
				}
			}
		}
		for _, fn := range offered {
			candidates = appendNew(candidates, fn)
		}
	}
	return candidates, complete
}

func (w *walker) usingDirectives(typ typeRef) (directives []*syntax.Decl) {
	var scopes []*syntax.Decl
	if owner := w.frame.decl.Parent; owner != nil {
		scopes, _ = w.program.Linearize(owner) // directives were inherited before 0.7
	}
	for _, scope := range scopes {
		directives = append(directives, w.program.Usings(scope.File, scope)...)
	}
	file := w.frame.decl.File
	directives = append(directives, w.program.Usings(file, nil)...)
	if decl := w.declarationOf(typ); decl != nil && decl.File != file {
		for _, using := range w.program.Usings(decl.File, nil) {
			if using.Global {
				directives = append(directives, using)
			}
		}
	}
	return directives
}

// accepting keeps the functions that may take the arguments.
func (w *walker) accepting(candidates []*syntax.Decl, args arguments) (accepting []*syntax.Decl) {
	for _, fn := range candidates {
		if _, ok := args.orderedFor(fn); ok && fn.Kind == syntax.Function {
			accepting = append(accepting, fn)
		}
	}
	if len(accepting) < 2 {
		return accepting
	}
	return slices.DeleteFunc(accepting, func(fn *syntax.Decl) bool {
		values, _ := args.orderedFor(fn)
		return !w.takes(fn, values)
	})
}

// takes reports whether fn's first parameters may take some values.
func (w *walker) takes(fn *syntax.Decl, values []*value) bool {
	for i, v := range values {
		if !w.mayConvert(v.typ, typeRef{fn.Params[i].Type, fn}) {
			return false
		}
	}
	return true
}
