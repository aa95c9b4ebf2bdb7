package server

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"solnotice/analysis/config"
	"solnotice/analysis/document"
	"solnotice/analysis/edit"
	"solnotice/analysis/program"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
)

// subject is a declaration that needs a notice.
type subject struct {
	program *program.Program
	decl    *syntax.Decl
	source  *syntax.Decl // what to draft from
	// write returns the edit that gives decl a draft of source, and keeps the docs that it has or inherits.
	write func(notice string, unreviewed bool) (edit.Edit, error)
}

// draftable is false for a contract, whose placeholder notice is reported too.
func draftable(snapshot *workspace.Snapshot, decl *syntax.Decl) bool {
	return rules.NeedsNotice(snapshot.Program, decl, config.Scope{Constructors: true, Variables: true, Events: true, Errors: true})
}

// missingNotice is the finding of a declaration with no notice, even where the project does not report it.
func missingNotice(decl *syntax.Decl) rules.Finding {
	return rules.Finding{Rule: rules.MissingNotice, File: decl.File, Decl: decl}
}

func subjectOf(snapshot *workspace.Snapshot, finding rules.Finding) subject {
	return subjectsOf(snapshot, []rules.Finding{finding})[0]
}

// subjectsOf returns a subject for each finding. An interface's function is drafted from its sole implementation,
// unless the draft would then show other parameter names than its edit.
func subjectsOf(snapshot *workspace.Snapshot, found []rules.Finding) []subject {
	plan := document.NewPlan(snapshot, slices.DeleteFunc(slices.Clone(found), func(f rules.Finding) bool { return !f.Decl.Body.Empty() }))
	borrowed := map[*syntax.Decl]*syntax.Decl{}
	sameName := func(a, b syntax.Param) bool { return a.Name == b.Name }
	for _, need := range plan.Needs {
		if first := need.Targets[0]; first != need.Body && slices.EqualFunc(program.Params(need.Body), first.Params, sameName) {
			borrowed[first] = need.Body
		}
	}
	subjects := make([]subject, len(found))
	for i, finding := range found {
		decl, body := finding.Decl, borrowed[finding.Decl]
		subjects[i] = subject{snapshot.Program, decl, cmp.Or(body, decl), func(notice string, unreviewed bool) (edit.Edit, error) {
			if body != nil {
				return editAbove(decl, plan.Edits(map[*syntax.Decl]string{body: notice}, unreviewed))
			}
			fix, err := document.Notice(snapshot, decl, notice, unreviewed)
			if err != nil {
				return edit.Edit{}, err
			}
			return fix.Edits[0], nil
		}}
	}
	return subjects
}

// editAbove picks the edit to one declaration's comments from those of a plan.
func editAbove(decl *syntax.Decl, planned document.Result) (edit.Edit, error) {
	above := syntax.Span{Start: len(strings.TrimRight(decl.File.Text[:top(decl)], " \t\r\n")), End: decl.Span.Start}
	for _, e := range planned.Edits[decl.File] {
		if above.Contains(e.Span.End) {
			return e, nil
		}
	}
	return edit.Edit{}, errors.Join(append(planned.Problems, errors.New("no notice was written"))...)
}

// top returns where a declaration starts, with its comments.
func top(decl *syntax.Decl) int {
	if len(decl.Leading) > 0 {
		return decl.Leading[0].Span.Start
	}
	return decl.Span.Start
}

// fingerprint names a declaration by its content, so that it is recognised after edits elsewhere.
func fingerprint(decl *syntax.Decl) string {
	contract := ""
	if decl.Parent != nil {
		contract = decl.Parent.Name
	}
	return digest([]byte(decl.File.Path + "\x00" + contract + "\x00" + decl.File.Slice(decl.Span)))
}
