package verify

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"solnotice/analysis/facts"
	"solnotice/analysis/syntax"
	"solnotice/inference/english"
)

var (
	takesOut = english.NewSet("withdraw redeem burn transfer send")
	holders  = english.NewSet("from src owner")
)

// callersFunds rejects "`x` of the caller's" where x is taken from an account that a parameter names, or is what gets minted.
func (v *Verifier) callersFunds(s sentence) error {
	amount, ok := v.param(s.at(1))
	if !ok || !s.has(s.at(1)+" of the caller 's") || s.at(6) == "allowance" {
		return nil
	}
	var fromCaller, givenAsIs, fromParameter, mintedAsIs bool
	for _, m := range v.facts.Movements {
		asIs := m.Amount.Kind == facts.Parameter && m.Amount.Name == amount.Name
		if m.Kind != facts.Approval && m.From.Kind == facts.Caller {
			fromCaller, givenAsIs = true, givenAsIs || asIs
		}
		fromParameter = fromParameter || m.Kind != facts.Approval && m.From.Kind == facts.Parameter
		mintedAsIs = mintedAsIs || m.Kind == facts.Mint && asIs
	}
	if v.decl.Body.Empty() {
		fromParameter = slices.ContainsFunc(v.decl.Params, func(p syntax.Param) bool {
			return isType(p.Type, "address") && holders[plainName(p.Name)]
		})
	}
	inCallersBooks := slices.ContainsFunc(v.facts.Writes, func(w facts.Write) bool { return len(w.Keys) > 0 && w.Keys[0].Kind == facts.Caller })
	switch {
	case takesOut[s.verb()] && fromParameter && !fromCaller && !inCallersBooks:
		return errors.New("the funds are another account's")
	case mintedAsIs && fromCaller && !givenAsIs:
		return fmt.Errorf("%s is what is minted, not what the caller gives", s.at(1))
	}
	return nil
}

// ownFunds rejects "of the contract's tokens" where nothing shows that they are the contract's and not the signer's.
func (v *Verifier) ownFunds(s sentence) error {
	fromContract := func(m facts.Movement) bool { return m.From.Kind == facts.This }
	if strings.Contains(s.text, "` of the contract's ") && s.verb() != "return" && (v.decl.Body.Empty() ||
		len(v.facts.Movements) > 0 && v.facts.Complete() && !v.callsOut() && !slices.ContainsFunc(v.facts.Movements, fromContract)) {
		return errors.New("nothing shows that the funds are the contract's")
	}
	return nil
}

// caller rejects "the caller" where the code, all of it followed, does nothing with the caller but check who it is.
func (v *Verifier) caller(s sentence) error {
	f := v.facts
	if !slices.Contains(s.words, "caller") || !f.Complete() {
		return nil
	}
	uses := strings.Count(v.code, "msg . sender") + strings.Count(v.code, "msgsender") + strings.Count(v.code, "tx . origin") + strings.Count(v.code, "caller")
	if slices.ContainsFunc(f.Guards, func(g facts.Guard) bool { return g.Kind == facts.CallerIs }) {
		uses -= strings.Count(v.code, "require ( msg . sender ==")
	}
	isCaller := func(value facts.Value) bool { return value.Kind == facts.Caller }
	if uses > 0 || slices.ContainsFunc(f.Writes, func(w facts.Write) bool { return isCaller(w.Value) || slices.ContainsFunc(w.Keys, isCaller) }) ||
		slices.ContainsFunc(f.Movements, func(m facts.Movement) bool { return isCaller(m.From) || isCaller(m.To) }) ||
		slices.ContainsFunc(f.Guards, func(g facts.Guard) bool { return g.Kind == facts.CallerIsParameter }) || strings.Contains(v.code, "delegatecall") {
		return nil
	}
	return errors.New("the code does nothing with the caller")
}
