package document

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/internal/testkit"
)

// FuzzFixAll fixes any text with any draft, as `fix --yes` does.
func FuzzFixAll(f *testing.F) {
	for _, seed := range []string{
		"contract C { function f(uint a) external {} }",
		"\uFEFFcontract C {\r\n\t/** @dev x */ function f() public {}\r\n\tuint y; /// @dev z\r\n\tfunction g() public {}\r\n}",
		"interface I {\n  /// @notice Does `a`.\n  function f(uint a) external;\n}\ncontract C is I {\n  /**\n   * @dev d\n   */\n  function f(uint a) external override {}\n}",
		"pragma solidity ^0.4.24;\ncontract C {\n/// @notice\n// solhint-disable-next-line\nfunction f() { \"/*\"; }\n}",
		"contract B {\n/// @dev b\n/// @param a x\nfunction f(uint a) public virtual {}\n}\ncontract C is B {\n/** @inheritdoc B */\nfunction f(uint a) public override { revert(); }\n}",
		"contract C {\n// @notice lost\nfunction f() external {}\n/// a\n\n/// @dev b\nfunction g(uint\nfunction h() external {}",
	} {
		f.Add(seed, "Sends `a` to * é.")
	}
	f.Add("contract C { /** */ function f() external {} }", "x */ selfdestruct(a); /*\ny")
	path := filepath.Join(testkit.WriteTree(f, testkit.Sources{"solnotice.toml": "", "C.sol": ""}), "C.sol")
	files := workspace.New()
	f.Fuzz(func(t *testing.T, before, draft string) {
		fix := func(text string) string {
			outcome, err := FixAll(files, map[string]string{path: text}, []string{path}, func(_ *program.Program, decls []*syntax.Decl) ([]string, error) {
				return slices.Repeat([]string{draft}, len(decls)), nil
			})
			if err != nil {
				t.Fatal(err)
			}
			if len(outcome.Changes) == 0 {
				return text
			}
			return outcome.Changes[0].New
		}
		after := fix(before)
		if after == before {
			return
		}
		verifyText(t, "C.sol", before, after)
		if !slices.Equal(codeByPattern(before), codeByPattern(after)) {
			t.Errorf("the code changed")
		}
		// Recovery from a syntax error goes by lines, so a new comment line may bring another declaration to light.
		if file, err := syntax.Parse(path, before); err == nil && len(file.Errors) == 0 {
			if again := fix(after); again != after {
				t.Errorf("a second run writes %q", again)
			}
		}
		if t.Failed() {
			t.Logf("before: %q\nafter:  %q", before, after)
		}
	})
}

var lexeme = regexp.MustCompile(`//[^\r\n\v\f\x{85}\x{2028}\x{2029}]*|(?s:/\*.*?(\*/|$))|"(\\(?s:\r\n|.)|[^"\\\r\n])*"?|'(\\(?s:\r\n|.)|[^'\\\r\n])*'?|[\w$]+|\S`)

// codeByPattern finds the code without the product's tokenizer, which Apply itself trusts.
func codeByPattern(text string) []string {
	return slices.DeleteFunc(lexeme.FindAllString(text, -1), func(s string) bool { return strings.HasPrefix(s, "//") || strings.HasPrefix(s, "/*") })
}
