package render

import (
	"math/big"
	"slices"

	"solnotice/analysis/program"
	"solnotice/analysis/render/abi"
	"solnotice/analysis/syntax"
)

// Transaction is what somebody is asked to sign.
type Transaction struct {
	Calldata []byte     // at least a selector, as from abi.ParseCalldata
	From     *abi.Value // nil when not known
	Value    *big.Int   // in wei; nil when not known
}

// Selector returns the first four bytes of the calldata, as "0xa9059cbb".
func (tx Transaction) Selector() string { return abi.Hex(tx.Calldata[:abi.SelectorSize]) }

// Reading is how a transaction reads when it is sent to one contract.
type Reading struct {
	Contract  *syntax.Decl
	Function  *syntax.Decl // declared in Contract or in a base
	Signature string
	Err       error // why the arguments cannot be decoded; the fields below are then zero
	Arguments Arguments
	Notice    Rendering
	Extra     int // bytes after the arguments
}

// Unresolved is a public function whose selector cannot be worked out.
type Unresolved struct {
	Function *syntax.Decl
	Reason   error
}

// Read finds the function that a transaction calls in each contract, and renders its notice. A contract that is a base
// of another of them is left out, so an override wins. Readings that a signer could not tell apart share a group, whose
// first is unreviewed if any is. Any of the unresolved functions may be the one that is called.
func Read(p *program.Program, contracts []*syntax.Decl, tx Transaction) (groups [][]Reading, unresolved []Unresolved) {
	d := dispatcher{program: p, selector: tx.Selector(), own: map[*syntax.Decl]*syntax.Decl{}}
	functions, isBase := map[*syntax.Decl]*syntax.Decl{}, map[*syntax.Decl]bool{}
	for _, contract := range contracts {
		order, _ := p.Linearize(contract)
		if functions[contract] = d.first(order); functions[contract] != nil {
			for _, base := range order[1:] {
				isBase[base] = true
			}
		}
	}
	type appearance struct {
		signature, text string
		malformed       bool
	}
	groupOf, readings := map[appearance]int{}, map[*syntax.Decl]Reading{}
	for _, contract := range contracts {
		function := functions[contract]
		if function == nil || isBase[contract] {
			continue
		}
		reading, done := readings[function]
		if !done {
			reading = read(p, function, tx)
			readings[function] = reading
		}
		reading.Contract = contract
		key := appearance{reading.Signature, reading.Notice.Text, reading.Err != nil}
		if _, seen := groupOf[key]; !seen {
			groupOf[key], groups = len(groups), append(groups, nil)
		}
		groups[groupOf[key]] = append(groups[groupOf[key]], reading)
	}
	for _, group := range groups {
		if i := slices.IndexFunc(group, func(r Reading) bool { return r.Notice.Unreviewed }); i > 0 {
			group[0], group[i] = group[i], group[0]
		}
	}
	return groups, d.unresolved
}

func read(p *program.Program, function *syntax.Decl, tx Transaction) Reading {
	r := Reading{Function: function, Signature: p.Signature(function)}
	var values []abi.Value
	params, err := abi.Params(p, function)
	if err == nil {
		values, r.Extra, err = abi.Decode(params, tx.Calldata)
	}
	if r.Err = err; err != nil {
		return r
	}
	r.Arguments = emptyArguments(function)
	for i, v := range values {
		r.Arguments.given[i].value = valueOf(v)
	}
	r.Arguments.setMessage(tx.From, tx.Value)
	r.Notice = Notice(p, function, r.Arguments)
	return r
}

// dispatcher finds the function of one selector, looking through each contract once.
type dispatcher struct {
	program    *program.Program
	selector   string
	own        map[*syntax.Decl]*syntax.Decl
	unresolved []Unresolved
}

// first returns the function in the first of some contracts that declares it.
func (d *dispatcher) first(order []*syntax.Decl) *syntax.Decl {
	for _, contract := range order {
		function, done := d.own[contract]
		if !done {
			function = d.declaredIn(contract)
			d.own[contract] = function
		}
		if function != nil {
			return function
		}
	}
	return nil
}

func (d *dispatcher) declaredIn(contract *syntax.Decl) *syntax.Decl {
	for _, member := range contract.Members {
		if !isEntryPoint(member) {
			continue
		}
		if _, err := abi.Params(d.program, member); err != nil {
			d.unresolved = append(d.unresolved, Unresolved{member, err})
		} else if abi.Selector(d.program.Signature(member)) == d.selector {
			return member
		}
	}
	return nil
}
