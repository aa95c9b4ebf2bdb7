package rules_test

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"solnotice/analysis/config"
	"solnotice/analysis/edit"
	"solnotice/analysis/program"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
	"solnotice/internal/testkit"
)

var everything = config.Config{Scope: config.Scope{Constructors: true, Variables: true, Events: true, Errors: true}}

// compilers maps each installed compiler to its version.
var compilers = map[testkit.Solc]string{
	testkit.SolcLatest: "0.8.39", testkit.Solc06: "0.6.12", testkit.Solc05: "0.5.17", testkit.Solc04: "0.4.26",
}

// memory is a project held in memory. Files under lib/ are dependencies.
type memory struct {
	sources testkit.Sources
	version string
}

func (m memory) Read(name string) (*syntax.File, error) {
	text, ok := m.sources[name]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return syntax.Parse(name, text)
}

func (m memory) Resolve(from, importPath string) (string, bool) {
	if strings.HasPrefix(importPath, ".") {
		importPath = path.Join(path.Dir(from), importPath)
	}
	_, ok := m.sources[importPath]
	return importPath, ok
}

func (m memory) SolcVersion(string) string { return m.version }
func (m memory) IsOwn(name string) bool    { return !strings.HasPrefix(name, "lib/") }

func (m memory) load(t testing.TB) (*program.Program, []*syntax.File) {
	t.Helper()
	p := program.New(m)
	var files []*syntax.File
	for _, name := range slices.Sorted(maps.Keys(m.sources)) {
		file, err := p.File(name)
		if err != nil {
			t.Fatal(err)
		}
		if m.IsOwn(name) {
			files = append(files, file)
		}
	}
	return p, files
}

// check returns the findings of one rule, or of all when rule is "".
func (m memory) check(t testing.TB, rule string, cfg config.Config) []rules.Finding {
	t.Helper()
	p, files := m.load(t)
	var findings []rules.Finding
	for _, file := range files {
		findings = append(findings, rules.Check(p, file, cfg)...)
	}
	return slices.DeleteFunc(findings, func(f rules.Finding) bool { return rule != "" && f.Rule != rule })
}

// fixed returns the project after its safe fixes.
func (m memory) fixed(t testing.TB) memory {
	t.Helper()
	edits := map[string][]edit.Edit{}
	for _, finding := range m.check(t, "", everything) {
		if i := slices.IndexFunc(finding.Fixes, func(fix edit.Fix) bool { return fix.Safe }); i >= 0 {
			edits[finding.File.Path] = append(edits[finding.File.Path], finding.Fixes[i].Edits...)
		}
	}
	result := memory{maps.Clone(m.sources), m.version}
	for name := range edits {
		result.sources[name] = apply(t, m.sources[name], edits[name])
	}
	return result
}

func apply(t testing.TB, text string, edits []edit.Edit) string {
	t.Helper()
	result, err := edit.Apply(text, edits)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return result
}

func single(text string) memory { return memory{sources: testkit.Sources{"C.sol": text}} }

func inContract(members string) string { return "contract C {\n" + members + "\n}\n" }

func spans(findings []rules.Finding) []string {
	var texts []string
	for _, finding := range findings {
		texts = append(texts, finding.File.Slice(finding.Span))
	}
	return texts
}
