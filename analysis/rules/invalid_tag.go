package rules

import (
	"fmt"
	"slices"
	"strings"

	"solnotice/analysis/config"
	"solnotice/analysis/edit"
	"solnotice/analysis/natspec"
	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

var invalidTag = Rule{
	Name:     InvalidTag,
	Severity: config.Error,
	Summary:  "solc would refuse to compile this doc.",
	Explanation: markdown(`
| Fault | Example |
| --- | --- |
| an unknown tag | ´@returns´, ´@Notice´, ´@notice:´, ´@custom:Audit´ |
| an ´@´ that was not meant as a tag | ´ops@example.org´ on a line that does not start with a tag |
| a tag that the declaration or the compiler does not take | ´@title´ on a function; ´@custom:´ before solc 0.8.2 |
| ´@param´ that names no parameter, or has no description | ´@param amount´ after a rename |
| ´@return´ that does not start with its value's name, or is one too many | ´@return The total.´ for ´returns (uint256 total)´ |
| ´@inheritdoc´ of a contract that is not imported by name, or declares nothing that this overrides | a base that only inherits the function |
| ´@inheritdoc´ given twice, or followed by anything, even a space | ´/** @inheritdoc Base */´ |

´solnotice fix´ removes the space after an ´@inheritdoc´ name. In an editor, a quick fix offers the likely tag or
parameter name.`),
	check: func(c *pass) {
		for _, decl := range c.commented {
			for _, r := range refusals(c.program, decl, c.program.Doc(decl), c.version) {
				c.report(decl, r.span, r.message, r.fixes...)
			}
		}
	},
}

// refusal is one reason why solc would not compile a doc.
type refusal struct {
	span    syntax.Span
	message string
	fixes   []edit.Fix
}

// tagChecker gathers the refusals of one doc.
type tagChecker struct {
	program  *program.Program
	decl     *syntax.Decl
	doc      *natspec.Doc
	version  natspec.Version
	refusals []refusal
}

func refusals(p *program.Program, decl *syntax.Decl, doc *natspec.Doc, v natspec.Version) []refusal {
	if doc.Empty() {
		return nil
	}
	valid := natspec.ValidTags(decl, v)
	if valid == nil {
		return nil
	}
	t := tagChecker{program: p, decl: decl, doc: doc, version: v}
	for _, problem := range doc.Problems {
		t.refuse(problem.Span, problem.Message)
	}
	for _, tag := range doc.Tags {
		if !slices.Contains(valid, tag.Name) && (v < natspec.CustomTags || !natspec.IsCustom(tag.Name)) {
			t.refuseName(tag, valid)
		}
	}
	if decl.Broken {
		return t.refusals // its parameters may be incomplete
	}
	if slices.Contains(valid, natspec.TagParam) {
		t.checkParams()
	}
	if slices.Contains(valid, natspec.TagReturn) && v >= natspec.ReturnTagsChecked {
		t.checkReturns()
	}
	if slices.Contains(valid, natspec.TagInheritdoc) {
		t.checkInheritdoc()
	}
	return t.refusals
}

func (t *tagChecker) refuse(span syntax.Span, message string, fixes ...edit.Fix) {
	t.refusals = append(t.refusals, refusal{span, message, fixes})
}

// refuseWithGuess adds the likely replacement for a span, if there is one, to the message and as a fix.
func (t *tagChecker) refuseWithGuess(span syntax.Span, message, guess string) {
	if guess == "" {
		t.refuse(span, message)
		return
	}
	t.refuse(span, message+"; did you mean "+guess+"?", replace("Change to "+guess, span, guess))
}

func (t *tagChecker) refuseName(tag natspec.Tag, valid []string) {
	name, guess := quote("@"+tag.Name), closest(strings.TrimRight(tag.Name, ":"), valid)
	switch {
	case tag.Implicit:
		t.refuse(t.doc.Span, fmt.Sprintf("untagged text is a notice, which solc %s refuses on %s; start it with @dev", t.version, describe(t.decl)))
	case natspec.IsTag(tag.Name):
		t.refuse(tag.NameSpan, fmt.Sprintf("solc %s refuses %s on %s", t.version, name, describe(t.decl)))
	case strings.HasPrefix(tag.Name, "custom"):
		t.refuse(tag.NameSpan, name+" is not a tag: a custom tag is @custom: followed by lower-case letters and dashes")
	case guess != "":
		t.refuseWithGuess(tag.NameSpan, name+" is not a tag", "@"+guess)
	default:
		t.refuse(tag.NameSpan, name+" is not a tag, and solc reads the first @ of every doc line as one")
	}
}

func (t *tagChecker) checkParams() {
	tags := t.doc.Find(natspec.TagParam)
	if len(tags) == 0 {
		return
	}
	declared, documented := paramNames(t.decl.Params, t.decl.Returns), map[string]bool{}
	var stale []string
	for _, tag := range tags {
		if documented[tag.Param] = true; !declared[tag.Param] {
			stale = append(stale, tag.Param)
		}
	}
	for _, tag := range tags {
		switch {
		case declared[tag.Param]: // solc takes a missing name as that of an unnamed parameter
		case tag.Param != "":
			t.refuseWithGuess(tag.ParamSpan, quote(tag.Param)+" is not a parameter of "+describe(t.decl), likelyParam(tag.Param, stale, t.decl.Params, documented))
		case tag.Text != "": // with no text either, it is among the doc's Problems
			t.refuse(tag.NameSpan, "@param must be followed by a parameter's bare name")
		}
	}
}

func (t *tagChecker) checkReturns() {
	tags := t.doc.Find(natspec.TagReturn)
	if len(tags) == 0 || t.decl.Kind == syntax.Event || t.decl.Kind == syntax.Modifier {
		return
	}
	returns, known := t.program.Returns(t.decl)
	if t.decl.Kind == syntax.Variable && t.version < natspec.SeveralGetterReturns {
		returns, known = make([]syntax.Param, 1), true
	}
	if !known {
		return
	}
	for i, tag := range tags {
		if i >= len(returns) {
			t.refuse(tag.NameSpan, "there are more @return tags than "+describe(t.decl)+" has return values")
			return
		}
		first := tag.Text
		if end := strings.IndexAny(first, " \t"); end >= 0 {
			first = first[:end]
		}
		name := returns[i].Name
		switch {
		case name == "" || name == first:
		case closest(first, []string{name}) != "" && first != "":
			t.refuseWithGuess(tag.Locate(0, len(first)), "@return must start with the name of its return value", name)
		default:
			t.refuse(tag.NameSpan, "@return must start with the name of its return value, "+quote(name),
				replace("Add "+name+" after @return", tag.NameSpan, "@return "+name))
		}
	}
}

func (t *tagChecker) checkInheritdoc() {
	tags := t.doc.Find(natspec.TagInheritdoc)
	if len(tags) == 0 {
		return
	}
	if len(tags) > 1 {
		t.refuse(tags[1].Span, "@inheritdoc can be given only once")
		return
	}
	tag := tags[0]
	name := strings.TrimRight(tag.Text, " \t")
	_, status := t.program.Inheritdoc(t.decl, name)
	switch {
	case name == "":
		t.refuse(tag.Span, "@inheritdoc needs the name of a base contract")
	case strings.ContainsAny(name, " \t"):
		t.refuse(tag.Span, "solc reads all the text after @inheritdoc as the contract's name; start the rest with a tag such as @dev")
	case status == program.InheritdocNotInScope:
		t.refuse(tag.Span, "@inheritdoc names "+quote(name)+", which is not declared in this file or imported into it")
	case status == program.InheritdocNotContract:
		t.refuse(tag.Span, "@inheritdoc names "+quote(name)+", which is not a contract")
	case status == program.InheritdocNotOverridden:
		t.refuse(tag.Span, "@inheritdoc names "+quote(name)+", which declares nothing that "+describe(t.decl)+" overrides")
	case name != tag.Text:
		t.refuse(tag.Span, "solc reads the space after "+quote(name)+" as part of the contract's name", t.trimInheritdoc(tag, len(name)))
	}
}

// trimInheritdoc removes the blanks that follow the name, which may lie on several lines.
func (t *tagChecker) trimInheritdoc(tag natspec.Tag, nameLength int) edit.Fix {
	fix := edit.Fix{Title: "Remove the space after the name", Safe: true}
	text, doc := t.decl.File.Text, t.doc.Span
	// Formatters put the space back before `*/`, so a block of one line becomes a `///` line where it can.
	if t.doc.Style == natspec.Block && len(t.decl.Leading) == 1 && lineBreaks(text, doc.Start, doc.End) == 0 &&
		lineBreaks(text, doc.End, t.decl.Span.Start) > 0 && len(t.doc.Dropped) == 0 {
		fix.Edits = []edit.Edit{{Span: doc, Text: "/// " + t.decl.File.Slice(tag.Span)}}
		return fix
	}
	for i := nameLength; i < len(tag.Text); i++ {
		if blank := tag.Locate(i, i+1); text[blank.Start] == ' ' || text[blank.Start] == '\t' {
			fix.Edits = append(fix.Edits, edit.Edit{Span: blank})
		}
	}
	return fix
}
