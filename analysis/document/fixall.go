package document

import (
	"fmt"
	"maps"
	"slices"

	"solnotice/analysis/edit"
	"solnotice/analysis/program"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
)

// maxRounds bounds how often mechanical fixes are repeated, each of which may uncover another.
const maxRounds = 20

// Outcome is what fixing some files comes to.
type Outcome struct {
	Changes    []Change // sorted by path
	Mechanical int      // fixes that need no review, @inheritdoc among them
	Drafted    int      // notices written with the draft marker
	Waiting    int      // drafts that are called for and were not supplied
	Problems   []error  // files and declarations that were passed over
}

// Change is a file's text before and after.
type Change struct{ Path, Old, New string }

// Drafter returns one text for each declaration, or "" to skip it.
type Drafter = func(*program.Program, []*syntax.Decl) ([]string, error)

// FixAll makes every mechanical fix in some files, then supplies the notices that are still missing. The texts of
// overlay, by path, win over the disk. It calls draft at most once, and fails only if that does. With a nil draft, it
// makes only the mechanical fixes. It writes nothing.
func FixAll(w *workspace.Workspace, overlay map[string]string, paths []string, draft Drafter) (*Outcome, error) {
	run := fixRun{workspace: w, paths: paths, texts: map[string]string{}, original: map[string]string{}, refused: map[string]error{}}
	maps.Copy(run.texts, overlay)
	snapshot, findings := run.fixMechanically()

	plan := NewPlan(snapshot, findings)
	bodies, texts := plan.Bodies(), map[*syntax.Decl]string{}
	if draft != nil && len(bodies) > 0 {
		drafts, err := draft(snapshot.Program, bodies)
		if err != nil {
			return nil, err
		}
		for i, text := range drafts {
			if text != "" {
				texts[bodies[i]] = text
			}
		}
	}
	result := plan.Edits(texts, true)
	for file, edits := range result.Edits {
		run.apply(file, edits)
	}
	if len(result.Edits) > 0 {
		run.fixMechanically() // a new doc can make a fix safe that was not, and a second run must find nothing to do
	}
	run.Mechanical += result.Inherited
	run.Drafted, run.Waiting = result.Drafted, len(bodies)-len(texts)
	run.Problems = append(run.Problems, result.Problems...)
	for _, path := range slices.Sorted(maps.Keys(run.refused)) {
		run.Problems = append(run.Problems, fmt.Errorf("%s: %w", path, run.refused[path]))
	}
	for _, path := range slices.Sorted(maps.Keys(run.original)) {
		if run.texts[path] != run.original[path] {
			run.Changes = append(run.Changes, Change{path, run.original[path], run.texts[path]})
		}
	}
	return &run.Outcome, nil
}

type fixRun struct {
	Outcome
	workspace *workspace.Workspace
	paths     []string
	texts     map[string]string // the overlay and the edited files
	original  map[string]string // of the edited files
	refused   map[string]error
}

// fixMechanically makes safe fixes until none is left, and returns the edited files with their findings.
func (r *fixRun) fixMechanically() (*workspace.Snapshot, []rules.Finding) {
	for round := 0; ; round++ {
		snapshot := r.workspace.Snapshot(r.texts)
		var findings []rules.Finding
		findings, r.Problems = checkAll(snapshot, r.paths)
		if round == maxRounds {
			return snapshot, findings
		}
		before := r.Mechanical
		for file, fixes := range safeFixes(findings) {
			var edits []edit.Edit
			for _, fix := range fixes {
				edits = append(edits, fix.Edits...)
			}
			if r.apply(file, edits) {
				r.Mechanical += len(fixes)
			}
		}
		if r.Mechanical == before {
			return snapshot, findings
		}
	}
}

// apply edits a file, unless that would change its code.
func (r *fixRun) apply(file *syntax.File, edits []edit.Edit) bool {
	text, err := edit.Apply(file.Text, edits)
	if err != nil {
		r.refused[file.Path] = err
		return false
	}
	if _, seen := r.original[file.Path]; !seen {
		r.original[file.Path] = file.Text
	}
	r.texts[file.Path] = text
	return true
}

func checkAll(s *workspace.Snapshot, paths []string) (findings []rules.Finding, problems []error) {
	for _, path := range paths {
		if !s.Finder.IsOwn(path) {
			continue
		}
		found, err := s.Check(path)
		if err != nil {
			problems = append(problems, err)
		}
		findings = append(findings, found...)
	}
	return findings, problems
}

// safeFixes takes the first safe fix of each declaration. Its other findings are looked at again in the edited text.
func safeFixes(findings []rules.Finding) map[*syntax.File][]edit.Fix {
	fixes, fixed := map[*syntax.File][]edit.Fix{}, map[*syntax.Decl]bool{}
	for _, finding := range findings {
		if i := slices.IndexFunc(finding.Fixes, func(fix edit.Fix) bool { return fix.Safe }); i >= 0 && !fixed[finding.Decl] {
			fixed[finding.Decl] = true
			fixes[finding.File] = append(fixes[finding.File], finding.Fixes[i])
		}
	}
	return fixes
}
