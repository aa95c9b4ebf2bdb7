package verify

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"solnotice/analysis/syntax"
	"solnotice/inference/english"
)

var changesState = english.NewSet(`set transfer send mint burn withdraw deposit stake unstake claim pay repay borrow swap redeem sell buy
	update add remove register approve revoke grant cancel lock unlock pause unpause initialize deploy execute record`)

// result compares a sentence with the signature: what the function returns, and whether it can change anything.
func (v *Verifier) result(s sentence) error {
	if v.decl.Kind != syntax.Function {
		return nil
	}
	readOnly := v.decl.IsReadOnly()
	claimsRevert := s.has("always reverts") || s.has("always revert")
	switch {
	case v.facts.AlwaysReverts && !claimsRevert && !s.has("function ."):
		return errors.New("the function always reverts")
	case claimsRevert && !v.facts.AlwaysReverts && !strings.Contains(v.code, "revert") && !strings.Contains(v.code, "false"):
		return errors.New("the function does not always revert")
	case s.has("does nothing") && s.at(0) == "does" && (v.decl.Body.Empty() || strings.Contains(v.code, "require (") || len(v.facts.Writes)+len(v.facts.Movements)+len(v.facts.Calls) > 0):
		return errors.New("the function may do something")
	case readOnly && changesState[s.verb()] && v.decl.Parent != nil && v.decl.Parent.Kind != syntax.Library && !slices.Contains(s.words, "returns"):
		return errors.New("the function cannot change anything")
	case v.decl.Mutability != "payable" && s.has("the sent eth") && !strings.Contains(v.code, "msg . value"):
		return errors.New("the function takes no ETH")
	case s.has("mints the sent eth"):
		return errors.New("ETH cannot be minted")
	case s.at(0) != "returns":
		return nil
	case len(v.decl.Returns) == 0 && (readOnly || !s.has("to")):
		return errors.New("the function returns nothing")
	case !readOnly && len(v.facts.Movements) > 0 && !s.has("to") && !s.has("and"),
		!readOnly && len(v.name) == 1 && changesState[v.name[0]] && s.at(1) == "whether":
		return errors.New("the function acts, and does not only return a value")
	}
	for _, claim := range []struct {
		phrases []string
		types   []string
	}{
		{[]string{"whether"}, []string{"bool"}},
		{[]string{"the address", "the addresses"}, []string{"address", "bytes"}},
		{[]string{"the number of", "the amount", "the total amount", "the total number", "how many", "how much", "the balance", "the price of"}, []string{"int"}},
	} {
		for _, phrase := range claim.phrases {
			if s.has("returns "+phrase) && len(v.decl.Returns) > 0 && !v.mayReturn(claim.types) {
				return fmt.Errorf("the function's return type cannot be %q", phrase)
			}
		}
	}
	return nil
}

// mayReturn gives a struct or a contract the benefit of the doubt.
func (v *Verifier) mayReturn(elementary []string) bool {
	return slices.ContainsFunc(v.decl.Returns, func(result syntax.Param) bool {
		t := result.Type
		for t != nil && t.Kind == syntax.Array {
			t = t.Elem
		}
		return t == nil || t.Kind != syntax.Elementary || slices.ContainsFunc(elementary, func(name string) bool { return isType(t, name) })
	})
}
