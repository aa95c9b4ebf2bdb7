package render_test

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"solnotice/analysis/render"
	"solnotice/analysis/workspace"
	"solnotice/internal/testkit"
)

// In these sources, ´ stands for a backtick.
const imported = `pragma solidity ^0.8.20;
interface IToken {
	/// @notice Sends ´amount´ tokens to ´to´.
	function transfer(address to, uint256 amount) external returns (bool);
	/// @notice Wraps ´msg.value´ wei, or ´msg.value / 1 ether´ ETH, for ´msg.sender´.
	function deposit() external payable;
	/// @notice The token under this one.
	function asset() external view returns (IToken);
}
library Safe {
	/// @notice Safely sends ´n´ of ´token´.
	function send(IToken token, uint n) internal {}
}
contract Base {
	/// @notice The balance of ´owner´.
	mapping(address owner => uint) public balances;
	/// @notice Base burns ´n´.
	function burn(uint n) public virtual {}
	/// @notice Sets the number ´x´.
	function set(uint x) public {}
	/// @notice Sets the address ´x´.
	function set(address x) public {}
}`

const caller = `pragma solidity ^0.8.20;
import {IToken, Safe, Base} from "./Imported.sol"; import "./Imported.sol" as Pkg;
struct Order { IToken token; uint amount; }
/// @notice Doubles ´a´ to ´a * 2´.
function double(uint a) pure returns (uint) {}
contract Made {
	/// @notice Makes ´n´.
	constructor(uint n) {}
}
contract C is Base {
	using Safe for IToken;
	IToken token; mapping(uint => Order[]) orders;
	/// @notice Paid ´n´.
	event Paid(uint n);
	/// @notice C burns ´n´.
	function burn(uint n) public override {}
	/// @notice Fills ´order.amount´ of ´other´.
	function fill(Order memory order) public {}
	function test(address friend, uint x) public { BODY }
}
contract Orphan is Base, Gone {
	/// @notice Mints ´n´.
	function mint(uint n) public {}
	function test(Unknown u) public { ORPHAN }
}`

func TestCalls(t *testing.T) {
	folder := testkit.WriteTree(t, testkit.Sources{"Imported.sol": strings.ReplaceAll(imported, "´", "`")})
	path, w := filepath.Join(folder, "Caller.sol"), workspace.New()
	hover := func(slot, body string) string {
		text := strings.NewReplacer("´", "`", "BODY", "", "ORPHAN", "").Replace(strings.Replace(caller, slot, body, 1))
		before, after, _ := strings.Cut(text, "‸")
		p := w.Snapshot(map[string]string{path: before + after}).Program
		file, err := p.File(path)
		if err != nil {
			t.Fatal(err)
		}
		call, ok := render.CallAt(p, file, len(before))
		if !ok {
			return "silent"
		}
		equal(t, "the cursor is on the name", call.NameSpan.Contains(len(before)), true)
		return render.Notice(p, call.Callee, call.Arguments).Text
	}
	for body, want := range map[string]string{
		"token.‸transfer(friend, 731);":                                 "Sends 731 tokens to friend.",
		"token.transfer‸({amount: 1 ether, to: friend});":               "Sends 1 ether tokens to friend.",
		"IToken(friend).tr‸ansfer(msg.sender, x /* c */ +\r\n 1);":      "Sends x + 1 tokens to msg.sender.",
		"Pkg.IToken t = token; t.asset().‸transfer(friend, 1);":         "Sends 1 tokens to friend.",
		"orders[1][2].token.‸transfer(friend, 1);":                      "Sends 1 tokens to friend.",
		"try token.asset() returns (IToken t) { t.‸send(1); } catch {}": "Safely sends 1 of t.",
		"token.‸deposit{gas: 1, value: 0.5 ether}();":                   "Wraps 0.5 ether wei, or 0.5 ETH, for `msg.sender`.",

		"‸burn(1);": "C burns 1.", "this.‸burn(1);": "C burns 1.", "super.‸burn(1);": "Base burns 1.", "Base.‸burn(1);": "Base burns 1.",
		"‸set(x + 1);": "Sets the number x + 1.", "‸set(friend);": "Sets the address friend.", "‸set(double(1));": "Sets the number double(1).",
		"token.‸send({n: 5});": "Safely sends 5 of token.", "Pkg.Safe.‸send(token, 5);": "Safely sends 5 of token.",
		"burn(‸double(21));": "Doubles 21 to 42.", "‸double(x + 1);": "Doubles x + 1 to (x + 1) * 2.",
		"‸fill(orders[0][x]);": "Fills orders[0][x].amount of `other`.", "this.‸balances(friend);": "The balance of friend.",
		"emit ‸Paid(3);": "Paid 3.", "new ‸Made{salt: 0}(4);": "Makes 4.", "{ uint burn; } ‸burn(1);": "C burns 1.",
		"‸burn(1); uint y = ;": "C burns 1.",

		"burn(‸1);": "silent", "‸token.transfer(friend, 1);": "silent", "‸burn(1, 2);": "silent", "‸burn({m: 1});": "silent",
		"‸burn(friend);": "silent", "‸set(unknown);": "silent", "unknown.‸transfer(friend, 1);": "silent", "‸burn(1": "silent",
		"payable(friend).‸transfer(1);": "silent", "payable(friend).‸send(1);": "silent", "‸IToken(friend);": "silent",
		"function(uint) burn = set; ‸burn(1);": "silent", "Unknown token; token.‸transfer(friend, 1);": "silent",
		"// ‸burn(1);\n": "silent", "assembly { ‸burn(1) }": "silent", "this.‸burn.selector;": "silent", "‸burn(1 +);": "silent",
	} {
		equal(t, body, hover("BODY", body), want)
	}
	for body, want := range map[string]string{
		"‸mint(1);": "Mints 1.", "‸set(1);": "Sets the number 1.", "‸mint(u);": "silent", "‸burn(1);": "silent", "super.‸burn(1);": "silent",
	} {
		equal(t, "with a base missing, "+body, hover("ORPHAN", body), want)
	}
}

func TestHalfTypedBodies(t *testing.T) {
	words := strings.Fields(`token . transfer burn set double ( ( ) ) , ; { } [ ] : ? = - + 1 x emit revert new try catch returns
		uint mapping => value super this Pkg IToken "s" memory for`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		body := strings.Fields("IToken t = token ; t . send { value : - 1 } ( x > 1 ? orders [ 1 ] [ 2 ] . amount : double ( { a : 2 } ) ) ; emit Paid ( 1 ) ;")
		for range 1 + random.IntN(4) {
			body[random.IntN(len(body))] = words[random.IntN(len(words))]
		}
		hoverEverywhere(t, strings.Join(body, " "))
	}
}

func hoverEverywhere(t *testing.T, body string) {
	before, after, _ := strings.Cut(strings.ReplaceAll(imported+caller[strings.Index(caller, "struct"):], "´", "`"), "BODY")
	p, file := parseProgram(t, before+body+after)
	for offset := len(before); offset < len(before)+len(body); offset++ {
		if call, ok := render.CallAt(p, file, offset); ok {
			equal(t, "the cursor is on the name in "+body, call.NameSpan.Contains(offset), true)
			render.Notice(p, call.Callee, call.Arguments)
		}
	}
}

func FuzzCallAt(f *testing.F) {
	for _, seed := range []string{
		"token.deposit{value: 1}();", "set(x ? 1 : -2); (uint a, , ) = f.value(1)(", "try burn(1) returns (uint) {} catch (bytes memory) {}",
		"emit Pkg.Paid({n: }); new Made[](1).x(); revert (); mapping(uint => ) m;", "burn(1 ? : ); double(- ); token.send(() + 1);",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) { hoverEverywhere(t, body[:min(len(body), 200)]) })
}
