package rules

import (
	"maps"
	"slices"
	"strings"

	"solnotice/analysis/config"
	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

var unknownReference = Rule{
	Name:     UnknownReference,
	Severity: config.Warning,
	Summary:  "A notice has a name in backticks that means nothing here.",
	Explanation: markdown(`
A wallet replaces a backticked expression with its value, and fails on a name that it does not know. The usual cause
is a renamed parameter.

´´´solidity
/// @notice Sends ´amount´ tokens to ´to´.
function transfer(address to, uint256 value) external;
´´´

An inherited notice is checked too, because ´@inheritdoc´ copies the base's parameter names as they are. There the
finding is on the override: give it the base's names, or a notice of its own. A quick fix writes the base's notice
there with the new names.

People also use backticks for plain code style, so these are left alone:

- parameters, return values, their structs' fields, anything in scope, and any name that the body uses;
- Solidity's own words and types, and the name of a called function, as in ´approve()´;
- the functions, events, errors and enum values of the file and of the files that it imports;
- names that start with a capital, such as ´ETH´, unless a parameter is spelled much the same;
- text that is not an expression, notices that are not in userdoc, and those of errors with no parameters.

In an editor, a quick fix offers the likely name.`),
	check: func(c *pass) {
		nearby := &nearbyNames{program: c.program, file: c.file}
		inherited := map[*syntax.Decl]map[string]bool{} // the names in a base's notice, which may have many heirs
		for decl := range c.file.All() {
			if decl.Broken || decl.Kind.IsContract() || !c.version.Publishes(decl) {
				continue
			}
			switch from := c.program.Notice(decl).From; {
			case from == decl:
				checkOwnReferences(c, decl, referencesIn(c.program.Doc(decl)), nearby)
			case from != nil && NeedsNotice(c.program, decl, c.config.Scope):
				if inherited[from] == nil {
					inherited[from] = namesOf(referencesIn(c.program.Doc(from)))
				}
				checkInheritedReferences(c, decl, from, inherited[from])
			}
		}
	},
}

func checkOwnReferences(c *pass, decl *syntax.Decl, references []reference, nearby *nearbyNames) {
	// An error without parameters can only be speaking of those of the call that failed.
	if len(references) == 0 || decl.Kind == syntax.Error && len(decl.Params) == 0 {
		return
	}
	params := program.Params(decl)
	returns, _ := c.program.Returns(decl)
	declared, mentioned := paramNames(params, returns), namesOf(references)
	references = slices.DeleteFunc(references, func(ref reference) bool {
		return declared[ref.name] || isLanguageWord(ref.name) || c.program.InScope(c.file, decl.Parent, ref.name)
	})
	if len(references) == 0 {
		return
	}
	used, paramList := namesUsedBy(c.program, decl), slices.Sorted(maps.Keys(paramNames(params)))
	references = slices.DeleteFunc(references, func(ref reference) bool {
		return used[ref.name] || closest(ref.name, paramList) == "" && (isCapitalized(ref.name) || nearby.has(ref.name))
	})
	var stale []string
	for _, ref := range references {
		stale = append(stale, ref.name)
	}
	slices.Sort(stale)
	stale = slices.Compact(stale)
	for _, ref := range references {
		likely := likelyParam(ref.name, stale, params, mentioned)
		misspelled := likely != "" && closest(ref.name, []string{likely}) != ""
		if member := closestMember(ref.name, decl.Parent); member != "" && !misspelled {
			likely = member
		}
		message := "the notice of " + describe(decl) + " names " + quote(ref.name) + ", which is not a parameter or anything else in scope"
		if likely == "" {
			c.report(decl, ref.span, message)
		} else {
			c.report(decl, ref.span, message+"; did you mean "+likely+"?", replace("Change to `"+likely+"`", ref.span, likely))
		}
	}
}

// checkInheritedReferences looks only at the base's parameters. Any other name is the base's own affair.
func checkInheritedReferences(c *pass, decl, from *syntax.Decl, mentioned map[string]bool) {
	params := program.Params(decl)
	declared := paramNames(params)
	for i, param := range from.Params[:min(len(from.Params), len(params))] {
		if !mentioned[param.Name] || declared[param.Name] {
			continue
		}
		here := "has no name here"
		if params[i].Name != "" {
			here = "is called " + quote(params[i].Name) + " here"
		}
		c.report(decl, decl.NameSpan, "the notice that "+describe(decl)+" inherits from "+describe(from.Parent)+
			" names "+quote(param.Name)+", which "+here)
	}
}

// maxFields ends the search through structs that hold structs.
const maxFields = 1000

// namesUsedBy returns the words of a declaration's code, and the fields of the structs that it takes or returns.
func namesUsedBy(p *program.Program, decl *syntax.Decl) map[string]bool {
	names := map[string]bool{}
	code := decl.File.Slice(decl.Span)
	for _, token := range syntax.Tokens(code) {
		if token.Kind == syntax.TokenWord {
			names[code[token.Span.Start:token.Span.End]] = true
		}
	}
	seen, fields := map[*syntax.Decl]bool{}, 0
	var addFields func(in *syntax.Decl)
	addFields = func(in *syntax.Decl) {
		for _, param := range slices.Concat(in.Params, in.Returns, []syntax.Param{{Type: in.Type}}) {
			names[param.Name] = true
			t := param.Type
			for t != nil && t.Elem != nil {
				t = t.Elem
			}
			if t == nil || t.Kind != syntax.Named {
				continue
			}
			if named := p.Lookup(in.File, in.Parent, t.Name); named != nil && !seen[named] && fields < maxFields {
				seen[named], fields = true, fields+len(named.Params)
				addFields(named)
			}
		}
	}
	addFields(decl)
	return names
}

// nearbyNames is what prose may mention without its being in scope. It is gathered on first need.
type nearbyNames struct {
	program *program.Program
	file    *syntax.File
	names   map[string]bool
}

func (n *nearbyNames) has(name string) bool {
	if n.names == nil {
		n.names = map[string]bool{}
		files := map[*syntax.File]bool{n.file: true}
		for i := range n.file.Imports {
			if imported, err := n.program.Imported(n.file, i); err == nil {
				files[imported] = true
			}
		}
		for file := range files {
			n.add(file)
		}
	}
	return n.names[name]
}

func (n *nearbyNames) add(file *syntax.File) {
	for decl := range file.All() {
		if decl.Kind != syntax.Variable || decl.IsPublic() {
			n.names[decl.Name] = true
		}
		if decl.Kind == syntax.Enum {
			for _, value := range decl.Params {
				n.names[value.Name] = true
			}
		}
	}
}

func isCapitalized(name string) bool {
	name = strings.TrimLeft(name, "_$")
	return name == "" || name[0] < 'a'
}
