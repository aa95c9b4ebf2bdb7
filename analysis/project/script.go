package project

import (
	"cmp"
	"slices"
	"strings"

	"solnotice/analysis/safefile"
	"solnotice/internal/lazy"
)

// Settings written in JavaScript are read as text. A repository is untrusted, so they are never run.
var (
	hardhatFiles = []string{
		"hardhat.config.ts", "hardhat.config.js", "hardhat.config.cjs", "hardhat.config.cts",
		"hardhat.config.mjs", "hardhat.config.mts", "buidler.config.ts", "buidler.config.js",
	}
	truffleFiles = []string{"truffle-config.js", "truffle.js"}
)

// scriptTokens splits JavaScript into strings with their quotes, words with their dots, and single characters, without comments.
func scriptTokens(text string) []string {
	var tokens []string
	for i := 0; i < len(text); {
		rest, n := text[i:], 1
		switch c := rest[0]; {
		case c <= ' ':
		case strings.HasPrefix(rest, "//"):
			n = lengthThrough(rest, 2, "\n")
		case strings.HasPrefix(rest, "/*"):
			n = lengthThrough(rest, 2, "*/")
		case c == '"' || c == '\'' || c == '`':
			// A quote in a regular expression must not swallow the lines after it.
			for ; n < len(rest) && rest[n] != c && (c == '`' || rest[n] != '\n'); n++ {
				if rest[n] == '\\' {
					n++
				}
			}
			n = min(n+1, len(rest))
			tokens = append(tokens, rest[:n])
		default:
			for isWordByte(c) && n < len(rest) && isWordByte(rest[n]) {
				n++
			}
			tokens = append(tokens, rest[:n])
		}
		i += n
	}
	return tokens
}

func lengthThrough(text string, from int, end string) int {
	if i := strings.Index(text[from:], end); i >= 0 {
		return from + i + len(end)
	}
	return len(text)
}

func isWordByte(c byte) bool {
	return c == '_' || c == '.' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func unquote(token string) string { return strings.Trim(token, "\"'`") }

// valueAt returns the tokens of the value that starts the list.
func valueAt(tokens []string) []string {
	depth := 0
	for i, token := range tokens {
		switch token {
		case "{", "[", "(":
			depth++
		case "}", "]", ")":
			depth--
		}
		if depth < 0 || depth == 0 && (token == "," || token == ";") {
			return tokens[:i]
		}
	}
	return tokens
}

// valuesOf returns the outermost values given to a key. The shorthand { key } has an empty one.
func valuesOf(tokens []string, key string) (values [][]string) {
	for i := 1; i+1 < len(tokens); i++ {
		if unquote(tokens[i]) != key {
			continue
		}
		switch tokens[i+1] {
		case ":":
			value := valueAt(tokens[i+2:])
			values = append(values, value)
			i += len(value)
		case ",", "}":
			if tokens[i] == key && (tokens[i-1] == "{" || tokens[i-1] == ",") {
				values = append(values, nil)
			}
		}
	}
	return values
}

// hasComputedItem reports whether a value is anything but a list of object literals.
func hasComputedItem(list []string) bool {
	if len(list) < 2 || list[0] != "[" {
		return true
	}
	for i := 1; i < len(list)-1; i += len(valueAt(list[i:])) + 1 {
		if list[i] != "{" {
			return true
		}
	}
	return false
}

var literalVersion = lazy.Pattern(`^\d+\.\d+\.\d+$`)

// readScript takes what a Hardhat or Truffle config spells out. What foundry.toml has set already stays.
func (l *layout) readScript(root *folder, name string) {
	text, _ := safefile.ReadSettings(root.join(name))
	tokens := scriptTokens(text)
	l.solcVersion = cmp.Or(l.solcVersion, scriptVersion(tokens))
	for _, paths := range valuesOf(tokens, "paths") {
		for key, role := range map[string]Role{"sources": Source, "tests": Test, "cache": BuildOutput, "artifacts": BuildOutput} {
			for _, value := range valuesOf(paths, key) {
				if len(value) != 1 || unquote(value[0]) == value[0] {
					continue
				}
				switch path := join(root.path, unquote(value[0])); {
				case path == root.path:
				case role == Source:
					l.sources = append(l.sources, path)
				default:
					l.roles[path] = max(l.roles[path], role)
				}
			}
		}
	}
}

// scriptVersion returns the compiler version of a Hardhat or Truffle config, if it has just one and spells it out.
func scriptVersion(tokens []string) string {
	found := ""
	for _, setting := range append(valuesOf(tokens, "solidity"), valuesOf(tokens, "solc")...) {
		if slices.ContainsFunc(valuesOf(setting, "compilers"), hasComputedItem) {
			return ""
		}
		versions := valuesOf(setting, "version")
		if len(versions) == 0 && (len(setting) == 0 || setting[0] != "{") {
			versions = append(versions, setting)
		}
		for _, value := range versions {
			if len(value) != 1 {
				return ""
			}
			version := unquote(value[0])
			if !literalVersion().MatchString(version) || found != "" && found != version {
				return ""
			}
			found = version
		}
	}
	return found
}
