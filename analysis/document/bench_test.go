package document

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"solnotice/analysis/workspace"
	"solnotice/internal/testkit"
)

// BenchmarkFixAll shows whether the time grows faster than one file does.
func BenchmarkFixAll(b *testing.B) {
	for _, count := range []int{1_000, 10_000} {
		var base, heir strings.Builder
		for i := range count {
			fmt.Fprintf(&base, "    function f%d(uint a) external;\n    /// @notice Runs.\n    function g%[1]d() external;\n", i)
			fmt.Fprintf(&heir, "    function f%d(uint a) external {}\n    /// @dev Runs.\n    function g%[1]d() external {}\n", i)
		}
		text := "interface I {\n" + base.String() + "}\ncontract C is I {\n" + heir.String() + "}\n"
		path := filepath.Join(testkit.WriteTree(b, testkit.Sources{"solnotice.toml": "", "C.sol": text}), "C.sol")
		b.Run(fmt.Sprint(2*count, "edits"), func(b *testing.B) {
			for b.Loop() {
				if outcome, err := FixAll(workspace.New(), nil, []string{path}, standIn); err != nil || outcome.Drafted+outcome.Mechanical != 2*count {
					b.Fatal(err, outcome.Drafted, outcome.Mechanical)
				}
			}
		})
	}
}
