package features

import (
	"slices"
	"strings"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

const (
	thinStatements = 2 // a wrapper does at most this much itself
	maxCallees     = 2
	roomForCallee  = 96 // words so far, past which too little of a callee would fit
)

// wellKnown names say more than their bodies.
var wellKnown = strings.Fields(`mint safeMint burn transfer safeTransfer approve pause unpause grantRole revokeRole setupRole
	hasRole transferOwnership balanceOf totalSupply ownerOf owner exists msgSender`)

// bodyAndCallees writes a body, and while it is a thin wrapper, its callee's with the arguments put in.
func (w *writer) bodyAndCallees(p *program.Program, fn *syntax.Decl, names bindings) []*syntax.Decl {
	chain := []*syntax.Decl{fn}
	for {
		caller := chain[len(chain)-1]
		body := effects(caller)
		w.write(body, names)
		if len(chain) > maxCallees || len(w.Words) > roomForCallee || statements(body) > thinStatements {
			return chain[1:]
		}
		callee, args := mainCall(p, caller, body)
		if callee == nil || slices.Contains(chain, callee) {
			return chain[1:]
		}
		passed := bindings{}
		for i, arg := range args {
			words := &writer{}
			if words.write(arg, names); len(words.Words) <= 2 {
				passed[callee.Params[i].Name] = words.Words
			}
		}
		w.add(calleeStart)
		chain, names = append(chain, callee), passed
	}
}

func statements(body code) int {
	count := 0
	for _, token := range body {
		switch token {
		case ";":
			count++
		case "emit":
			count--
		}
	}
	return count
}

// mainCall finds the outermost call to code that we have, the one with the most arguments if there are several.
func mainCall(p *program.Program, caller *syntax.Decl, body code) (callee *syntax.Decl, args []code) {
	for i := 0; i < len(body); i++ {
		if body.at(i+1) != "(" || body.at(i+2) == "{" || slices.Contains(wellKnown, strings.TrimLeft(body[i], "_")) {
			continue
		}
		candidates := named(p, caller, body, i)
		if len(candidates) == 0 {
			continue
		}
		var passed []code
		end := body.until(i+2, ")")
		for start := i + 2; start < end; {
			next := body.until(start, ",", ")")
			passed, start = append(passed, body[start:next]), next+1
		}
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(d *syntax.Decl) bool {
			return d.Kind != syntax.Function || d == caller || len(d.Params) != len(passed)
		})
		if len(candidates) == 1 && !candidates[0].Body.Empty() && len(passed) >= len(args) {
			callee, args = candidates[0], passed
		}
		i = end
	}
	return callee, args
}

// named lists the functions that the name at i can mean: a member, one of a base through super, or a library's.
func named(p *program.Program, caller *syntax.Decl, body code, i int) []*syntax.Decl {
	switch {
	case caller.Parent == nil:
		return nil
	case body.at(i-1) != ".":
		return p.Members(caller.Parent, body[i])
	case body.at(i-2) == "super" && body[i] == caller.Name:
		return p.Overridden(caller)
	}
	if owner := p.Lookup(caller.File, caller.Parent, body.at(i-2)); owner != nil && len(owner.Members) > 0 {
		return p.Members(owner, body[i])
	}
	return nil
}
