package document

import (
	"strings"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/internal/lazy"
)

// reference matches a name with any members after it, such as order.maker.
var reference = lazy.Pattern(`[\pL\pN_$]+(\.[\pL\pN_$]+)*`)

func nameAt(params []syntax.Param, i int) string {
	if i < len(params) {
		return params[i].Name
	}
	return ""
}

// counterparts maps the names of from's parameters and return values to those in the same positions of to.
func counterparts(from, to *syntax.Decl) map[string]string {
	names := map[string]string{}
	for i, value := range from.Returns {
		names[value.Name] = nameAt(to.Returns, i)
	}
	toParams := program.Params(to)
	for i, param := range program.Params(from) {
		names[param.Name] = nameAt(toParams, i)
	}
	delete(names, "")
	return names
}

// rewriteNames replaces each name that a notice mentions. Where rename has no answer, the name stays and its
// expression loses its backticks. Outside backticks only spellings that are not plain words, as _to or tokenId, count.
func rewriteNames(text string, rename func(name string) (string, bool)) string {
	parts := strings.Split(text, "`")
	for i, part := range parts {
		quoted := i%2 == 1 && i < len(parts)-1
		evaluates := true
		parts[i] = reference().ReplaceAllStringFunc(part, func(match string) string {
			name, _, _ := strings.Cut(match, ".")
			if !quoted && strings.Trim(name[1:], "abcdefghijklmnopqrstuvwxyz") == "" && name[0] != '_' {
				return match
			}
			renamed, ok := rename(name)
			if !ok {
				evaluates = false
				return match
			}
			return renamed + match[len(name):]
		})
		if quoted && evaluates {
			parts[i] = "`" + parts[i] + "`"
		}
	}
	return strings.Join(parts, "")
}

// namesRenamedParam reports whether a notice written on from mentions a parameter that to calls something else.
func namesRenamedParam(text string, from, to *syntax.Decl) bool {
	names, renamed := counterparts(from, to), false
	rewriteNames(text, func(name string) (string, bool) {
		if other, isParam := names[name]; isParam && other != name {
			renamed = true
		}
		return name, true
	})
	return renamed
}

// carry rewords a draft of one declaration for another of the same function, which has its own parameter names and may
// not see the first one's state.
func (a *author) carry(text string, from, to *syntax.Decl) string {
	if from == to {
		return text
	}
	names := counterparts(from, to)
	return rewriteNames(text, func(name string) (string, bool) {
		if other, isParam := names[name]; isParam {
			return other, other != ""
		}
		return name, a.p.Lookup(from.File, from.Parent, name) == nil || a.p.InScope(to.File, to.Parent, name)
	})
}
