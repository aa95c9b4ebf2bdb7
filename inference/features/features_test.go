package features

import (
	"strings"
	"testing"

	"solnotice/internal/testkit/snippet"
)

func TestExtract(t *testing.T) {
	for _, c := range []struct{ name, members, want string }{
		{
			"parameters are slots, and checks, guards, comments and events' arguments are left out",
			`function f(uint256 _newFee, address) external onlyOwner { require(_newFee < 9, "no"); /* secret */ if (x) revert No(); s._newFee = _newFee; emit Set(1); }`,
			"c <function> f ( number <p0> new fee , address ) { s . new fee = <p0> ; emit set",
		},
		{
			"a check that moves tokens stays",
			`function f(IERC20 t) external payable { require(t.transfer(msg.sender, msg.value), "failed"); }`,
			"c <function> f ( erc20 <p0> t ) payable { require ( <p0> . transfer ( caller , sent eth ,",
		},
		{"a declaration", `function f(bool[] calldata a) external view virtual returns (address who);`, "c <declaration> f ( bool list <p0> a ) view returns address who"},
		{
			"a wrapper shows its callee with the arguments put in",
			`function f(uint n) external { _give(msg.sender, n); } function _give(address who, uint much) internal { owed[who] += much; }`,
			"c <function> f ( number <p0> n ) { give ( caller , <p0> <calls> owed [ caller += <p0>",
		},
		{"a cycle ends", `function f() public { g(); } function g() internal { f(); }`, "c <function> f ) { g <calls> f"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, members := range []string{c.members, strings.ReplaceAll(c.members, "; ", ";\r\n\t")} {
				input, _ := Extract(snippet.First(t, members))
				if got := strings.Join(input.Words, " "); got != c.want {
					t.Errorf("got  %s\nwant %s", got, c.want)
				}
			}
		})
	}
}
