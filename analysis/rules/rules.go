// Package rules holds the lint rules, one to a file with its explanation, and runs them over a file.
package rules

import (
	"cmp"
	"fmt"
	"slices"

	"solnotice/analysis/config"
	"solnotice/analysis/edit"
	"solnotice/analysis/natspec"
	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

// The names of the rules. Settings, suppression comments and baselines hold them, so they never change.
const (
	MissingNotice     = "missing-notice"
	UnknownReference  = "unknown-reference"
	IgnoredDoc        = "ignored-doc"
	InvalidTag        = "invalid-tag"
	PlaceholderNotice = "placeholder-notice"
	UnreviewedNotice  = "unreviewed-notice"
	UnresolvedImport  = "unresolved-import"
)

// Rule is one check and its documentation.
type Rule struct {
	Name        string
	Severity    config.Severity // unless configured otherwise
	Summary     string          // one sentence
	Explanation string          // Markdown, without headings

	check func(*pass)
}

// All returns every rule, in the order of the reference.
func All() []Rule {
	return []Rule{missingNotice, unknownReference, ignoredDoc, invalidTag, placeholderNotice, unreviewedNotice, unresolvedImport}
}

// Find returns the rule of a name.
func Find(name string) (Rule, bool) {
	for _, rule := range All() {
		if rule.Name == name {
			return rule, true
		}
	}
	return Rule{}, false
}

// Finding is one thing that a rule reports.
type Finding struct {
	Rule     string
	Severity config.Severity
	File     *syntax.File
	Span     syntax.Span
	Decl     *syntax.Decl // what it is about; nil for an import
	Message  string       // one line, with any text from the file escaped
	Fixes    []edit.Fix   // best first. Package document makes those for missing-notice
}

// Check runs the rules that are on over a file. It returns the findings that are not suppressed, in source order.
func Check(p *program.Program, file *syntax.File, cfg config.Config) []Finding {
	c := &pass{program: p, file: file, version: p.Version(file), config: cfg, suppressed: readSuppressions(file)}
	c.mistyped = c.suppressed.mistyped()
	for decl := range file.All() {
		if len(decl.Leading) > 0 && !natspec.OnlyDev(decl) {
			c.commented = append(c.commented, decl)
		}
	}
	for _, rule := range All() {
		c.rule, c.severity = rule.Name, cfg.SeverityOf(rule.Name, rule.Severity)
		if c.severity != config.Off {
			rule.check(c)
		}
	}
	slices.SortStableFunc(c.findings, func(a, b Finding) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return c.findings
}

// pass is the state of checking one file.
type pass struct {
	program    *program.Program
	file       *syntax.File
	version    natspec.Version
	config     config.Config
	suppressed suppressions
	mistyped   suppressions   // where a comment meant to turn a rule off
	commented  []*syntax.Decl // those whose comments may be at fault

	rule     string // the one that is running
	severity config.Severity
	findings []Finding
}

func (c *pass) report(decl *syntax.Decl, span syntax.Span, message string, fixes ...edit.Fix) {
	if c.suppressed.covers(c.rule, decl, span) {
		return
	}
	if c.mistyped.covers(c.rule, decl, span) {
		message += " (a solnotice comment here misspells a rule; did you mean " + c.rule + "?)"
	}
	c.findings = append(c.findings, Finding{c.rule, c.severity, c.file, span, decl, message, fixes})
}

// quote makes text from a file fit for a message: short, on one line, and free of control characters.
func quote(text string) string {
	const limit = 60
	short := fmt.Sprintf("%.*s", limit, text)
	if len(short) < len(text) {
		short += "…"
	}
	return fmt.Sprintf("%q", short)
}

var kindNames = map[syntax.Kind]string{
	syntax.Contract: "contract", syntax.Interface: "interface", syntax.Library: "library",
	syntax.Function: "function", syntax.Modifier: "modifier", syntax.Variable: "variable",
	syntax.Event: "event", syntax.Error: "error", syntax.Struct: "struct", syntax.Enum: "enum", syntax.ValueType: "type",
}

// describe names a declaration for a message, as in "function transfer" or "constructor".
func describe(decl *syntax.Decl) string {
	if kind, ok := kindNames[decl.Kind]; ok {
		return kind + " " + decl.Name[:min(len(decl.Name), maxNameLength)]
	}
	return decl.Name
}

// replace returns a fix of one edit that a person should look at first.
func replace(title string, span syntax.Span, text string) edit.Fix {
	return edit.Fix{Title: title, Edits: []edit.Edit{{Span: span, Text: text}}}
}
