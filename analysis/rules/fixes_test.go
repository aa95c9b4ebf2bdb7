package rules_test

import (
	"testing"

	"solnotice/analysis/rules"
	"solnotice/internal/testkit"
)

// fixCase is the comments above a function, and what they become under the one fix that a rule offers, if any.
type fixCase struct {
	name, before, after string
	safe                bool
}

const (
	fresh    = "function g(uint a) public returns (uint total) {}"
	override = "function f(uint a) public override {}"
)

func above(comments, declaration string) string {
	return "pragma solidity ^0.8.20;\ncontract Base {\n/// @notice Base.\n/// @dev Base detail.\nfunction f(uint a) public virtual {}\n}\n" +
		"contract C is Base {\n" + comments + "\n" + declaration + "\n}\n"
}

func runFixCases(t *testing.T, rule, declaration string, cases []fixCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			source := above(c.before, declaration)
			findings := single(source).check(t, rule, everything)
			if len(findings) == 0 {
				t.Fatal("no finding")
			}
			fixes := findings[len(findings)-1].Fixes
			if len(fixes) != min(1, len(c.after)) {
				t.Fatalf("fixes: %+v", fixes)
			}
			if c.after == "" {
				return
			}
			got := apply(t, source, fixes[0].Edits)
			if got != above(c.after, declaration) || fixes[0].Safe != c.safe {
				t.Fatalf("safe: %v\n%s", fixes[0].Safe, got)
			}
			testkit.MustCompile(t, testkit.SolcLatest, testkit.Sources{"C.sol": got})
			requireSpans(t, single(got).check(t, rule, everything))
		})
	}
}

func TestIgnoredDocFixes(t *testing.T) {
	runFixCases(t, rules.IgnoredDoc, fresh, []fixCase{
		{"plain lines", "\t// @notice Does\n\t// it.\n\t// @param a A.", "\t/// @notice Does\n\t/// it.\n\t/// @param a A.", true},
		{"plain block", "/*\n * @notice N.\n */", "/**\n * @notice N.\n */", true},
		{"banner slashes", "//// @notice N.", "/// @notice N.", true},
		{"one slash short", "/// @notice N.\n// @param a A.\n/// @return total T.", "/// @notice N.\n/// @param a A.\n/// @return total T.", true},
		{"blank lines", "/// @notice N.\n\n/// @dev D.\n\n/// @param a A.", "/// @notice N.\n/// @dev D.\n/// @param a A.", true},
		{"blank line", "/// @notice N.\n\n/// @dev D.", "/// @notice N.\n/// @dev D.", true},
		{"untagged", "/// Locks coins.\n\n/// @param a A.", "/// Locks coins.\n/// @param a A.", true},
		{"remark inside", "/// @notice N.\n// A remark.\n/// @dev D.", "// A remark.\n/// @notice N.\n/// @dev D.", true},
		{"remark above", "// A remark.\n// @notice N.", "// A remark.\n/// @notice N.", true},
		{"directive below", "// @notice N.\n// solhint-disable-next-line", "/// @notice N.\n// solhint-disable-next-line", true},
		{"directive inside", "/// @notice N.\n// solhint-disable-next-line\n/// @dev D.", "// solhint-disable-next-line\n/// @notice N.\n/// @dev D.", false},
		{"half a sentence", "/// @notice Pays\n// the owner.\n/// @dev D.", "// the owner.\n/// @notice Pays\n/// @dev D.", false},
		{"remark would join", "// @notice N.\n// TODO: audit", "/// @notice N.\n/// TODO: audit", false},
		{"not directly above", "// @notice N.\n", "/// @notice N.\n", false},
		{"two notices", "/// @notice Old.\n\n/// @notice New.", "/// @notice Old.\n/// @notice New.", false},
		{"beside a draft", "// @dev D.\n// solnotice: draft\n/// @notice N.", "// solnotice: draft\n/// @dev D.\n/// @notice N.", false},
		{"would not compile", "// @param b B.", "", false},
		{"would drop words", "// @notice N.\n// ask @ noon", "", false},
		{"block and line", "/** @notice N. */\n/// @dev D.", "", false},
		{"mid-line tag", "  /// Locks coins. @dev D.", "  /// Locks coins.\n  /// @dev D.", false},
		{"mid-line tag in a block", "/** Locks coins. @dev D. */", "/** Locks coins.\n * @dev D. */", false},
		{"lone at sign", "/// @notice N.\n/// Sold @ par.", "", false},
	})
	runFixCases(t, rules.IgnoredDoc, override, []fixCase{
		{"would block inheritance", "// @param a A.", "/// @param a A.", false},
		{"would replace an inherited tag", "// @dev D.\n/// @inheritdoc Base", "/// @dev D.\n/// @inheritdoc Base", false},
		{"adds to inherited tags", "// @param a A.\n/// @inheritdoc Base", "/// @param a A.\n/// @inheritdoc Base", true},
		{"inheritdoc", "// @inheritdoc Base", "/// @inheritdoc Base", true},
	})
}

func TestIgnoredDocIsNotFixedAgainstAnOlderCompiler(t *testing.T) {
	for _, source := range []string{
		"pragma solidity ^0.8.0;\n" + inContract("// @custom:audit Done.\nfunction f() public {}"),
		"pragma solidity ^0.8.0;\n" + inContract("// @notice N.\nuint private v;"),
		"pragma solidity 0.6.12;\ninterface I {\n// @return total T.\nfunction f() external returns (uint total);\n}",
	} {
		m := single(source)
		if len(m.check(t, rules.IgnoredDoc, everything)) != 1 || m.fixed(t).sources["C.sol"] != source {
			t.Errorf("want a finding and no safe fix for:\n%s", source)
		}
	}
}

func TestIgnoredDocStaysQuiet(t *testing.T) {
	for _, comments := range []string{
		"// /// @notice Old.\n// function old() public {}",
		"// @notice Old.\n// function old() public {}",
		"/// @notice Old.\n// function old(uint a) public {}\n\n/// @notice New.",
		"/// @notice Old.\n// uint public old = 1;\n\n/// @notice New.",
		"/*\n@notice Old.\nfunction old() public {}\n*/",
		"// /**\n//  * @notice Old.\n//  */",
		"/*\n * Copyright 2020.\n * @author A\n * @dev All rights reserved.\n */",
		"/** SPDX-License-Identifier is MIT for all of the following code. */\n\n/// @dev D.",
		"/// ===== Views =====\n\n/// @dev D.",
		"/** ADMIN FUNCTIONS THAT ONLY THE OWNER CALLS. */\n\n/// @dev D.",
		"/** Setters for the market configuration **/\n/// @dev D.",
		"/// Admin functions\n\n/// @dev D.",
		"/// @dev Getters\n\n/// @return total T.",
		"///\n/// Public and internal setters for the admin and the delay\n///\n\n/// @dev D.",
		"// Ask ops@example.org about @openzeppelin/contracts.",
		"// @audit Looks wrong.",
		"uint v; // @dev About v.",
		"/**\n * * @dev D.\n */",
	} {
		if findings := single(above(comments, fresh)).check(t, rules.IgnoredDoc, everything); len(findings) > 0 {
			t.Errorf("%s\n%s", findings[0].Message, comments)
		}
	}
}

func TestInvalidTagFixes(t *testing.T) {
	runFixCases(t, rules.InvalidTag, fresh, []fixCase{
		{"plural", "/// @returns total T.", "/// @return total T.", false},
		{"case and colon", "/// @Notice: N.", "/// @notice N.", false},
		{"renamed parameter", "/// @param amount A.", "/// @param a A.", false},
		{"return without its name", "/// @return The sum.", "/// @return total The sum.", false},
		{"misspelled return", "/// @return _total T.", "/// @return total T.", false},
		{"address", "/// Ask ops@example.org.", "", false},
	})
	runFixCases(t, rules.InvalidTag, override, []fixCase{
		{"trailing space", "/// @inheritdoc Base \n/// \n/// @dev D.", "/// @inheritdoc Base\n///\n/// @dev D.", true},
		{"one-line block", "/** @inheritdoc Base */", "/// @inheritdoc Base", true},
		{"block below a run", "/// Gone\n/** @inheritdoc Base */", "/// Gone\n/** @inheritdoc Base*/", true},
		{"trailing words", "/// @inheritdoc Base\n/// More.", "", false},
	})
}
