package syntax_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/ulikunitz/xz"

	"solnotice/analysis/syntax"
)

func parse(t testing.TB, text string) *syntax.File {
	t.Helper()
	file, err := syntax.Parse("Test.sol", text)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// packageSources returns the Solidity files under a folder of an npm package, by path.
func packageSources(t testing.TB, folder string) map[string]string {
	t.Helper()
	sources := map[string]string{}
	root := os.DirFS(filepath.Join("..", "..", "testdata", "node_modules", folder))
	err := fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".sol" {
			return err
		}
		text, err := fs.ReadFile(root, path)
		sources[path] = string(text)
		return err
	})
	if err != nil || len(sources) == 0 {
		t.Fatalf("no sources in %s (%v): run make test", folder, err)
	}
	return sources
}

// firstError describes the first syntax error of a file, bodies included, or returns "".
func firstError(file *syntax.File) string {
	if len(file.Errors) > 0 {
		line, _ := syntax.NewLines(file.Text).Position(file.Errors[0].Start)
		return fmt.Sprintf("line %d: %.200q", line, file.Slice(file.Errors[0]))
	}
	for decl := range file.All() {
		if body := decl.BodyTree(); body != nil && body.Broken {
			for node := range body.All() {
				if node.Kind == syntax.ErrorNode {
					return fmt.Sprintf("body of %s: %.200q", decl.Name, node.Text)
				}
			}
			return "body of " + decl.Name
		}
	}
	return ""
}

func TestReadsPublishedPackages(t *testing.T) {
	for _, folder := range []string{"@openzeppelin/contracts", "solady", "@uniswap"} {
		for path, text := range packageSources(t, folder) {
			file := parse(t, text)
			checkAgainstGrammar(t, file)
			if problem := firstError(file); problem != "" {
				t.Errorf("%s/%s: %s", folder, path, problem)
			}
		}
	}
}

func TestReadsDeployedContracts(t *testing.T) {
	folder := os.Getenv("SOLNOTICE_CONTRACTS")
	if folder == "" {
		t.Skip("set SOLNOTICE_CONTRACTS to a folder with valid.jsonl.xz and test.jsonl.xz, whose lines are {id, source}")
	}
	total, clean := 0, 0
	for _, split := range []string{"valid", "test"} {
		packed, err := os.Open(filepath.Join(folder, split+".jsonl.xz"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = packed.Close() })
		lines, err := xz.NewReader(packed)
		if err != nil {
			t.Fatal(err)
		}
		for decoder := json.NewDecoder(lines); ; total++ {
			var contract struct{ ID, Source string }
			if err := decoder.Decode(&contract); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatal(err)
			}
			file := parse(t, contract.Source)
			checkAgainstGrammar(t, file)
			if problem := firstError(file); problem != "" {
				t.Logf("%s: %s", contract.ID, problem)
			} else {
				clean++
			}
		}
	}
	t.Logf("%d of %d files have no error", clean, total)
	if total == 0 || clean*1000 < total*995 {
		t.Error("want at least 99.5%")
	}
}

func BenchmarkParse(b *testing.B) {
	sources := packageSources(b, "@openzeppelin/contracts")
	size := 0
	for _, text := range sources {
		size += len(text)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, text := range sources {
			parse(b, text)
		}
	}
}
