// Package facts works out what a function does, by following its modifiers and internal calls across inheritance.
//
// The results are plain data of two strengths. Guards and AlwaysReverts hold for every call. The lists of effects say
// what a call may do, and lack something only when Gaps says so.
package facts

import (
	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

// Facts describes one function, as its own contract would run it. Lists are in the order of execution.
type Facts struct {
	Guards        []Guard // what every successful call satisfies
	AlwaysReverts bool

	Reads     []string // state, named as in Write.Variable; without constants
	Writes    []Write
	Movements []Movement
	Calls     []Call   // to other contracts, or to this one from outside
	Events    []string // their names
	Returns   []Value  // one for each return value
	Params    []Param  // one for each parameter

	Callees []*syntax.Decl // the internal functions reached from the body, at any depth
	Wraps   *syntax.Decl   // the callee, when the body is nothing but one internal call

	Gaps []string // why effects may be missing, such as "assembly" or "unknown function _mint"
}

// Complete reports whether all the code was followed. Only then does the absence of an effect mean anything.
func (f *Facts) Complete() bool { return len(f.Gaps) == 0 }

// Roles returns the roles of a parameter, or none when there is no such parameter.
func (f *Facts) Roles(param string) Role {
	for _, p := range f.Params {
		if p.Name == param {
			return p.Roles
		}
	}
	return 0
}

// ValueKind says where a value comes from.
type ValueKind uint8

// The kinds of value.
const (
	Other      ValueKind = iota // computed, different on different paths, or not known
	Caller                      // msg.sender, or _msgSender()
	This                        // this contract
	Parameter                   // a parameter, or a field or element of one
	State                       // a state variable, or a field or element of one
	Constant                    // a named constant or an enum's value
	SentETH                     // msg.value
	OwnBalance                  // all that this contract holds of ETH or of a token
	Zero                        // 0 or address(0)
	True
	False
	Literal // any other number or string
)

// Value is a value in terms of the function's own inputs.
type Value struct {
	Kind   ValueKind
	Name   string   // of the parameter, state or constant; a literal's text
	Params []string // the parameters that it is computed from, without those that only select it
}

// Change says how state is written.
type Change uint8

// The kinds of change. Setting a flag is Assigned, with a True or False value.
const (
	Assigned Change = iota + 1
	Increased
	Decreased
	Toggled
	Pushed
	Popped
	Deleted
)

// Write is a change to state.
type Write struct {
	// Variable is the state variable and any fields: "users.amount". A struct at a computed slot goes by its type's name.
	Variable string
	Keys     []Value // the mapping keys and array indexes on the way
	Change   Change
	Value    Value // what is assigned or pushed, or the difference
	Certain  bool  // every successful call does it
}

// MovementKind says what happens to an asset.
type MovementKind uint8

// The kinds of movement.
const (
	Transfer MovementKind = iota + 1
	Mint                  // has no From
	Burn                  // has no To
	Approval              // From lets To spend
)

// Movement is a movement of ETH or tokens. Token calls are known by their standard names and argument types.
type Movement struct {
	Kind     MovementKind
	ETH      bool
	Token    Value // This for the contract's own token; unset for ETH
	From, To Value
	Amount   Value // or the ID of an ERC-721 token
	Certain  bool  // every successful call does it
}

// Call is an external call. What its target does is not followed.
type Call struct {
	Target Value
	Name   string
	Args   []Value
}

// Role is a set of the ways in which a parameter is used.
type Role uint16

// The roles. A parameter has a role if a value computed from it has.
const (
	Recipient Role = 1 << iota // of a transfer or mint
	Source                     // of a transfer, burn or approval
	Spender
	Amount // moved, or added to or taken from state
	Token
	Key // of a mapping or array
	Stored
	Target  // of an external call
	Passed  // to an external call, or to code that was not followed
	Checked // in a condition
	Emitted
	Returned
	Unused // the body and the modifiers' arguments never name it
)

// Has reports whether the set holds any of the given roles.
func (r Role) Has(roles Role) bool { return r&roles != 0 }

// Param is a parameter and its roles.
type Param struct {
	Name  string
	Roles Role
}

// Of returns the facts of a function, constructor or modifier. Anything without a body has a gap and no facts.
// The work is bounded, and it is safe to call from several goroutines.
func Of(p *program.Program, fn *syntax.Decl) *Facts {
	w := walk(p, fn, fn.Parent)
	if w.facts.AlwaysReverts || fn.Kind == syntax.Constructor || fn.Kind == syntax.Modifier {
		w.facts.Guards = nil
	}
	w.agreeWithHeirs()
	return w.facts
}
