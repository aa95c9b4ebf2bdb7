package facts_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/facts"
)

func show(v facts.Value) string {
	switch v.Kind {
	case facts.Other:
		return "?" + strings.Join(v.Params, "+")
	case facts.Parameter, facts.State, facts.Constant, facts.Literal:
		return v.Name
	}
	return map[facts.ValueKind]string{
		facts.Caller: "caller", facts.This: "this", facts.SentETH: "sent", facts.OwnBalance: "all",
		facts.Zero: "0", facts.True: "true", facts.False: "false",
	}[v.Kind]
}

// effects lists movements, then writes. A question mark ends those that only some calls have.
func effects(f *facts.Facts) string {
	var list []string
	maybe := map[bool]string{false: "?"}
	for _, m := range f.Movements {
		asset := show(m.Token)
		if m.ETH {
			asset = "ETH"
		}
		kind := map[facts.MovementKind]string{facts.Transfer: "move", facts.Mint: "mint", facts.Burn: "burn", facts.Approval: "approve"}
		list = append(list, fmt.Sprintf("%s%s %s %s %s>%s", kind[m.Kind], maybe[m.Certain], show(m.Amount), asset, show(m.From), show(m.To)))
	}
	for _, w := range f.Writes {
		place := w.Variable
		for _, key := range w.Keys {
			place += "[" + show(key) + "]"
		}
		change := map[facts.Change]string{
			facts.Assigned: "=", facts.Increased: "+=", facts.Decreased: "-=", facts.Toggled: "toggle",
			facts.Pushed: "push", facts.Popped: "pop", facts.Deleted: "delete",
		}
		list = append(list, fmt.Sprintf("%s %s%s %s", place, change[w.Change], maybe[w.Certain], show(w.Value)))
	}
	return strings.Join(list, "; ")
}

func TestEffects(t *testing.T) {
	const state = `IERC20 token; struct User { uint amount; address[] friends; } mapping(address => User) users;
		using Users for User; struct Pay { address to; uint amount; }
		function pay(Pay memory p) internal { token.transfer(p.to, p.amount); }
		function put(address x) internal { other = x; } function put(uint x) internal { count = x; }`
	const library = "library Users { function credit(C.User storage self, uint by) internal { self.amount += by; } }"
	for statements, want := range map[string]string{
		"count = n; open = true; paused = !paused;":             "count = n; open = true; paused toggle ?",
		"count = count.add(n); count = count - 2 * n; count++;": "count += n; count -= ?n; count += 1",
		"count = n - count;":                                    "count = ?n",
		"if (open) delete minters[a];":                          "minters[a] delete? ?",
		"if (n == 0) { count = 1; revert(); } count = 2;":       "count = 2",
		"(other, count) = (a, n);":                              "other = a; count = n",
		"User storage u = users[msg.sender]; u.amount -= n; u.friends.push(a); u.friends.pop();": "users.amount[caller] -= n; users.friends[caller] push a; users.friends[caller] pop ?",
		"User memory u = users[a]; u.amount = n; uint c = count; c = n;":                         "",
		"users[a].credit(n);":                                            "users.amount[a] += n",
		"put(n); put({x: a});":                                           "count = n; other = a",
		"payable(a).transfer(address(this).balance);":                    "move all ETH this>a",
		"owner.call{value: n}(''); a.call.value(1).gas(n)();":            "move n ETH this>owner; move 1 ETH this>a",
		"token.safeTransferFrom(_msgSender(), address(this), n);":        "move n token caller>this",
		"IERC20(a).transfer(owner, IERC20(a).balanceOf(address(this)));": "move all a this>owner",
		"TransferHelper.safeApprove(address(token), a, n);":              "approve n token this>a",
		"token.safeTransferFrom(a, owner, 7, n, '');":                    "move n token a>owner",
		"token.mint(a, n); token.burn(n); token.mint(n);":                "mint n token ?>a; burn n token this>?",
		"pay(Pay({amount: n, to: a}));":                                  "move n token this>a",
		"address to = a; if (open) to = owner; token.transfer(to, n);":   "move n token this>?a",
	} {
		if got := effects(factsOfF(t, state+body(statements), library)); got != want {
			t.Errorf("%s\n got %s\nwant %s", statements, got, want)
		}
	}
}

func TestRoles(t *testing.T) {
	f := factsOfF(t, `function f(IERC20 token, address from, address to, uint amount, uint limit, bool flag, uint idle)
		public payable returns (uint) {
			require(msg.value < limit);
			token.transferFrom(from, to, amount / 2);
			minters[to] = flag;
			emit Moved(from);
			return count;
		}`, "")
	want := []facts.Param{
		{Name: "token", Roles: facts.Token | facts.Target},
		{Name: "from", Roles: facts.Source | facts.Passed | facts.Emitted},
		{Name: "to", Roles: facts.Recipient | facts.Passed | facts.Key},
		{Name: "amount", Roles: facts.Amount | facts.Passed},
		{Name: "limit", Roles: facts.Checked},
		{Name: "flag", Roles: facts.Stored},
		{Name: "idle", Roles: facts.Unused},
	}
	if diff := cmp.Diff(want, f.Params); diff != "" {
		t.Error(diff)
	}
	if got := fmt.Sprint(f.Reads, f.Events, show(f.Returns[0]), f.Complete()); got != "[count] [Moved]counttrue" {
		t.Error(got)
	}
	if got := effects(f); !strings.HasPrefix(got, "move sent ETH caller>this") {
		t.Error(got)
	}
}

func TestAlwaysReverts(t *testing.T) {
	for members, want := range map[string]bool{
		body("revert('no');"): true, body("require(false);"): true, body("assembly { revert(0, 0) }"): true,
		body("if (open) revert A(); else throw;"):                             true,
		body("g(true);") + "function g(bool x) internal { if (x) revert(); }": true,
		"modifier never { revert(); _; } function f() public never {}":        true,
		"function f() public onlyOwner { revert(); }":                         true,
		body(""): false, body("if (open) revert();"): false, body("if (open) return; revert();"): false,
		body("while (open) revert();"): false, body("selfdestruct(a);"): false, body("assembly { return(0, 0) }"): false,
		"modifier m { if (open) _; } function f() public m { revert(); }": false,
		"function f() external;": false,
	} {
		if got := factsOfF(t, members, "").AlwaysReverts; got != want {
			t.Errorf("%s: got %v", members, got)
		}
	}
	hook := body("g();") + "function g() internal virtual { revert(); }"
	if factsOfF(t, hook, "contract D is C { function g() internal override {} }").AlwaysReverts {
		t.Error("an heir replaces the hook that reverts")
	}
}

func TestSuperFollowsTheLinearization(t *testing.T) {
	f := factsIn(t, `contract A { uint a; uint b; uint c; function g() internal virtual { a++; } }
		contract L is A { function g() internal virtual override { b++; super.g(); } }
		contract R is A { function g() internal virtual override { c++; super.g(); } }
		contract C is L, R { function g() internal override(L, R) { super.g(); } function f() public { g(); } }`)
	if got := effects(f); got != "c += 1; b += 1; a += 1" {
		t.Error(got)
	}
	if len(f.Callees) != 4 || f.Wraps != f.Callees[0] || f.Wraps.Parent.Name != "C" {
		t.Errorf("wraps %v among %d callees", f.Wraps, len(f.Callees))
	}
}

func TestGaps(t *testing.T) {
	var doubling strings.Builder
	for i := range 30 {
		fmt.Fprintf(&doubling, "function g%d() internal { g%d(); g%d(); }", i, i+1, i+1)
	}
	for members, want := range map[string]string{
		body("g();") + "function g() internal { count++; f(other, 1); }":           "recursion in f",
		body("g0();") + doubling.String() + "function g30() internal {}":           "too much code",
		body("bool b = open;" + strings.Repeat("b = b && b;", 64) + "require(b);"): "too much code",
		body("g();") + "function g() internal virtual;":                            "no body for g",
		body("g();") + "function g() internal { count = ; }":                       "syntax error in g",
		body("_mint(a, n);"):              "unknown function _mint",
		body("assembly { sstore(0, 1) }"): "assembly",
		body("hidden = n;"):               "write to unknown storage",
	} {
		if f := factsOfF(t, members, ""); !slices.Contains(f.Gaps, want) || f.AlwaysReverts {
			t.Errorf("%.80s: got %q, want %q", members, f.Gaps, want)
		}
	}
}
