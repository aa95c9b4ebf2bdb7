package report

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"solnotice/internal/testkit"
)

func TestGitAppliesAPatchOfManyBatches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	comments := []string{"", "", "\n", "\n// a\n", "\n/// b\r\n/// c\n", " /* d */ ", strings.Repeat("\n", 7)}
	for round := range 20 {
		var before, after strings.Builder
		for i := range 30 * round {
			old, updated := comments[random.IntN(len(comments))], comments[random.IntN(len(comments))]
			if random.IntN(20) > round {
				updated = old
			}
			fmt.Fprintf(&before, "%suint v%d;", old, i)
			fmt.Fprintf(&after, "%suint v%d;", updated, i)
		}
		patch, err := Diff("A.sol", before.String(), after.String())
		if err != nil || (patch == "") != (before.String() == after.String()) {
			t.Fatalf("round %d: %v in:\n%s", round, err, patch)
		}
		if patch == "" {
			continue
		}
		git := exec.Command(testkit.Tool(t, "git"), "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn")
		git.Dir, git.Stdin = testkit.WriteTree(t, testkit.Sources{"A.sol": before.String()}), strings.NewReader(patch)
		if output, err := git.CombinedOutput(); err != nil {
			t.Fatalf("round %d: %s\n%s", round, output, patch)
		}
		if got, err := os.ReadFile(filepath.Join(git.Dir, "A.sol")); err != nil || string(got) != after.String() {
			t.Fatalf("round %d: the patch gives another text: %v\n%s", round, err, patch)
		}
	}
}
