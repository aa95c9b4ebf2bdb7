package verify

import (
	"strings"
	"testing"

	"solnotice/analysis/facts"
	"solnotice/internal/testkit/snippet"
)

func TestEachCheckPassesATrueDraftAndRejectsAFalseOne(t *testing.T) {
	const (
		pay    = "function pay(address payable to, uint256 amount) external { to.transfer(amount); }"
		pull   = "function collect(IERC20 token, address payer, uint256 amount) external { token.transferFrom(payer, address(this), amount); }"
		raise  = "function bump(uint256 n) external { cap += n; } uint256 cap;"
		setCap = "function setCap(uint256 id, uint256 n) external { caps[id] = n; } mapping(uint256 => uint256) caps;"
		count  = "function holders() external view returns (uint256) { return 7; }"
		ledger = "mapping(address => mapping(address => uint256)) allowed; function _mint(address, uint256) internal {} function _burn(address, uint256) internal {}"
		paid   = "Sends `amount` ETH to `to`."
	)
	for _, c := range []struct{ code, true, false, reason string }{
		{pay, paid, "Sends `value` ETH to `to`.", "not a parameter"},
		{pay, paid, "Sends `amount ETH.", "not a parameter"},
		{pay, paid, "Sends ETH @dev now.", "holds @"},
		{pay, paid, "Sends ETH */ now.", "holds @"},
		{pay, paid, "Sends\u2028ETH out.", "does not print"},
		{pay, paid, "Sends \x1b[2J ETH.", "does not print"},
		{pay, paid, "Sends `amount` ETH to the.", "unfinished"},
		{pay, paid, "Sends `amount` ETH", "unfinished"},
		{pay, paid, "", "unfinished"},
		{pay, paid, "Sends the to the to `to`.", "repeats"},
		{pay, paid, "Sends the fee and the fee.", "repeats"},
		{pay, paid, "Sends `amount` from the caller to the caller.", "repeats"},
		{pay, paid, "Sends `to` of `amount`.", "cannot be an amount"},
		{pay, paid, "Sends `to` tokens.", "cannot be an amount"},
		{pay, paid, "Sends ETH to `amount`.", "cannot be an account"},
		{pay, paid, "Sends `amount` ETH to the caller.", "caller"},
		{pay, paid, "Sends `amount` USDC to `to`.", "not in the code"},
		{pay, paid, "Sends the sent ETH to `to`.", "takes no ETH"},
		{pay, paid, "Returns the payment.", "returns nothing"},
		{pay, paid, "Always reverts.", "does not always revert"},
		{pull, "Transfers `amount` of `token` from `payer` to the contract.", "Transfers `amount` of `token` to `payer`.", "nothing moves to"},
		{"function move(address from, address to) external virtual;", "Moves it from `from` to `to`.", "Moves it from `to` to `from`.", "nothing moves"},
		{"function removeKeeper(address k) external virtual;", "Removes keeper `k`.", "Adds keeper `k`.", "name says"},
		{"function makeNotJoinable(uint256 id) external virtual;", "Marks planet `id` as not joinable.", "Makes planet `id` joinable.", "name says"},
		{"function unpause() external { _unpause(); }", "Unpauses the contract.", "Pauses the contract.", "name says"},
		{raise, "Increases the cap by `n`.", "Sets the cap to `n`.", "in that way"},
		{raise, "Adds `n` to the cap.", "Decreases the cap by `n`.", "in that way"},
		{setCap, "Sets the cap of `id` to `n`.", "Increases the cap of `id` by `n`.", "in that way"},
		{setCap, "Sets the cap of `id` to `n`.", "Sets the cap of `n` to `id`.", "cannot be the new value"},
		{count, "Returns the number of holders.", "Returns the address of the holders.", "return type"},
		{count, "Returns the number of holders.", "Returns whether there are holders.", "return type"},
		{count, "Returns the number of holders, 7.", "Returns the number of holders, 70.", "not in the code"},
		{"function most(address a) external view virtual returns (uint256);", "Returns the amount `a` can claim.", "Returns the share of amount `a`.", "cannot be an amount"},
		{"function init(string calldata name, string calldata symbol) external virtual;", "Starts with name `name` and symbol `symbol`.", "Starts with symbol `name`.", "describes `symbol`"},
		{setCap, "Sets the cap of `id` to `n`.", "Sets the caller's cap to `n`.", "nothing with the caller"},
		{setCap, "Sets the cap of `id` to `n`.", "Sets the cap of `n` per block to `n`.", "repeats"},
		{"function transfer(address to, uint256 value) external virtual;", "Sends `value` tokens to `to`.", "Sends `value` ETH to `to`.", "not in the code"},
		{"function toWOHM(uint256 n) external view virtual returns (uint256);", "Returns the wOHM value of `n` OHM.", "Returns the OHM value of `n` OHM.", "to itself"},
		{"function approve(address s, uint256 n) external virtual;", "Lets `s` spend `n` of the caller's tokens.", "Lets `s` spend `n` of the contract's tokens.", "the contract's"},
		{"function approve(address s) external virtual returns (bool);", "Approves `s`.", "Returns whether `s` is approved to spend.", "the function acts"},
		{"function redeem(uint256 n, address to, address owner) external virtual;", "Redeems `n` shares of `owner`.", "Redeems `n` of the caller's shares.", "another account's"},
		{pull, "Transfers `amount` of `token` from `payer`.", "Transfers `amount` of the caller's `token`.", "caller"},
		{"function exit(uint256 n, address who) external { allowed[who][msg.sender] -= n; _burn(who, n); }" + ledger,
			"Burns `n` tokens of `who`.", "Burns `n` of the caller's tokens.", "another account's"},
		{"function buy(IERC20 t, uint256 n) external { t.transferFrom(msg.sender, address(this), n * 2); _mint(msg.sender, n); }" + ledger,
			"Mints `n` shares to the caller.", "Deposits `n` of the caller's shares.", "what is minted"},
		{count, "Returns the number of holders.", "Updates the holders.", "cannot change"},
		{"function quit() external { revert(); }", "Always reverts.", "Ends the game.", "always reverts"},
	} {
		p, decl := snippet.First(t, c.code, "interface IERC20 { function transferFrom(address, address, uint256) external; }")
		verifier := New(decl, facts.Of(p, decl))
		if err := verifier.Check(c.true); err != nil {
			t.Errorf("%q was rejected: %v", c.true, err)
		}
		if err := verifier.Check(c.false); err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%q: got %v, want a reason with %q", c.false, err, c.reason)
		}
	}
}
