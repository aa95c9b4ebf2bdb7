package abi

import (
	"encoding/hex"
	"errors"
	"strings"

	"golang.org/x/crypto/sha3"
)

// The sizes of a selector and of an address, in bytes.
const (
	SelectorSize = 4
	AddressSize  = 20
)

// Keccak returns Ethereum's hash of a text.
func Keccak(text string) []byte {
	hash := sha3.NewLegacyKeccak256()
	hash.Write([]byte(text))
	return hash.Sum(nil)
}

// Selector returns the selector of a signature, as "0xa9059cbb".
func Selector(signature string) string { return Hex(Keccak(signature)[:SelectorSize]) }

// Hex writes bytes with 0x before them.
func Hex(data []byte) string { return "0x" + hex.EncodeToString(data) }

// checksummed writes an address in the mixed case of EIP-55.
func checksummed(address []byte) string {
	digits := []byte(hex.EncodeToString(address))
	hash := hex.EncodeToString(Keccak(string(digits)))
	for i, digit := range digits {
		if digit >= 'a' && hash[i] >= '8' {
			digits[i] = digit - 'a' + 'A'
		}
	}
	return "0x" + string(digits)
}

// ParseAddress reads an address. One in mixed case must have the right checksum.
func ParseAddress(text string) (Value, error) {
	digits, prefixed := strings.CutPrefix(text, "0x")
	address, err := hex.DecodeString(digits)
	if !prefixed || err != nil || len(address) != AddressSize {
		return Value{}, errors.New("an address is 0x and 40 hex digits")
	}
	if digits != strings.ToLower(digits) && digits != strings.ToUpper(digits) && text != checksummed(address) {
		return Value{}, errors.New("its checksum is wrong, so it may be mistyped")
	}
	return Value{Type: Elementary("address"), Bytes: address}, nil
}
