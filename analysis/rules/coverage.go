package rules

import (
	"solnotice/analysis/config"
	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
)

// Count says how many of the declarations that need a notice have one.
type Count struct{ Documented, Total int }

// Coverage counts a file's declarations in the configured scope. Suppressing a finding does not raise it.
// An override that may inherit from a missing base is in neither number.
func Coverage(p *program.Program, file *syntax.File, cfg config.Config) Count {
	var count Count
	for decl := range file.All() {
		if !NeedsNotice(p, decl, cfg.Scope) {
			continue
		}
		notice := p.Notice(decl)
		if !notice.Unknown {
			count.Total++
		}
		if notice.Text != "" {
			count.Documented++
		}
	}
	return count
}

// Add returns the sum of two counts.
func (c Count) Add(other Count) Count {
	return Count{c.Documented + other.Documented, c.Total + other.Total}
}
