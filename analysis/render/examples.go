package render

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"solnotice/analysis/program"
	"solnotice/analysis/render/abi"
	"solnotice/analysis/syntax"
	"solnotice/internal/lazy"
)

// maxExampleValues keeps an example of a huge fixed array out of a hover.
const maxExampleValues = 256

// Examples returns values that suit the type and name of each parameter, and that differ from one another. They are
// the same every time. A parameter whose type cannot be resolved gets none.
func Examples(p *program.Program, decl *syntax.Decl) Arguments {
	args := emptyArguments(decl)
	x := exampler{uses: map[string]int{}}
	for i, param := range program.Params(decl) {
		if t, err := abi.TypeOf(p, decl, param); err == nil && param.Location != "storage" {
			x.left = maxExampleValues
			if v := x.example(t, param.Name); x.left >= 0 {
				args.given[i].value = valueOf(v)
			}
		}
	}
	wei := new(big.Int)
	if decl.Mutability == "payable" {
		wei.SetInt64(units["ether"])
	}
	if !decl.IsPublic() && wei.Sign() == 0 {
		wei = nil // it is whatever the outer call sent
	}
	args.setMessage(new(x.example(abi.Elementary("address"), "msg.sender")), wei)
	return args
}

type exampler struct {
	uses map[string]int // how often each kind of example was given
	left int
}

// nth counts the earlier examples of a kind.
func (x *exampler) nth(kind string) int {
	x.uses[kind]++
	return x.uses[kind] - 1
}

func (x *exampler) example(t *abi.Type, name string) abi.Value {
	v := abi.Value{Type: t}
	x.left--
	switch t.Kind {
	case abi.Uint, abi.Int:
		v.Int = x.number(t, wordsOf(name))
	case abi.Bool:
		v.Int = big.NewInt(1)
	case abi.Enum:
		v.Int = big.NewInt(int64((1 + x.nth(t.Enum.Name)) % len(t.Enum.Params))) // the first is often None
	case abi.Address:
		v.Bytes = x.bytes(name, abi.AddressSize)
	case abi.FixedBytes:
		v.Bytes = x.bytes(name, t.Size)
	case abi.Bytes:
		v.Bytes = x.bytes(name, abi.SelectorSize)
	case abi.String:
		v.Bytes = []byte(x.text(wordsOf(name)))
	case abi.Array:
		length := t.Length
		if length == 0 {
			length = 2
		}
		for len(v.Items) < length && x.left >= 0 {
			v.Items = append(v.Items, x.example(t.Elem, name))
		}
	case abi.Struct:
		for _, field := range t.Fields {
			v.Items = append(v.Items, x.example(field.Type, field.Name))
		}
	}
	return v
}

func (x *exampler) bytes(name string, size int) []byte {
	return abi.Keccak(name + "#" + strconv.Itoa(x.nth("bytes "+name)))[:size]
}

const day = 86400

// numberExamples are tried in order. Each later number of a kind is a step further.
var numberExamples = []struct {
	words       string
	first, step int64
}{
	{"decimal", 18, -6},
	{"bp bip basis", 250, 50},
	{"percent percentage pct", 5, 5},
	{"id", 42, 1},
	{"index idx nonce offset position slot i", 3, 1},
	{"duration delay period interval second timeout cooldown", 7 * day, day},
	{"block height", 21_000_000, 1000},
	{"deadline expiry expiration expire timestamp timepoint time date until eta", 1_893_456_000, 30 * day}, // 2030
	{"count quantity qty num length size threshold day", 3, 2},
	{"v", 27, 1},
	{"gas", 100_000, 50_000},
	{"fee", 25, 5},
}

func (x *exampler) number(t *abi.Type, words []string) *big.Int {
	kind, first, step := "amount", int64(100), int64(150)
	for _, example := range numberExamples {
		if mentions(words, example.words) {
			kind, first, step = example.words, example.first, example.step
			break
		}
	}
	if n := big.NewInt(first + step*int64(x.nth(kind))); n.Sign() >= 0 && t.Holds(n) {
		return n
	}
	return big.NewInt(int64(10 + x.nth("small")%100))
}

func (x *exampler) text(words []string) string {
	text := "example"
	switch {
	case mentions(words, "symbol ticker"):
		text = "EXM"
	case mentions(words, "uri url link"):
		text = "ipfs://example"
	case mentions(words, "version"):
		text = "1.0"
	case mentions(words, "name title"):
		text = "Example"
	}
	if earlier := x.nth(text); earlier > 0 {
		text += strconv.Itoa(earlier + 1)
	}
	return text
}

var wordPattern = lazy.Pattern(`[A-Z]?[a-z]+|[A-Z]+s?`)

// wordsOf splits `_tokenIds` into token and ids.
func wordsOf(name string) []string {
	words := wordPattern().FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

func mentions(words []string, list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(word string) bool {
		return slices.Contains(words, word) || len(word) > 1 && slices.Contains(words, word+"s")
	})
}
