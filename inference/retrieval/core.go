package retrieval

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"solnotice/analysis/syntax"
	"solnotice/inference/tokens"
	"solnotice/internal/lazy"
)

// core is a body without its checks and events, in which parameters and locals are numbered by their first use.
type core struct {
	code   []string
	params []string // in the order of their first use
}

func coreOf(decl *syntax.Decl) core {
	body := decl.BodyTree()
	if body == nil || body.Broken {
		return core{}
	}
	isParam, isLocal := map[string]bool{}, map[string]bool{}
	for _, param := range decl.Params {
		isParam[param.Name] = true
	}
	for _, result := range decl.Returns {
		isLocal[result.Name] = true
	}
	var code []string
	from := body.Span.Start + len("{")
	for node := range body.All() {
		if node.Kind == "variable" {
			isLocal[node.Last().Text] = true
		}
		if node.Span.Start >= from && onlyChecksOrLogs(node) {
			code, from = append(code, lex(decl.File, syntax.Span{Start: from, End: node.Span.Start})...), node.Span.End
		}
	}
	code = append(code, lex(decl.File, syntax.Span{Start: from, End: body.Span.End - len("}")})...)

	var c core
	numbers := map[string]string{}
	for i, token := range code {
		if !isParam[token] && !isLocal[token] || i > 0 && code[i-1] == "." {
			c.code = append(c.code, plainName(token))
			continue
		}
		if numbers[token] == "" {
			numbers[token] = "local " + strconv.Itoa(len(numbers))
			if isParam[token] {
				numbers[token], c.params = tokens.Slot(len(c.params)), append(c.params, token)
			}
		}
		c.code = append(c.code, numbers[token])
	}
	return c
}

func (c core) equals(other core) bool { return len(c.code) > 0 && slices.Equal(c.code, other.code) }

// incidental matches what a body gains when a value is put in a local first.
var incidental = lazy.Pattern(`^([(){}\[\].,;=]|local .*|u?int\d+|address|bool|bytes\d*|memory|storage|unchecked)$`)

// outline is a core's operators and literals, and each name where it first occurs. These can turn a meaning round
// without showing in the effects.
func (c core) outline() (outline []string) {
	seen := map[string]bool{}
	for _, token := range c.code {
		if !seen[token] && !incidental().MatchString(token) {
			outline, seen[token] = append(outline, token), strings.ContainsFunc(token, unicode.IsLetter)
		}
	}
	return outline
}

func onlyChecksOrLogs(node *syntax.Node) bool {
	switch node.Kind {
	case "emit":
		return true
	case "expression_statement":
		call := node.Child("call")
		return call != nil && (call.Children[0].Text == "require" || call.Children[0].Text == "assert")
	case "if":
		branch := node.Last()
		if branch.Kind == "block" && len(branch.Children) == 1 {
			branch = branch.Last()
		}
		return len(node.Children) == 2 && (branch.Kind == "revert" || branch.Kind == "throw")
	}
	return false
}

// plainName gives `_maxFee`, `maxFee_` and `MAX_FEE` one spelling.
func plainName(name string) string {
	if name == "uint" || name == "int" {
		return name + "256"
	}
	return strings.ToLower(strings.ReplaceAll(name, "_", ""))
}
