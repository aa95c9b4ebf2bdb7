package render_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"solnotice/analysis/program"
	"solnotice/analysis/render"
	"solnotice/analysis/render/abi"
	"solnotice/analysis/syntax"
	"solnotice/internal/testkit/snippet"
)

const (
	alice = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed"
	bob   = "0xfB6916095ca1df60bB79Ce92cE3Ea74c37c5d359"
)

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func parseProgram(t testing.TB, text string) (*program.Program, *syntax.File) {
	t.Helper()
	file, err := syntax.Parse("A.sol", text)
	if err != nil {
		t.Fatal(err)
	}
	return program.Single(file), file
}

// transaction pads each hex word on the left.
func transaction(t testing.TB, signature string, words ...string) render.Transaction {
	t.Helper()
	text := abi.Selector(signature)
	for _, word := range words {
		text += fmt.Sprintf("%064s", strings.TrimPrefix(word, "0x"))
	}
	calldata, err := abi.ParseCalldata(text)
	if err != nil {
		t.Fatal(err)
	}
	return render.Transaction{Calldata: calldata}
}

// filler fills in text for one decoded call, which has a value of most kinds.
func filler(t testing.TB) func(string) render.Rendering {
	p, f := snippet.First(t, `
		function f(uint a, uint big, int8 low, bool on, address to, Order memory order, uint[] memory ids, string memory memo)
			external payable returns (uint HIDDEN) {}
		enum Side { Buy, Sell }
		struct Order { Side side; bytes2 tag; uint[2] range; }
		uint constant UNIT = 10 ** DECIMALS; uint8 constant DECIMALS = 3; uint constant THIRD = UNIT / 3; uint constant LOOP = LOOP + LOOP;
		uint stored;`, "uint constant HIDDEN = 1;")
	tx := transaction(t, p.Signature(f), "6", strings.Repeat("f", 64), strings.Repeat("f", 63)+"9", "1", alice,
		"1", "beef"+strings.Repeat("0", 60), "a", "14", "160", "1c0", "2", "1", "2a", "3", "606160"+strings.Repeat("0", 58))
	from, _ := abi.ParseAddress(bob)
	tx.From, tx.Value = &from, big.NewInt(15e17)
	groups, _ := render.Read(p, []*syntax.Decl{f.Parent}, tx)
	if err := groups[0][0].Err; err != nil {
		t.Fatal(err)
	}
	return func(text string) render.Rendering { return render.Fill(p, f, text, groups[0][0].Arguments) }
}

func TestExpressions(t *testing.T) {
	fill := filler(t)
	for expression, want := range map[string]string{
		"a": "6", " a ": "6", "a * 7": "42", "a*7": "42", "low": "-7", "on": "true", "to": alice, "ids": "[1, 42]",
		"memo":    "\"`a`\"",
		"order":   "{side: Sell, tag: 0xbeef, range: [10, 20]}",
		"big + 1": new(big.Int).Lsh(big.NewInt(1), 256).String(),

		"order.side": "Sell", "order.range[ids[0]]": "20", "ids[ids.length - 1]": "42", "order.tag[1]": "0xef",
		"msg.sender": bob, "msg.value": "1500000000000000000", "msg.value / 1 ether": "1.5", "msg.value / 1e18": "1.5",
		"1 + a * 2 ** 3 ** 2": "3073", "(1 + a) * 2": "14", "a - 10": "-4", "-a": "-6", "low % 4": "-3", "a / 3 * 5": "10",
		"a * 0.5": "3", "1 / 3 * a": "2", "a * 1_000 + 0xff": "6255", "a * 1 days": "518400", "1 ** big": "1", "0 ** big": "0",
		"a * UNIT": "6000", "C.DECIMALS": "3", "uint256(order.side)": "1", "address(to)": alice, "uint8(a)": "6",

		"on ? 'Approves' : 'Revokes'":                 "Approves",
		"!on || a >= 7 ? stored : a":                  "6",
		"big == type(uint256).max ? \"any\" : big":    "any",
		"low > type(int8).min && to != address(0)":    "true",
		"order.side == Side.Buy ? 'Buys' : 'Sells'":   "Sells",
		"to == " + alice + " && to != msg.sender":     "true",
		"a < 6 || a > 6 || a != 6 || a <= 5 == false": "true",
	} {
		equal(t, expression, fill("<`"+expression+"`>").Text, "<"+want+">")
	}
}

func TestWhatStaysAsWritten(t *testing.T) {
	fill := filler(t)
	for expression, reason := range map[string]string{
		"": "", "0": "", "7 days": "", "2024-01-31": "", "a b": "", "a; return a": "", "a // b": "", "a)": "", "transfer(to, a)": "",
		"type(uint256).max": "", "@tokenAmount(to, a)": "", "'text'": "", "a = 1": "",

		"nobody":          "nobody is not a parameter",
		"HIDDEN":          "HIDDEN is not a parameter",
		"stored":          "stored is stored in the contract, not in the transaction",
		"THIRD":           "the constant THIRD cannot be evaluated",
		"LOOP":            "the constant LOOP cannot be evaluated",
		"to.balance":      "the transaction does not hold the balance of to",
		"memo.length":     "the transaction does not hold the length of memo",
		"to.symbol()":     "it calls a function",
		"ids[2]":          "ids has no item 2: its length is 2",
		"ids[-1]":         "ids has no item -1: its length is 2",
		"memo[0]":         "memo is not an array or bytes",
		"a / 0":           "it divides by zero",
		"a % 0":           "it divides by zero",
		"a / 7":           "6/7 has no exact decimal form",
		"a / 4 * 4":       "it goes on from a division that leaves a remainder",
		"a ** -1":         "its exponent is negative",
		"a ** big":        "a number in it takes more than 4096 bits",
		"a**9**9**9":      "a number in it takes more than 4096 bits",
		"a * 1e999999999": "a number in it takes more than 4096 bits",
		"a ^ 2":           "the operator ^ is not evaluated",
		"to + 1":          "+ needs two numbers",
		"to == 1":         "its values cannot be compared",
		"a ? 1 : 2":       "a is not true or false",
		"uint8(big)":      "converting to uint8 may change the value",

		strings.Repeat("(", 5000) + "a" + strings.Repeat(")", 5000): "it is longer than 256 bytes",
	} {
		want := render.Part{Kind: render.Unevaluated, Text: "`" + expression + "`", Expression: expression, Reason: reason}
		equal(t, expression, fill(want.Text).Parts[0], want)
	}
}

func TestProseIsOnePlainLine(t *testing.T) {
	fill := filler(t)
	equal(t, "text", fill(" Sends\t`a`\x1b[2K\u202e \xff\r\n to `to").Text, "Sends 6\ufffd[2K\ufffd \ufffd to `to")
	equal(t, "a long notice", fill(strings.Repeat("`a`", 300)).Text, strings.Repeat("6", 256)+strings.Repeat("`a`", 44))
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{
		"`a * 7`", "`order.range[ids[0]]` `memo`", "`on ? 'x' : -low ** 2`", "`9**9**9**a`", "`uint8(a)` `a[`", "`type().max` `ids[]`",
		"`a.`", "`(,)`", "`a / 1e-4000`", "`a * 1 /**/ ether`", "`on ? ' : 1`", "``` `\xff\u202e`", "`LOOP`", "`a({b: 1})`",
	} {
		f.Add(seed)
	}
	fill := filler(f)
	f.Fuzz(func(t *testing.T, notice string) {
		r := fill(notice)
		var joined strings.Builder
		for _, part := range r.Parts {
			joined.WriteString(part.Text)
		}
		equal(t, "the parts", joined.String(), r.Text)
		if !utf8.ValidString(r.Text) || strings.ContainsFunc(r.Text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl) }) {
			t.Errorf("%q is not plain text", r.Text)
		}
	})
}

func TestExamples(t *testing.T) {
	p, f := snippet.First(t, `
		function f(uint amount, uint minOut, uint _tokenId, uint64 deadline, uint16 feeBps, uint8 decimals, uint8 expiry, uint[] memory ids,
			string memory baseURI, string memory symbol, bool approved, Term memory term, Missing gone, uint[999999999] memory huge, uint) external {}
		enum Side { None, Buy }
		struct Term { Side side; uint32 lockDuration; }`)
	var got []string
	for _, argument := range render.Examples(p, f).List() {
		got = append(got, argument.Name+"="+argument.Value)
	}
	equal(t, "examples", strings.Join(got[:len(got)-1], " "), `amount=100 minOut=250 _tokenId=42 deadline=1893456000 feeBps=250 decimals=18 `+
		`expiry=10 ids=[43, 44] baseURI="ipfs://example" symbol="EXM" approved=true term={side: Buy, lockDuration: 604800}`)

	p, f = snippet.First(t, "/// @notice `from` `to` `more[0]` `more[1]` `msg.sender`\nfunction f(address from, C to, address[] memory more) external {}")
	distinct := map[string]bool{}
	for _, word := range strings.Fields(render.Notice(p, f, render.Examples(p, f)).Text) {
		if _, err := abi.ParseAddress(word); err == nil {
			distinct[word] = true
		}
	}
	equal(t, "different addresses", len(distinct), 5)
}

func TestNoSelectorIsGuessed(t *testing.T) {
	doubling := "struct S0 { uint a; }"
	for i := range 60 {
		doubling += fmt.Sprintf("struct S%d { S%d a; S%d b; }", i+1, i, i)
	}
	for _, members := range []string{
		"function f(Missing m) external {}", "function f(uint[N] memory m) external {}", "function f(uint a) internal {}", "uint hidden;",
		"function f(S memory s) external {} struct S { S[] more; }", "function f(S60 memory s) external {}" + doubling, "constructor() {}",
	} {
		if selector, ok := render.Selector(snippet.First(t, members)); ok {
			t.Errorf("%.50s has the selector %s", members, selector)
		}
	}
}

func TestRead(t *testing.T) {
	p, file := parseProgram(t, `pragma solidity ^0.8.20;
		interface I {
			// solnotice: draft
			/// @notice Pays `+"`a` for `b`"+`.
			function f(uint a, uint b) external;
		}
		contract Base is I { function f(uint a, uint b) public virtual {} }
		contract Heir is Base {}
		contract Swapped is Base {
			/// @inheritdoc Base
			function f(uint b, uint a) public override {}
		}
		contract Own is Base {
			/// @notice Burns `+"`a`"+`.
			function f(uint a, uint b) public override {}
		}
		contract Silent is Base {
			/// @dev No notice.
			function f(uint a, uint b) public override {}
		}
		contract Orphan is Gone { function f(uint a, uint b) public override {} }`)
	for names, want := range map[string]string{
		"I Base":        "[Base: Pays 1 for 2. unreviewed]",
		"I Base Own":    "[Own: Burns 1.]",
		"Base Silent":   "[Silent: ]",
		"Base Heir Own": "[Heir: Pays 1 for 2. unreviewed][Own: Burns 1.]",
		"Heir Swapped":  "[Heir: Pays 1 for 2. unreviewedSwapped: Pays 1 for 2. unreviewed renamed]",
		"Orphan":        "[Orphan:  unknown]",
	} {
		var contracts []*syntax.Decl
		for _, name := range strings.Fields(names) {
			contracts = append(contracts, p.Lookup(file, nil, name))
		}
		groups, _ := render.Read(p, contracts, transaction(t, "f(uint256,uint256)", "1", "2"))
		var got string
		flag := func(set bool, name string) {
			if set {
				got += " " + name
			}
		}
		for _, group := range groups {
			got += "["
			for _, reading := range group {
				got += reading.Contract.Name + ": " + reading.Notice.Text
				flag(reading.Notice.Unreviewed, "unreviewed")
				flag(reading.Notice.Renamed, "renamed")
				flag(reading.Notice.Unknown, "unknown")
			}
			got += "]"
		}
		equal(t, names, got, want)
	}
}

func TestParseWei(t *testing.T) {
	for text, want := range map[string]string{
		"0": "0", "1000": "1000", "0x3e8": "1000", "1e3": "1000", "20gwei": "20000000000", "1.5 ether": "1500000000000000000", "7wei": "7",
		"": "<nil>", "-1": "<nil>", "1.5": "<nil>", "1e78": "<nil>", "ether": "<nil>", "1 days": "<nil>", "1\tdays": "<nil>", "1/1": "<nil>", "1,5ether": "<nil>",
	} {
		wei, _ := render.ParseWei(text)
		equal(t, text, wei.String(), want)
	}
}
