package inference

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/inference/retrieval"
	"solnotice/internal/testkit"
)

func newTestDrafter(t testing.TB, options Options) *Drafter {
	t.Helper()
	drafter, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(drafter.Close)
	return drafter
}

const documentedBank = `contract Bank {
	mapping(address => uint256) credit;
	/// @notice Adds ` + "`amount`" + ` to the caller's credit. Only in Bank.
	function deposit(uint256 amount) external { credit[msg.sender] += amount; }
}`

const bareTill = `contract Till {
	function deposit(uint256 wad) external { require(wad > 0); credit[msg.sender] += wad; }
	function withdraw(uint256 amount) external { credit[msg.sender] -= amount; }
	mapping(address => uint256) credit;
}`

func TestSimilarFollowsTheWorkspace(t *testing.T) {
	root := testkit.WriteTree(t, testkit.Sources{"foundry.toml": "", "src/Bank.sol": documentedBank, "src/Till.sol": bareTill})
	bank, till := filepath.Join(root, "src", "Bank.sol"), filepath.Join(root, "src", "Till.sol")
	drafter, files := newTestDrafter(t, Options{}), workspace.New()
	similar := func(member int) string {
		snapshot := files.Snapshot(nil)
		file, err := snapshot.File(till)
		if err != nil {
			t.Fatal(err)
		}
		draft, _ := drafter.Similar(t.Context(), snapshot.Program, file.Decls[0].Members[member])
		return draft.Notice + draft.OriginName()
	}
	if got := similar(0); got != "" {
		t.Errorf("before indexing: %q", got)
	}
	for _, step := range []struct{ old, new, want string }{
		{"", "", "Adds `wad` to the caller's credit.Bank.deposit (Bank.sol:4)"},
		{"Adds", "Credits", "Credits `wad` to the caller's credit.Bank.deposit (Bank.sol:4)"},
		{"///", "// solnotice: draft\n///", ""},
		{"the caller's credit", "`owner`", ""}, // the verifier refuses it
	} {
		snapshot := files.Snapshot(map[string]string{bank: strings.Replace(documentedBank, step.old, step.new, 1)})
		if err := drafter.Index(t.Context(), snapshot, []string{root}, nil); err != nil {
			t.Fatal(err)
		}
		if got := similar(0); got != step.want {
			t.Errorf("with %q: got %q, want %q", step.new, got, step.want)
		}
		if got := similar(1); got != "" {
			t.Errorf("withdraw gets %q", got)
		}
	}
}

// BenchmarkQuery20000 is to be compared with BenchmarkWarmDraft, on the same functions. It times the query's embedding,
// both stages, and adapting and verifying all ten candidates. Only the indexed vectors are random, which saves minutes
// of set-up and costs a search the same.
func BenchmarkQuery20000(b *testing.B) {
	text, err := os.ReadFile(filepath.Join(testkit.Root(), "testdata", "example", "Vault.sol"))
	if err != nil {
		b.Fatal(err)
	}
	const count = 20_000
	var entries []retrieval.Entry
	for len(entries) < count {
		name := fmt.Sprint("Vault", len(entries))
		file, err := syntax.Parse(name, strings.ReplaceAll(string(text), "Vault", name))
		if err != nil {
			b.Fatal(err)
		}
		p := program.Single(file)
		for decl := range file.All() {
			if decl.Kind == syntax.Function {
				entries = append(entries, retrieval.Entry{Function: retrieval.Function{Program: p, Decl: decl}, Summary: "Does its job.", Origin: decl})
			}
		}
	}
	drafter := newTestDrafter(b, Options{})
	drafter.library = newLibrary(func(ctx context.Context, functions [][]string) ([][]float32, error) {
		vectors, err := drafter.Embed(ctx, functions[:1])
		for err == nil && len(vectors) < len(functions) {
			vector := make([]float32, len(vectors[0]))
			for i := range vector {
				vector[i] = rand.Float32()
			}
			vectors = append(vectors, vector)
		}
		return vectors, err
	})
	if err := drafter.IndexEntries(b.Context(), entries[:count], nil); err != nil {
		b.Fatal(err)
	}
	for i := 0; b.Loop(); i++ {
		if _, err := drafter.retrieve(b.Context(), entries[i%count].Program, entries[i%count].Decl); err != nil {
			b.Fatal(err)
		}
	}
}
