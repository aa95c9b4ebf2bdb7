package facts

import (
	"slices"
	"strings"

	"solnotice/analysis/syntax"
)

// verb returns a function's name without the decoration that token libraries add.
func verb(name string) string {
	name = strings.ToLower(strings.Trim(name, "_"))
	return strings.TrimPrefix(strings.TrimPrefix(name, "safe"), "force")
}

var movementKinds = map[string]MovementKind{
	"transfer": Transfer, "transferfrom": Transfer, "mint": Mint, "burn": Burn, "burnfrom": Burn, "approve": Approval,
}

func sendsETH(name string) bool {
	return slices.Contains([]string{"sendvalue", "transfereth", "transfernative"}, verb(name))
}

// recogniseInternal records the movement that a function's name and parameters stand for. It reports whether that
// says it all, as it does for a library's wrapper around a low-level call.
func (w *walker) recogniseInternal(fn *syntax.Decl, values []*value) bool {
	if len(values) == 0 || movementKinds[verb(fn.Name)] == 0 && !sendsETH(fn.Name) {
		return false
	}
	values = typedFor(fn, values)
	first, class := strings.ToLower(fn.Params[0].Name), w.classOf(values[0].typ)
	takesToken := class == contractClass || class == addressClass && (strings.Contains(first, "token") || strings.Contains(first, "asset"))
	switch {
	case fn.Parent == nil || fn.Parent.Kind == syntax.Library:
		return (takesToken || sendsETH(fn.Name)) && w.recogniseHelper(fn.Name, arguments{values: values})
	case takesToken:
		// A helper in the contract itself may do more. Only a hand-made low-level call would hide its movement.
		if strings.Contains(fn.File.Slice(fn.Body), "abi.encode") {
			w.recogniseHelper(fn.Name, arguments{values: values})
		}
	case w.recognise(fn.Name, &value{kind: This}, true, values):
		w.inOwnTokenCall = true
	}
	return false
}

// recogniseHelper handles `safeTransfer(token, to, amount)`, `sendValue(to, amount)` and their like.
func (w *walker) recogniseHelper(name string, args arguments) bool {
	values := args.values
	switch {
	case len(values) < 2 || len(args.names) > 0:
		return false
	case sendsETH(name) && len(values) == 2:
		w.sendETH(values[0], values[1])
		return true
	}
	return w.recognise(name, values[0], false, values[1:])
}

// recognise records a token call if its arguments have a standard shape: the parties, then an amount or an ID and an
// amount, then any data. An internal call on the contract's own token names every party; an external one may leave
// out the contract itself.
func (w *walker) recognise(name string, token *value, internal bool, args []*value) bool {
	kind := movementKinds[verb(name)]
	if kind == 0 || internal && w.inOwnTokenCall {
		return false
	}
	count := 1
	if internal && (kind == Transfer || kind == Approval) || verb(name) == "transferfrom" {
		count = 2
	} else if !internal && kind == Burn && len(args) == 1 {
		count = 0
	}
	if len(args) <= count || slices.ContainsFunc(args[:count], func(v *value) bool { return !w.mayBe(v, addressClass, contractClass) }) {
		return false
	}
	parties, amount := append([]*value{{kind: This}}, args[:count]...), w.amountAmong(args[count:])
	if amount == nil {
		return false
	}
	from, to := parties[max(count-1, 0)], parties[count]
	switch kind {
	case Mint:
		from = computed()
	case Burn:
		from, to = to, computed()
	}
	w.use(Token, token)
	w.move(Movement{Kind: kind, Token: w.export(token)}, from, to, amount)
	return true
}

func (w *walker) mayBe(v *value, classes ...class) bool {
	class := w.classOf(v.typ)
	return class == unknownClass || slices.Contains(classes, class)
}

func (w *walker) amountAmong(args []*value) *value {
	last := args[len(args)-1]
	isData := w.classOf(last.typ) == dataClass || last.kind == Literal && strings.ContainsAny(last.name, `"'`)
	switch {
	case !w.mayBe(args[0], numberClass):
		return nil
	case len(args) == 1, len(args) == 2 && (isData || w.classOf(last.typ) == boolClass):
		return args[0]
	case len(args) == 3 && isData && w.mayBe(args[1], numberClass):
		return args[1]
	}
	return nil
}

func (w *walker) sendETH(to, amount *value) {
	if amount.kind != Zero {
		w.move(Movement{Kind: Transfer, ETH: true}, &value{kind: This}, to, amount)
	}
}

// receiveETH records, once, that the function looks at the ETH sent with the call.
func (w *walker) receiveETH() {
	received := func(m Movement) bool { return m.ETH && m.From.Kind == Caller }
	if w.subject.Mutability == "payable" && !slices.ContainsFunc(w.facts.Movements, received) {
		w.move(Movement{Kind: Transfer, ETH: true}, &value{kind: Caller}, &value{kind: This}, &value{kind: SentETH})
	}
}

func (w *walker) move(m Movement, from, to, amount *value) {
	w.use(Source, from)
	w.use(Amount, amount)
	if m.Kind == Approval {
		w.use(Spender, to)
	} else {
		w.use(Recipient, to)
	}
	m.From, m.To, m.Amount, m.Certain = w.export(from), w.export(to), w.export(amount), w.certain()
	w.facts.Movements = append(w.facts.Movements, m)
}
