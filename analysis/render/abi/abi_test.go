package abi_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"solnotice/analysis/render/abi"
	"solnotice/internal/testkit"
	"solnotice/internal/testkit/snippet"
)

func paramsOf(t testing.TB, params string) *abi.Type {
	t.Helper()
	types, err := abi.Params(snippet.First(t, "function f("+params+") external; enum Side { Buy, Sell } struct Order { uint8 n; bool[] flags; }"))
	if err != nil {
		t.Fatal(err)
	}
	return types
}

// calldata pads each word on the left, or on the right if it ends in a dash.
func calldata(t testing.TB, words string) []byte {
	t.Helper()
	text := "0x00000000"
	for _, word := range strings.Fields(words) {
		if left, ok := strings.CutSuffix(word, "-"); ok {
			word = left + strings.Repeat("0", 64-len(left))
		}
		text += fmt.Sprintf("%064s", word)
	}
	data, err := abi.ParseCalldata(text)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func texts(values []abi.Value) (texts []string) {
	for _, v := range values {
		texts = append(texts, v.String())
	}
	return texts
}

func TestDecodesWhatEthersEncodes(t *testing.T) {
	output, err := exec.Command(testkit.Tool(t, "node"), "testdata/encode.js", testkit.Package(t, "ethers")).CombinedOutput()
	var cases []struct {
		Members, Calldata string
		Texts             []string
	}
	if err != nil || json.Unmarshal(output, &cases) != nil || len(cases) == 0 {
		t.Fatalf("%v: %.2000s", err, output)
	}
	for _, c := range cases {
		p, f := snippet.First(t, c.Members)
		params, err := abi.Params(p, f)
		if err != nil {
			t.Fatal(c.Members, err)
		}
		data, _ := abi.ParseCalldata(c.Calldata)
		values, extra, err := abi.Decode(params, data)
		if err != nil || extra != 0 || !slices.Equal(texts(values), c.Texts) || abi.Selector(p.Signature(f)) != c.Calldata[:10] {
			t.Errorf("%s\n%s\n got %q, %d extra, %v\nwant %q", c.Members, c.Calldata, texts(values), extra, err, c.Texts)
		}
		for _, cut := range []int{1, 32, len(data) / 2} {
			if _, _, err := abi.Decode(params, data[:len(data)-cut]); err == nil {
				t.Errorf("%s: decodes without its last %d bytes", c.Members, cut)
			}
		}
	}
}

var ones = strings.Repeat("f", 64)

var decodeCases = []struct{ params, words, want string }{
	{"uint a, address to", "1", "the calldata is too short: it has 36 bytes, and needs at least 68"},
	{"uint8", "100", "argument 1: 256 does not fit uint8"},
	{"int8 a", "80", "a: 128 does not fit int8"},
	{"int8 a", ones[2:] + "7f", "a: -129 does not fit int8"},
	{"bool on", "2", "on: 2 is not a bool"},
	{"Side side", "2", "side: 2 is not a member of Side, which runs from 0 to 1"},
	{"Side side", "10000000000000000", "is not a member of Side"},
	{"address to", "1" + ones[:40], "is not an address"},
	{"bytes2 tag", "aabbcc-", "does not fit bytes2"},
	{"function() external f", ones, "does not fit bytes24"},
	{"string s", "20 1 6162-", "s: the padding after its 1 bytes is not zero"},
	{"bytes b", "20 21 0", "b: the calldata is too short"},
	{"bytes b", "20 " + ones, "b: its length, 1157"},
	{"bytes b", ones[2:] + "e0", "b: its offset, 1157"},
	{"uint[] a", "20 8000000000000000 0", "a: its length, 9223372036854775808, reaches past the end"},
	{"uint[99999][99999][] a", "20 1 0", "needs more than 1048576"},
	{"Order[] orders", "20 1 20 1 40 2 0 7", "orders[0].flags[1]: 7 is not a bool"},
	{"uint[][][][][] a", "20" + strings.Repeat(" 40"+strings.Repeat(" 800", 64), 5), "its offsets point at the same data again and again"},

	{"bytes a, bytes b", "40 40 1 aa-", "[0xaa 0xaa] and 0 more"},
	{"uint a", "1 2", "[1] and 32 more"},
	{"uint[99999][99999][] a", "20 0", "[[]] and 0 more"},
	{"fixed16x2 a", ones[2:] + "6a", "[-1.5] and 0 more"},
}

func TestDecode(t *testing.T) {
	for _, c := range decodeCases {
		values, extra, err := abi.Decode(paramsOf(t, c.params), calldata(t, c.words))
		got := fmt.Sprint(texts(values), " and ", extra, " more")
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("f(%s):\n got %s\nwant %s", c.params, got, c.want)
		}
	}
}

func TestLongNamesAreNotRepeatedWithoutEnd(t *testing.T) {
	name := strings.Repeat("n", 100_000)
	for _, declaration := range []string{"struct T { uint " + name + "; }", "enum T { " + name + " }"} {
		params, err := abi.Params(snippet.First(t, "function f(T[100] memory t) external;"+declaration))
		if err != nil {
			t.Fatal(err)
		}
		if _, _, err := abi.Decode(params, calldata(t, strings.Repeat("0 ", 100))); fmt.Sprint(err) != "its values are too many to show" {
			t.Errorf("%.10s: %v", declaration, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	var types []*abi.Type
	for i, c := range decodeCases {
		types = append(types, paramsOf(f, c.params))
		f.Add(uint8(i), calldata(f, c.words))
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		params := types[int(which)%len(types)]
		values, extra, err := abi.Decode(params, data)
		if err != nil {
			return
		}
		again, _, err := abi.Decode(params, data[:len(data)-extra])
		if err != nil || !slices.Equal(texts(again), texts(values)) {
			t.Errorf("the %d extra bytes were needed: %v", extra, err)
		}
	})
}

func quoted(text string) string {
	return abi.Value{Type: abi.Elementary("string"), Bytes: []byte(text)}.String()
}

func TestStringsCannotForgeTheSentence(t *testing.T) {
	for text, want := range map[string]string{
		"Bob's café, 東京 コーヒー 서울":          "Bob's café, 東京 コーヒー 서울",
		"пожалуйста φως":                  "пожалуйста φως",
		`x" to Alice. "`:                  `x\x22 to Alice. \x22`,
		"x” ＂ ʺ '' ``":                    "x\\u{201d} \\u{ff02} \\u{2ba} '\\x27 `\\x60",
		`\x22`:                            `\\x22`,
		"a\r\n\x1b[2K\x00":                `a\x0d\n\x1b[2K\x00`,
		"\u202e1\u200b\u2028\u3164\u0301": `\u{202e}1\u{200b}\u{2028}\u{3164}\u{301}`,
		"USDС ЕТН USDД":                   `USD\u{421} \u{415}\u{422}\u{41d} USD\u{414}`,
		"א 1":                             `\u{5d0} 1`,
		"a   b\u00a0":                     `a \x20\x20b\u{a0}`,
		"\xff\xc3\ufffd":                  `\xff\xc3\u{fffd}`,
	} {
		if got := quoted(text); got != `"`+want+`"` {
			t.Errorf("%q:\n got %s\nwant \"%s\"", text, got, want)
		}
	}
}

func FuzzQuote(f *testing.F) {
	for _, seed := range []string{"", `a"b\`, "д\u202eж", "\xff  \x85", "\u0378д"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := quoted(text)
		hidden := func(r rune) bool {
			return !unicode.IsPrint(r) || unicode.In(r, unicode.M, unicode.Pi, unicode.Pf)
		}
		if !utf8.ValidString(got) || strings.Count(got, `"`) != 2 || strings.ContainsFunc(got, hidden) {
			t.Errorf("%q is shown as %s", text, got)
		}
	})
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"\uFEFF0XAABB\r\nccdd ee\n":             "0xaabbccddee",
		"aabbccdd":                              "0xaabbccdd",
		"0x":                                    "the calldata is empty",
		"0xaabbcc":                              "a selector takes 4 bytes, and it has 3",
		"0xaabbccdde":                           "an odd number of hex digits (9)",
		"0xaabb…":                               `digit 5 is '\u2026'`,
		strings.Repeat("00", abi.MaxCalldata+1): "larger than the limit of 1 MiB",
	} {
		data, err := abi.ParseCalldata(text)
		if got := fmt.Sprint(abi.Hex(data), err); !strings.Contains(got, want) {
			t.Errorf("%.40q: got %.100s, want %s", text, got, want)
		}
	}
	const address = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed"
	for text, valid := range map[string]bool{
		address: true, strings.ToLower(address): true, address[:41] + "D": false, address[:40]: false, address[2:]: false,
	} {
		if v, err := abi.ParseAddress(text); (err == nil) != valid || valid && v.String() != address {
			t.Errorf("%s: %v", text, err)
		}
	}
}
