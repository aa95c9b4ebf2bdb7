// Package config reads solnotice.toml. Every later release must open what this one accepts,
// so keys and values are added with care and never removed.
package config

import "slices"

// FileName is the name of the settings file.
const FileName = "solnotice.toml"

// Config is the content of one settings file. The zero value is the defaults.
type Config struct {
	Path       string              // the file it came from, or ""
	Rules      map[string]Severity // only the rules that the file names
	Scope      Scope
	Include    Globs // if any: all that a search of a folder finds
	Exclude    Globs // never checked or edited
	LineLength int   // 0 if not set
	TabWidth   int   // 0 if not set
}

// Scope says what needs a notice besides public and external functions.
type Scope struct {
	Constructors, Variables, Events, Errors bool
}

// Severity says how much a rule's findings matter, spelled as in the file.
type Severity string

// The severities, from least to most severe.
const (
	Off     Severity = "off"
	Info    Severity = "info"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// SeverityOf returns the severity configured for a rule, or else standard.
func (c Config) SeverityOf(rule string, standard Severity) Severity {
	if severity, ok := c.Rules[rule]; ok {
		return severity
	}
	return standard
}

var ruleNames = []string{
	"missing-notice", "unknown-reference", "ignored-doc", "invalid-tag",
	"placeholder-notice", "unreviewed-notice", "unresolved-import",
}

// RuleNames returns the names that the [rules] table accepts.
func RuleNames() []string { return slices.Clone(ruleNames) }
