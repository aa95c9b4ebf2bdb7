package inference

import (
	"os"
	"path/filepath"
	"testing"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/internal/testkit"
)

// BenchmarkWarmDraft drafts the example contract's functions in turn, with the model loaded and nothing cached.
func BenchmarkWarmDraft(b *testing.B) {
	text, err := os.ReadFile(filepath.Join(testkit.Root(), "testdata", "example", "Vault.sol"))
	if err != nil {
		b.Fatal(err)
	}
	file, err := syntax.Parse("Vault.sol", string(text))
	if err != nil {
		b.Fatal(err)
	}
	var functions []*syntax.Decl
	for decl := range file.All() {
		if decl.Kind == syntax.Function {
			functions = append(functions, decl)
		}
	}
	drafter, err := New(Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer drafter.Close()
	if status := drafter.Status(b.Context()); status.Problem != nil {
		b.Fatal(status.Problem)
	}
	p := program.Single(file)
	for i := 0; b.Loop(); i++ {
		drafter.engine.cache.Purge()
		if _, err := drafter.Draft(b.Context(), p, functions[i%len(functions)]); err != nil {
			b.Fatal(err)
		}
	}
}
