package rules

import (
	"solnotice/analysis/config"
	"solnotice/analysis/edit"
)

var unreviewedNotice = Rule{
	Name:     UnreviewedNotice,
	Severity: config.Warning,
	Summary:  "A notice was drafted in bulk and nobody has accepted it.",
	Explanation: markdown(`
People sign transactions on the strength of a notice, and a draft can be wrong. So ´solnotice fix --yes´ and the
editor's whole-file action put a marker above each doc that they draft, and ´check´ fails until it is gone.

´´´solidity
// solnotice: draft
/// @notice Burns ´amount´ tokens from the caller.
function burn(uint256 amount) external;
´´´

Read the notice against the code and correct it. Then delete the marker, use the editor's quick fix, or run
´solnotice fix´ on a terminal, which shows each marked notice in turn. No bulk command removes a marker.`),
	check: func(c *pass) {
		for _, decl := range c.commented {
			if _, marked := edit.FindMarker(decl); marked {
				c.report(decl, decl.NameSpan, "the drafted notice of "+describe(decl)+" has not been reviewed", edit.Accept(decl))
			}
		}
	},
}
