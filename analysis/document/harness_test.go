package document

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/edit"
	"solnotice/analysis/program"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/internal/testkit"
)

// standIn drafts a sentence that shows which declaration it came from and names each of its parameters.
func standIn(_ *program.Program, decls []*syntax.Decl) ([]string, error) {
	var texts []string
	for _, decl := range decls {
		text := "Runs " + decl.QualifiedName()
		for _, param := range program.Params(decl) {
			if param.Name != "" {
				text += " with `" + param.Name + "`"
			}
		}
		texts = append(texts, text+".")
	}
	return texts, nil
}

// wordy drafts text that must be wrapped.
func wordy(p *program.Program, decls []*syntax.Decl) ([]string, error) {
	texts, err := standIn(p, decls)
	for i := range texts {
		texts[i] += " The café then pays `msg.value * 2` out, which is one * two, to whoever has been waiting for it the longest."
	}
	return texts, err
}

// tree is a project on disk.
type tree struct {
	t       *testing.T
	dir     string
	sources testkit.Sources // the .sol files
}

func newTree(t *testing.T, files testkit.Sources) tree {
	t.Helper()
	files = maps.Clone(files)
	if _, ok := files["solnotice.toml"]; !ok {
		files["solnotice.toml"] = ""
	}
	dir := testkit.WriteTree(t, files)
	return tree{t, dir, testkit.ReadTree(t, dir)}
}

// paths returns the paths of some files, or of all.
func (tr tree) paths(names ...string) []string {
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(tr.sources))
	}
	var paths []string
	for _, name := range names {
		paths = append(paths, filepath.Join(tr.dir, name))
	}
	return paths
}

func (tr tree) with(path, text string) tree {
	tr.t.Helper()
	name, err := filepath.Rel(tr.dir, path)
	if err != nil {
		tr.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		tr.t.Fatal(err)
	}
	tr.sources = maps.Clone(tr.sources)
	tr.sources[filepath.ToSlash(name)] = text
	return tr
}

func (tr tree) apply(file *syntax.File, edits []edit.Edit) tree {
	tr.t.Helper()
	text, err := edit.Apply(file.Text, edits)
	if err != nil {
		tr.t.Fatal(err)
	}
	return tr.with(file.Path, text)
}

// fix runs FixAll on some files, or on all, and saves the changes.
func (tr tree) fix(draft Drafter, names ...string) (tree, *Outcome) {
	tr.t.Helper()
	outcome, err := FixAll(workspace.New(), nil, tr.paths(names...), draft)
	if err != nil {
		tr.t.Fatal(err)
	}
	for _, change := range outcome.Changes {
		tr = tr.with(change.Path, change.New)
	}
	return tr, outcome
}

func (tr tree) findings() (*workspace.Snapshot, []rules.Finding) {
	tr.t.Helper()
	snapshot := workspace.New().Snapshot(nil)
	findings, problems := checkAll(snapshot, tr.paths())
	if len(problems) > 0 {
		tr.t.Fatal(problems)
	}
	return snapshot, findings
}

// find returns a declaration by a name such as "C.f".
func (tr tree) find(name string) (*workspace.Snapshot, *syntax.Decl) {
	tr.t.Helper()
	snapshot := workspace.New().Snapshot(nil)
	for _, path := range tr.paths() {
		file, err := snapshot.File(path)
		if err != nil {
			tr.t.Fatal(err)
		}
		for decl := range file.All() {
			if decl.QualifiedName() == name {
				return snapshot, decl
			}
		}
	}
	tr.t.Fatalf("no declaration %s", name)
	return nil, nil
}

// fixAndVerify fixes every file and holds the result to all that a fix promises, with solc as the judge.
func fixAndVerify(t *testing.T, solc testkit.Solc, files testkit.Sources, draft Drafter) (testkit.Sources, *testkit.Output) {
	t.Helper()
	before := newTree(t, files)
	return verifyFix(t, solc, before, testkit.MustCompile(t, solc, before.sources), draft)
}

// verifyFix is fixAndVerify for a tree that has been compiled already.
func verifyFix(t *testing.T, solc testkit.Solc, before tree, old *testkit.Output, draft Drafter) (testkit.Sources, *testkit.Output) {
	t.Helper()
	_, oldFindings := before.findings()
	after, outcome := before.fix(draft)
	defer func() {
		if t.Failed() && len(before.sources) < 10 {
			for name, text := range after.sources {
				t.Logf("%s before:\n%s\nafter:\n%s", name, before.sources[name], text)
			}
		}
	}()
	if len(outcome.Problems) > 0 || outcome.Waiting > 0 {
		t.Errorf("%d drafts wait; problems: %v", outcome.Waiting, outcome.Problems)
	}
	compiled := old
	if len(outcome.Changes) > 0 {
		compiled = testkit.MustCompile(t, solc, after.sources)
	}
	for name, text := range before.sources {
		verifyText(t, name, text, after.sources[name])
	}
	verifyDocs(t, old, compiled, before.publicVariables())

	_, findings := after.findings()
	balance := map[string]int{}
	for _, finding := range oldFindings {
		balance[finding.Rule]++
	}
	for _, finding := range findings {
		if finding.Rule == rules.MissingNotice {
			t.Errorf("%s is still reported", finding.Decl.QualifiedName())
		}
		if balance[finding.Rule]--; balance[finding.Rule] < 0 && (finding.Rule == rules.InvalidTag || finding.Rule == rules.UnknownReference) {
			t.Errorf("the fix adds a finding to %s: %s", finding.Decl.QualifiedName(), finding.Message)
		}
	}
	if _, again := after.fix(draft); len(again.Changes) > 0 {
		t.Errorf("a second run changes:\n%s", cmp.Diff(again.Changes[0].Old, again.Changes[0].New))
	}
	return after.sources, compiled
}

var wordPattern = regexp.MustCompile(`@?[^\s/*@]+`)

// verifyText checks that the code, the words of the comments and the line endings are kept.
func verifyText(t *testing.T, name, before, after string) {
	t.Helper()
	split := func(text string) (code, words []string) {
		for _, token := range syntax.Tokens(text) {
			if source := text[token.Span.Start:token.Span.End]; token.Kind == syntax.TokenComment {
				words = append(words, wordPattern.FindAllString(source, -1)...)
			} else {
				code = append(code, source)
			}
		}
		return code, words
	}
	oldCode, oldWords := split(before)
	code, words := split(after)
	if !slices.Equal(oldCode, code) {
		t.Errorf("%s: the code changed", name)
	}
	count := map[string]int{}
	for _, word := range words {
		count[word]++
	}
	for _, word := range oldWords {
		if count[word]--; count[word] < 0 {
			t.Errorf("%s: the word %q is lost", name, word)
		}
	}
	allCRLF := func(text string) bool { return strings.Count(text, "\r\n") == strings.Count(text, "\n") }
	if strings.Contains(before, "\n") && (allCRLF(before) != allCRLF(after) || strings.Contains(before, "\r") != strings.Contains(after, "\r")) {
		t.Errorf("%s: the line endings changed", name)
	}
	if strings.HasPrefix(before, "\uFEFF") != strings.HasPrefix(after, "\uFEFF") {
		t.Errorf("%s: the byte order mark changed", name)
	}
}

// verifyDocs checks that every notice and devdoc entry is kept, and that only public variables lack a notice.
func verifyDocs(t *testing.T, old, compiled *testkit.Output, variables map[string]bool) {
	t.Helper()
	for file, contracts := range old.Contracts {
		for name, was := range contracts {
			now := compiled.Contracts[file][name]
			for signature := range now.EVM.MethodIdentifiers {
				function, _, _ := strings.Cut(signature, "(")
				before, after := was.UserDoc.Methods[signature].Notice, now.UserDoc.Methods[signature].Notice
				if before != "" && before != after || after == "" && !variables[function] {
					t.Errorf("%s: the notice of %s.%s was %q and is %q", file, name, signature, before, after)
				}
			}
			verifyKept(t, file+": "+name, was.DevDoc, now.DevDoc)
		}
	}
}

func verifyKept(t *testing.T, where string, before, after any) {
	t.Helper()
	if entries, ok := before.(map[string]any); ok {
		kept, _ := after.(map[string]any)
		for key, entry := range entries {
			verifyKept(t, where+"."+key, entry, kept[key])
		}
		return
	}
	// The space before the end of a one-line block is not kept.
	if strings.TrimSpace(fmt.Sprint(before)) != strings.TrimSpace(fmt.Sprint(after)) {
		t.Errorf("devdoc of %s was %q and is %q", where, before, after)
	}
}

// publicVariables returns the names of the getters, which need no notice unless the settings say so.
func (tr tree) publicVariables() map[string]bool {
	names := map[string]bool{}
	for name, text := range tr.sources {
		file, err := syntax.Parse(name, text)
		if err != nil {
			tr.t.Fatal(err)
		}
		for decl := range file.All() {
			if decl.Kind == syntax.Variable && decl.Visibility == "public" {
				names[decl.Name] = true
			}
		}
	}
	return names
}
