package retrieval

import (
	"testing"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/internal/testkit/snippet"
)

const state = `
	mapping(address => uint256) balances; mapping(address => bool) members; bool live; uint256 fee; uint256 rate; address owner; IERC20 token;
	modifier onlyOwner() { require(msg.sender == owner); _; }
	function _pause() internal { live = false; }
	function _unpause() internal { live = true; }`

const erc20 = `interface IERC20 {
	function transfer(address to, uint256 amount) external returns (bool);
	function transferFrom(address from, address to, uint256 amount) external returns (bool);
}`

func function(t testing.TB, code string) Function {
	t.Helper()
	p, decl := snippet.First(t, code+state, erc20)
	return Function{p, decl}
}

func documented(f Function, summary string) Entry { return Entry{f, summary, f.Decl} }

func adapt(source Entry, target Function) (string, Fit) {
	return Rerank(target, []Match{{Entry: source}})[0].Adapt(target)
}

func TestTwinsLendTheirNotices(t *testing.T) {
	for _, c := range []struct{ name, source, notice, target, want string }{
		{
			"other names, checks and events",
			"function deposit(uint256 amount) external { balances[msg.sender] += amount; }", "Deposits `amount` for the caller.",
			`function topUp(uint _value) public { require(_value > 0, "zero"); if (!live) { revert(); } balances[msg.sender] += _value; emit In(_value); }`,
			"Deposits `_value` for the caller.",
		},
		{
			"parameters are paired by use, not by name or order",
			"function move(address a, address b, uint256 n) external { balances[a] -= n; balances[b] += n; }", "Moves `n` from `a` to `b`.",
			"function move(uint256 n, address a, address b) external { balances[b] -= n; balances[a] += n; }", "Moves `n` from `b` to `a`.",
		},
		{
			"a bare name is renamed unless it is a word",
			"function credit(address to, uint256 _amount) external { balances[to] += _amount; }", "Credits _amount to an account.",
			"function credit(address who, uint256 wad) external { balances[who] += wad; }", "Credits `wad` to an account.",
		},
		{
			"one name and nearly the same code",
			"function setFee(uint256 next) external { fee = next; }", "Sets the fee to `next`.",
			"function setFee(uint256 next) external { uint256 old = fee; fee = next; }", "Sets the fee to `next`.",
		},
	} {
		if got, fit := adapt(documented(function(t, c.source), c.notice), function(t, c.target)); got != c.want || fit != Twin {
			t.Errorf("%s: got %q with fit %d, want the twin %q", c.name, got, fit, c.want)
		}
	}
}

// The notices avoid the code's words where they can, so that only the comparison of the code can tell.
func TestLookAlikesLendNothing(t *testing.T) {
	for _, c := range [][3]string{
		{"function deposit(uint256 n) external { balances[msg.sender] += n; }", "function withdraw(uint256 n) external { balances[msg.sender] -= n; }"},
		{"function pause() external { _pause(); }", "function unpause() external { _unpause(); }"},
		{"function go() external { live = true; }", "function shut() external { live = false; }"},
		{"function change(uint256 n) external { fee += n; }", "function change(uint256 n) external { fee -= n; }"},
		{"function f(uint256 n) external { token.transferFrom(msg.sender, address(this), n); }", "function f(uint256 n) external { token.transfer(msg.sender, n); }"},
		{"function accept(address a) external { delete members[a]; }", "function reject(address a) external { delete members[a]; }"},
		{"function f() external { fee++; emit Enabled(); }", "function g() external { fee++; emit Disabled(); }"},
		{"function lock(uint256 id) external virtual;", "function unlock(uint256 id) external virtual;"},
		{"function max(uint a, uint b) public pure returns (uint) { return a > b ? a : b; }", "function min(uint a, uint b) public pure returns (uint) { return a < b ? a : b; }"},
		{"function isProxy() external pure returns (bool) { return false; }", "function frozen() external pure returns (bool) { return false; }"},
		{"function price() external { revert(); }", "function settle() external { revert(); }"},
		{"function setFee(uint256 n) external { fee = n; }", "function sweepFee(uint256 n) external { token.transfer(owner, fee); }"},
		{"function setFee(uint256 n) external { fee = n; }", "function setRate(uint256 n) external { rate = n; }", "Sets the fee to `n`."},
		{"function setFee(uint256 n) external onlyOwner { fee = n; }", "function setFee(uint256 n) external { fee = n; }", "Lets the owner set the fee."},
		{"function setFee(uint256 n) external { fee = n; }", "function setFee() external { fee = 1; }", "Sets the fee to `n`."},
	} {
		a, b := function(t, c[0]), function(t, c[1])
		pairs, notice := [][2]Function{{a, b}}, c[2]
		if notice == "" {
			pairs, notice = append(pairs, [2]Function{b, a}), "Does its job."
		}
		for _, pair := range pairs {
			if _, fit := adapt(documented(pair[0], notice), pair[1]); fit != Unfit {
				t.Errorf("%s and %s: fit %d", c[0], c[1], fit)
			}
		}
	}
}

func TestAnotherEffectIsNoTwin(t *testing.T) {
	for _, c := range [][2]string{
		{"function set(uint256 n) external { fee = n; }", "function set(uint256 n) external { rate = n; }"},
		{"function set(uint256 n) external { fee = n; }", "function set(uint256 n) external { fee = n; live = true; }"},
		{"function due(uint256 n) external view returns (bool) { return fee > n; }", "function due(uint256 n) external view returns (bool) { return fee < n; }"},
		{"function due() external view returns (uint256) { return fee * 2; }", "function due() external view returns (uint256) { return fee * 3; }"},
		{"function due(uint256 n) external view returns (uint256) { return fee * n; }", "function due(uint256 n) external view returns (uint256) { return rate * n; }"},
		{"function due() external view returns (uint256) { return fee - rate; }", "function due() external view returns (uint256) { return rate - fee; }"},
		{"function f() external { g(); } function g() internal { fee++; }", "function f() external { g(); } function g() internal { rate++; }"},
		{"function a() external view { require(live); }", "function b() external view { require(!live); }"},
	} {
		if _, fit := adapt(documented(function(t, c[0]), "Does its job."), function(t, c[1])); fit == Twin {
			t.Errorf("%s is a twin of %s", c[0], c[1])
		}
	}
}

func TestHalfTypedBodiesAreCompared(t *testing.T) {
	whole := function(t, "function f(uint256 n) external { if (n > 0) { fee = n; } }")
	const body = "if (n > 0) { require(n < 9); uint x = n; emit E(x); } for (;;) { revert(); }"
	for cut := range body {
		file, err := syntax.Parse("D.sol", "contract D { function f(uint256 n) external { "+body[:cut]+" } }")
		if err != nil {
			t.Fatal(err)
		}
		broken := Function{program.Single(file), file.Decls[0].Members[0]}
		if _, fit := adapt(documented(whole, "Does its job."), broken); fit == Twin {
			t.Errorf("%q is a twin", body[:cut])
		}
	}
}
