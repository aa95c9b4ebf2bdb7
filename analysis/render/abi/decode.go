package abi

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxCalldata is the most calldata that is read, in bytes.
const MaxCalldata = 1 << 20

// ErrTooLarge refuses calldata beyond MaxCalldata.
var ErrTooLarge = fmt.Errorf("the calldata is larger than the limit of %d MiB", MaxCalldata>>20)

// rereadAllowance is how many bytes may be decoded beyond the calldata's own size. Offsets may share their target,
// which could turn a few words into gigabytes.
const rereadAllowance = 1 << 16

// maxNames bounds the bytes of field and enum names in one call's values, where an array repeats them.
const maxNames = 4 << 20

// ParseCalldata reads hex digits, with or without 0x. White space between them is ignored.
func ParseCalldata(text string) ([]byte, error) {
	digits := strings.Join(strings.Fields(strings.TrimPrefix(text, "\uFEFF")), "")
	digits = strings.TrimPrefix(strings.TrimPrefix(digits, "0x"), "0X")
	if len(digits) > 2*MaxCalldata {
		return nil, ErrTooLarge
	}
	if at := strings.IndexFunc(digits, func(r rune) bool { return !strings.ContainsRune("0123456789abcdefABCDEF", r) }); at >= 0 {
		wrong, _ := utf8.DecodeRuneInString(digits[at:])
		return nil, fmt.Errorf("the calldata is not hex: digit %d is %+q", at+1, wrong)
	}
	switch {
	case len(digits)%2 == 1:
		return nil, fmt.Errorf("the calldata has an odd number of hex digits (%d)", len(digits))
	case digits == "":
		return nil, errors.New("the calldata is empty: such a transaction runs receive or fallback, which have no notice")
	case len(digits) < 2*SelectorSize:
		return nil, fmt.Errorf("the calldata is too short: a selector takes %d bytes, and it has %d", SelectorSize, len(digits)/2)
	}
	return hex.DecodeString(digits)
}

// Decode reads the arguments that follow the selector. extra counts the bytes after the last one that was read,
// which solc's decoder ignores too.
func Decode(params *Type, calldata []byte) (args []Value, extra int, err error) {
	d := decoder{data: calldata, budget: len(calldata) + rereadAllowance, end: SelectorSize}
	tuple, err := d.value(params, SelectorSize)
	if err != nil {
		return nil, 0, err
	}
	return tuple.Items, len(calldata) - d.end, nil
}

type decoder struct {
	data   []byte
	budget int      // bytes that may still be read
	end    int      // of the furthest read
	names  int      // bytes, as maxNames counts them
	path   []string // to the value being read: ".orders", "[2]", ".amount"
}

func (d *decoder) fail(format string, args ...any) error {
	problem := fmt.Sprintf(format, args...)
	if len(d.path) == 0 {
		return errors.New(problem)
	}
	return fmt.Errorf("%s: %s", strings.TrimPrefix(strings.Join(d.path, ""), "."), problem)
}

func (d *decoder) need(at, size int) error {
	if size > MaxCalldata {
		return d.fail("the calldata is too short: it has %d bytes, and needs more than %d", len(d.data), MaxCalldata)
	}
	if at+size > len(d.data) {
		return d.fail("the calldata is too short: it has %d bytes, and needs at least %d", len(d.data), at+size)
	}
	return nil
}

func (d *decoder) read(at, size int) ([]byte, error) {
	if err := d.need(at, size); err != nil {
		return nil, err
	}
	if d.budget -= size; d.budget < 0 {
		return nil, errors.New("its offsets point at the same data again and again")
	}
	d.end = max(d.end, at+size)
	return d.data[at : at+size], nil
}

// size reads an offset or a length. Neither can exceed the size of the calldata.
func (d *decoder) size(what string, at int) (int, error) {
	word, err := d.read(at, wordSize)
	if err != nil {
		return 0, err
	}
	n := new(big.Int).SetBytes(word)
	if !n.IsInt64() || n.Int64() > int64(len(d.data)) {
		return 0, d.fail("its %s, %s, reaches past the end of the calldata (%d bytes)", what, n, len(d.data))
	}
	return int(n.Int64()), nil
}

func (d *decoder) value(t *Type, at int) (Value, error) {
	switch {
	case t.Kind == Struct:
		return d.items(t, len(t.Fields), at, t.inline)
	case t.Kind == Array && t.Length > 0:
		return d.items(t, t.Length, at, t.inline)
	case !t.dynamic:
		return d.word(t, at)
	}
	length, err := d.size("length", at)
	if err != nil {
		return Value{}, err
	}
	if t.Kind == Array {
		return d.items(t, length, at+wordSize, int(min(int64(length)*int64(t.Elem.head()), MaxCalldata+1)))
	}
	padded, err := d.read(at+wordSize, (length+wordSize-1)/wordSize*wordSize)
	if err != nil {
		return Value{}, err
	}
	if !allZero(padded[length:]) {
		return Value{}, d.fail("the padding after its %d bytes is not zero", length)
	}
	return Value{Type: t, Bytes: padded[:length]}, nil
}

// items reads a struct's fields or an array's elements, whose heads take size bytes from start.
func (d *decoder) items(t *Type, count, start, size int) (Value, error) {
	if err := d.need(start, size); err != nil {
		return Value{}, err
	}
	v, head := Value{Type: t}, start
	for i := range count {
		itemType, step := t.item(i)
		d.path = append(d.path, step)
		at := head
		if itemType.dynamic {
			offset, err := d.size("offset", head)
			if err != nil {
				return Value{}, err
			}
			at = start + offset
		}
		item, err := d.value(itemType, at)
		if err != nil {
			return Value{}, err
		}
		if d.names += len(step); itemType.Kind == Enum {
			d.names += len(item.String())
		}
		if d.names > maxNames {
			return Value{}, errors.New("its values are too many to show")
		}
		v.Items, head, d.path = append(v.Items, item), head+itemType.head(), d.path[:len(d.path)-1]
	}
	return v, nil
}

// item returns the type of an item, and how an error names it.
func (t *Type) item(i int) (*Type, string) {
	switch {
	case t.Kind == Array:
		return t.Elem, "[" + strconv.Itoa(i) + "]"
	case t.Fields[i].Name == "":
		return t.Fields[i].Type, "argument " + strconv.Itoa(i+1)
	}
	return t.Fields[i].Type, "." + t.Fields[i].Name
}

// word reads a value of one word, and refuses what solc's decoder reverts on.
func (d *decoder) word(t *Type, at int) (Value, error) {
	word, err := d.read(at, wordSize)
	if err != nil {
		return Value{}, err
	}
	switch t.Kind {
	case Address:
		if !allZero(word[:wordSize-AddressSize]) {
			return Value{}, d.fail("%s is not an address: its first 12 bytes must be zero", Hex(word))
		}
		return Value{Type: t, Bytes: word[wordSize-AddressSize:]}, nil
	case FixedBytes:
		if !allZero(word[t.Size:]) {
			return Value{}, d.fail("%s does not fit bytes%d: the rest must be zero", Hex(word), t.Size)
		}
		return Value{Type: t, Bytes: word[:t.Size]}, nil
	}
	n := new(big.Int).SetBytes(word)
	if t.Kind == Int && word[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), 8*wordSize))
	}
	switch {
	case t.Kind == Bool && n.BitLen() > 1:
		return Value{}, d.fail("%s is not a bool, which is 0 or 1", n)
	case t.Kind == Enum && n.Cmp(big.NewInt(int64(len(t.Enum.Params)))) >= 0:
		return Value{}, d.fail("%s is not a member of %s, which runs from 0 to %d", n, t.Enum.Name, len(t.Enum.Params)-1)
	case t.Kind == Uint && !t.Holds(n):
		return Value{}, d.fail("%s does not fit uint%d", n, 8*t.Size)
	case t.Kind == Int && !t.Holds(n):
		return Value{}, d.fail("%s does not fit int%d", n, 8*t.Size)
	}
	return Value{Type: t, Int: n}, nil
}

func allZero(data []byte) bool { return len(bytes.TrimLeft(data, "\x00")) == 0 }
