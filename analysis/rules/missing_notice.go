package rules

import (
	"solnotice/analysis/config"
	"solnotice/analysis/natspec"
	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

var missingNotice = Rule{
	Name:     MissingNotice,
	Severity: config.Warning,
	Summary:  "A public or external function has no notice in solc's userdoc.",
	Explanation: markdown(`
The notice is the sentence that a wallet can show to the person who signs a call. It is the text of ´@notice´, or
untagged text at the start of a ´///´ or ´/** */´ comment. ´@dev´ and ´@param´ do not count.

´´´solidity
/// @notice Sends ´amount´ tokens to ´to´.
function transfer(address to, uint256 amount) external;
´´´

An override has its base's notice in two cases:

| Case | Needs | From solc |
| --- | --- | --- |
| It has no tags at all | exactly one overridden declaration, with the same parameter names | 0.6.11 |
| It has ´@inheritdoc Base´ | no ´@notice´ of its own, not even an empty one | 0.6.12 |

The ´[scope]´ settings add ´constructors´ (from solc 0.5.0), public ´variables´ (0.6.9), ´events´ (0.6.11) and
´errors´. ´receive´, ´fallback´, modifiers and free functions are never in userdoc, so they are never reported.
An override that may inherit from a base that cannot be found is left to [unresolved-import](#unresolved-import).

´solnotice fix´ and the editor's quick fix draft a notice, or add ´@inheritdoc´.`),
	check: func(c *pass) {
		for _, lack := range undocumented(c.program, c.file, c.config.Scope) {
			if !lack.Unknown {
				c.report(lack.Decl, lack.Decl.NameSpan, describe(lack.Decl)+" has no notice"+whyNotInherited(c, lack.Decl))
			}
		}
	},
}

// Lack is a declaration that should have a notice and has none that can be found.
type Lack struct {
	Decl       *syntax.Decl
	Unknown    bool // it may inherit one from a base that is missing, so it is neither reported nor fixed
	Suppressed bool // a comment or the settings turn missing-notice off for it
}

// Undocumented lists every declaration in the configured scope that lacks a notice, in source order.
// missing-notice reports those that are neither Unknown nor Suppressed.
func Undocumented(p *program.Program, file *syntax.File, cfg config.Config) []Lack {
	lacks := undocumented(p, file, cfg.Scope)
	suppressed, off := readSuppressions(file), cfg.Rules[MissingNotice] == config.Off
	for i, lack := range lacks {
		lacks[i].Suppressed = off || suppressed.covers(MissingNotice, lack.Decl, lack.Decl.NameSpan)
	}
	return lacks
}

func undocumented(p *program.Program, file *syntax.File, scope config.Scope) []Lack {
	var lacks []Lack
	for decl := range file.All() {
		if !NeedsNotice(p, decl, scope) {
			continue
		}
		if notice := p.Notice(decl); notice.Text == "" {
			lacks = append(lacks, Lack{Decl: decl, Unknown: notice.Unknown})
		}
	}
	return lacks
}

// NeedsNotice reports whether a declaration is in the configured scope, and its compiler would publish its notice.
func NeedsNotice(p *program.Program, decl *syntax.Decl, scope config.Scope) bool {
	wanted := false
	switch decl.Kind {
	case syntax.Function:
		wanted = true
	case syntax.Constructor:
		wanted = scope.Constructors
	case syntax.Variable:
		wanted = scope.Variables
	case syntax.Event:
		wanted = scope.Events
	case syntax.Error:
		wanted = scope.Errors
	}
	return wanted && decl.Name != "" && p.Version(decl.File).Publishes(decl)
}

// whyNotInherited explains the surprising case: a base has a notice, and solc does not pass it on.
func whyNotInherited(c *pass, decl *syntax.Decl) string {
	bases := c.program.Overridden(decl)
	for _, base := range bases {
		if c.program.Notice(base).Text == "" {
			continue
		}
		own := c.program.Doc(decl)
		prefix := ": it does not inherit the one in " + describe(base.Parent) + ", because "
		switch {
		case c.version < natspec.AutomaticInheritance:
			return prefix + "solc " + c.version.String() + " does not inherit docs"
		case len(own.Find(natspec.TagNotice)) > 0:
			return prefix + "its own doc starts an empty notice"
		case len(own.Find(natspec.TagInheritdoc)) > 0:
			return ""
		case !own.Empty():
			return prefix + "it has a doc without @inheritdoc"
		case len(bases) > 1 || len(decl.Overrides) > 1:
			return prefix + "it overrides more than one declaration"
		default:
			return prefix + "its parameters have other names"
		}
	}
	return ""
}
