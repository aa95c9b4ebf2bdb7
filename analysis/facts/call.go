package facts

import (
	"slices"
	"unicode"

	"solnotice/analysis/syntax"
)

// arguments are the values of a call. names is set for `f({a: 1})`, and covers the last values.
type arguments struct {
	values []*value
	names  []string
}

func (w *walker) arguments(node *syntax.Node) (args arguments) {
	for _, arg := range node.Children {
		if arg.Kind == "named_argument" {
			args.names, arg = append(args.names, arg.Children[0].Text), arg.Last()
		}
		args.values = append(args.values, w.evaluate(arg))
	}
	return args
}

func (a arguments) after(first *value) arguments {
	return arguments{append([]*value{first}, a.values...), a.names}
}

// orderedFor returns the values in the order of fn's parameters, if they fit them in number and name.
func (a arguments) orderedFor(fn *syntax.Decl) ([]*value, bool) {
	if len(a.values) != len(fn.Params) {
		return nil, false
	}
	positional := len(a.values) - len(a.names)
	ordered := slices.Clone(a.values)
	for i := positional; i < len(ordered); i++ {
		at := slices.Index(a.names, fn.Params[i].Name)
		if at < 0 {
			return nil, false
		}
		ordered[i] = a.values[positional+at]
	}
	return ordered, true
}

func (w *walker) call(node *syntax.Node) *value {
	callee, sent := w.withoutOptions(node.Children[0])
	switch callee.Kind {
	case "identifier":
		return w.callName(callee.Text, node)
	case "member":
		return w.callMember(callee.Children[0], callee.Last().Text, node, sent)
	}
	args := w.arguments(node.Last()).values
	switch {
	case callee.Kind == "elementary_type" && len(args) == 1:
		return convert(args[0], callee.Text)
	case callee.Kind == "new" && callee.Last().Kind == "named_type":
		created := &value{typ: named(callee.Last().Text, w.frame.decl)}
		w.external(created, "new "+callee.Last().Text, args, sent)
		return created
	case callee.Kind == "new":
		return computed()
	}
	return w.unknownCall("call through a variable", args)
}

// withoutOptions strips `{value: v}` and the older `.value(v)` from a callee. sent is nil when there is no value.
func (w *walker) withoutOptions(callee *syntax.Node) (_ *syntax.Node, sent *value) {
	for {
		var options arguments
		switch {
		case callee.Kind == "call_options":
			options = w.arguments(&syntax.Node{Children: callee.Children[1:]})
			callee = callee.Children[0]
		case callee.Kind == "call" && callee.Children[0].Kind == "member" && len(callee.Last().Children) == 1:
			option := callee.Children[0]
			if name := option.Last().Text; name != "value" && name != "gas" {
				return callee, sent
			}
			options = arguments{w.arguments(callee.Last()).values, []string{option.Last().Text}}
			callee = option.Children[0]
		case callee.Kind == "tuple" && len(callee.Children) == 1:
			callee = callee.Children[0]
		default:
			return callee, sent
		}
		if at := slices.Index(options.names, "value"); at >= 0 {
			sent = options.values[at]
		}
	}
}

func convert(v *value, to string) *value {
	switch {
	case holdsAddress(to) || v.kind == Zero:
		return v.as(elementary(to))
	case v.kind == Parameter:
		return v.as(elementary(to)).doubted()
	}
	return computed(v).as(elementary(to))
}

func (w *walker) callName(name string, node *syntax.Node) *value {
	args := w.arguments(node.Last())
	if w.frame.lookup(name) != nil {
		return w.unknownCall("call through a variable", args.values)
	}
	decl := w.lookup(name)
	if decl == nil {
		return w.callUndeclared(name, args)
	}
	if decl.Kind != syntax.Function {
		return w.construct(decl, args)
	}
	candidates, sure := w.dispatch(name)
	if len(candidates) == 0 {
		candidates = w.overloadsOf(decl)
	}
	result := w.callInternal(name, candidates, sure, args, node)
	if name == "_msgSender" && result.kind != Caller {
		return result.with(func(v *value) { *v = value{kind: Caller, typ: v.typ, doubtful: true} }) // or whom a relayer speaks for
	}
	return result
}

// construct handles what looks like a call but names no function: a conversion, a struct, an error or a 0.4 event.
func (w *walker) construct(decl *syntax.Decl, given arguments) *value {
	args, fits := given.orderedFor(decl)
	if !fits {
		args = given.values
	}
	switch {
	case decl.Kind == syntax.Struct && fits:
		return &value{op: structOp, operands: args, params: paramsOf(args), typ: named(decl.Name, decl)}
	case decl.Kind == syntax.Variable:
		return w.unknownCall("call through a variable", args)
	case decl.Kind == syntax.Event:
		w.emit(decl.Name, args)
	case decl.Kind.IsContract() && len(args) == 1:
		return args[0].as(named(decl.Name, decl))
	}
	return computed(args...).as(named(decl.Name, decl))
}

// callUndeclared handles the built-in functions, and names from files that are missing.
func (w *walker) callUndeclared(name string, args arguments) *value {
	values := args.values
	switch name {
	case "keccak256", "sha3", "sha256", "ripemd160", "blockhash", "blobhash", "erc7201":
		return computed(values...).as(elementary("bytes32"))
	case "addmod", "mulmod", "gasleft", "type":
		return computed(values...)
	case "ecrecover":
		w.use(Checked, values...)
		return computed().as(elementary("address"))
	case "revert":
		w.ended = true
		return computed()
	case "_msgSender":
		return &value{kind: Caller, typ: elementary("address"), doubtful: true}
	}
	switch {
	case len(values) == 0:
	case name == "require" || name == "assert":
		w.require(values[0])
		return computed()
	case name == "payable":
		return values[0].as(elementary("address payable"))
	case name == "selfdestruct" || name == "suicide":
		w.sendETH(values[0], &value{kind: OwnBalance})
		w.halts++
		w.ended = true
		return computed()
	case namedLikeType(name) && len(values) == 1:
		return values[0].as(named(name, w.frame.decl)).doubted()
	}
	return w.callInternal(name, nil, true, args, nil)
}

func namedLikeType(name string) bool { return unicode.IsUpper(rune(name[0])) }

func (w *walker) require(condition *value) {
	w.use(Checked, condition)
	if truth, known := condition.truth(); known && !truth {
		w.ended = true
	}
	w.assume(condition, true, w.certain())
}

func (w *walker) callMember(owner *syntax.Node, name string, node *syntax.Node, sent *value) *value {
	switch scope := w.declarationNamed(owner); {
	case w.isBuiltin(owner, "super"):
		candidates, sure := w.inherited(name)
		return w.callInternal(name, candidates, sure, w.arguments(node.Last()), node)
	case w.isBuiltin(owner, "abi"), owner.Kind == "elementary_type":
		return computed(w.arguments(node.Last()).values...)
	case scope != nil && scope.Kind == syntax.ValueType:
		return computed(w.arguments(node.Last()).values...)
	case scope != nil && scope.Kind.IsContract():
		return w.callQualified(name, w.members(scope, name), node)
	case scope == nil:
		if decl := w.declarationNamed(node.Children[0]); decl != nil && decl.Parent == nil {
			return w.callQualified(name, w.overloadsOf(decl), node) // through an imported file
		}
		if owner.Kind == "identifier" && namedLikeType(owner.Text) && w.frame.lookup(owner.Text) == nil {
			args := w.arguments(node.Last())
			if w.recogniseHelper(name, args) {
				return computed()
			}
			return w.unknownCall("unknown function "+owner.Text+"."+name, args.values)
		}
	}
	receiver := w.locate(owner)
	return w.callOn(receiver, name, w.arguments(node.Last()), node, sent)
}

func (w *walker) callQualified(name string, members []*syntax.Decl, node *syntax.Node) *value {
	args := w.arguments(node.Last())
	if len(members) > 0 && members[0].Kind != syntax.Function {
		return w.construct(members[0], args)
	}
	return w.callInternal(name, members, true, args, node)
}

var safeMath = map[string]string{"add": "+", "sub": "-", "mul": "*", "div": "/", "mod": "%"}

// callOn handles `receiver.name(args)`: an array's own function, an attached function or an external call.
func (w *walker) callOn(receiver *value, name string, args arguments, node *syntax.Node, sent *value) *value {
	class := w.classOf(receiver.typ)
	if receiver.pointer && (class == arrayClass || class == dataClass || class == unknownClass) && len(args.values) < 2 {
		switch name {
		case "push":
			w.write(receiver, Pushed, tuple(args.values))
			return w.selection(receiver, receiver.typ.element(), func(v *value) { v.keys = append(slices.Clip(v.keys), computed()) })
		case "pop":
			w.write(receiver, Popped, computed())
			return computed()
		}
	}
	if class != declaredClass {
		w.read(receiver)
	}
	if contract := w.declarationOf(receiver.typ); contract != nil && class == contractClass {
		if members := w.members(contract, name); len(members) > 0 {
			return w.callExternal(receiver, name, members, args, sent)
		}
	}
	attached, complete := w.attached(receiver.typ, name)
	attached = slices.DeleteFunc(w.accepting(attached, args.after(receiver)), func(fn *syntax.Decl) bool {
		return !w.takes(fn, []*value{receiver})
	})
	isAccount := class == addressClass || class == contractClass || class == unknownClass
	switch op := safeMath[name]; {
	case op != "" && len(args.values) > 0 && (class == numberClass || class == unknownClass && !receiver.pointer):
		return w.combine(receiver, op, args.values[0])
	case len(attached) > 0:
		return w.callInternal(name, attached, true, args.after(receiver), node)
	case isAccount && sendsETH(name) && !complete && w.recogniseHelper(name, args.after(receiver)):
		return computed()
	case isAccount:
		if !complete && movementKinds[verb(name)] == 0 && !slices.Contains([]string{"call", "staticcall", "send"}, name) {
			w.gap("unknown function " + name) // it may be the missing library's
		}
		return w.callExternal(receiver, name, nil, args, sent)
	}
	return w.unknownCall("unknown function "+name, args.after(receiver).values)
}

func (w *walker) unknownCall(reason string, args []*value) *value {
	w.lose(reason)
	w.use(Passed, args...)
	return computed(args...)
}

func (w *walker) callInternal(name string, candidates []*syntax.Decl, sure bool, args arguments, node *syntax.Node) *value {
	candidates = w.accepting(candidates, args)
	if len(candidates) == 0 {
		if len(args.names) == 0 {
			w.recognise(name, &value{kind: This}, true, args.values)
		}
		return w.unknownCall("unknown function "+name, args.values)
	}
	if len(candidates) > 1 {
		if !slices.ContainsFunc(candidates, func(fn *syntax.Decl) bool { return fn.Mutability != "pure" }) {
			w.use(Passed, args.values...)
			return computed(args.values...)
		}
		return w.unknownCall("overloads of "+name, args.values)
	}
	fn := candidates[0]
	values, _ := args.orderedFor(fn)
	w.noteCallee(fn, node)
	defer func(before bool) { w.inOwnTokenCall = before }(w.inOwnTokenCall)
	if w.recogniseInternal(fn, values) {
		return computed()
	}
	if !sure {
		w.lose("missing base of " + w.contract.Name)
	}
	if w.ended || !w.canEnter(fn) {
		w.use(Passed, values...)
		return computed(values...).as(resultType(fn))
	}
	return tuple(w.enter(fn, values))
}

func (w *walker) noteCallee(fn *syntax.Decl, call *syntax.Node) {
	if !w.frame.inBody {
		return
	}
	w.facts.Callees = appendNew(w.facts.Callees, fn)
	body := w.subject.BodyTree().Children
	if len(body) == 1 && len(body[0].Children) == 1 && body[0].Children[0] == call {
		w.facts.Wraps = fn
	}
}

func resultType(fn *syntax.Decl) typeRef {
	if len(fn.Returns) != 1 {
		return typeRef{}
	}
	return typeRef{fn.Returns[0].Type, fn}
}

// callExternal records a call to another contract. members are what its type declares under that name, if known.
func (w *walker) callExternal(target *value, name string, members []*syntax.Decl, args arguments, sent *value) *value {
	values, result := args.values, computed()
	if declared := w.accepting(members, args); len(declared) == 1 {
		values, _ = args.orderedFor(declared[0])
		values, args.names, result = typedFor(declared[0], values), nil, result.as(resultType(declared[0]))
	}
	switch {
	case (name == "transfer" || name == "send") && len(values) == 1 && len(members) == 0:
		w.sendETH(target, values[0])
		return result
	case name == "delegatecall" || name == "callcode":
		w.wroteUnknown = true
		w.gap("delegatecall")
	case name == "balanceOf" && len(values) == 1 && values[0].kind == This:
		result = &value{kind: OwnBalance, typ: elementary("uint256")}
	case len(args.names) == 0:
		w.recognise(name, target, false, values)
	}
	w.external(target, name, values, sent)
	return result
}

func (w *walker) external(target *value, name string, args []*value, sent *value) {
	if sent != nil {
		w.sendETH(target, sent)
	}
	w.wroteUnknown = w.wroteUnknown || target.kind == This
	w.use(Target, target)
	w.use(Passed, args...)
	w.facts.Calls = append(w.facts.Calls, Call{w.export(target), name, w.exportAll(args)})
}

// typedFor gives values the types of fn's parameters.
func typedFor(fn *syntax.Decl, values []*value) []*value {
	typed := make([]*value, len(values))
	for i, v := range values {
		typed[i] = v.as(typeRef{fn.Params[i].Type, fn})
	}
	return typed
}
