package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"solnotice/analysis/document"
	"solnotice/analysis/edit"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
	"solnotice/cmd/solnotice/review"
	"solnotice/inference"
)

// reviewer saves the decisions of a review. Every edit is against one snapshot, so after each decision it works out
// the files afresh from all the decisions so far.
type reviewer struct {
	*fixer
	drafter  *inference.Drafter
	plan     *document.Plan
	accepted map[*syntax.Decl]string      // new notices, by the body that they describe
	planned  document.Result              // what those come to
	settled  map[*syntax.File][]edit.Edit // for drafts that were marked
	onDisk   map[*syntax.File]string      // the files written so far
}

// review goes through the marked drafts, which need no model, and then the missing notices.
func (f *fixer) review(ctx context.Context, paths []string) {
	drafter, err := f.newDrafter(ctx, f.drafting)
	if err != nil {
		f.problem(err)
		return
	}
	defer drafter.Close()
	f.snapshot = f.workspace.Snapshot(nil)
	var findings []rules.Finding
	for _, path := range paths {
		found, err := f.snapshot.Check(path)
		if err != nil {
			f.problem(err)
		}
		findings = append(findings, found...)
	}
	r := &reviewer{
		fixer: f, drafter: drafter, plan: document.NewPlan(f.snapshot, findings),
		accepted: map[*syntax.Decl]string{}, settled: map[*syntax.File][]edit.Edit{}, onDisk: map[*syntax.File]string{},
	}
	var items []review.Item
	for _, finding := range findings {
		if finding.Rule == rules.UnreviewedNotice {
			items = append(items, r.markedItem(ctx, finding.Decl))
		}
	}
	f.result.Unreviewed, f.result.Waiting = len(items), len(r.plan.Needs)
	for _, need := range r.plan.Needs {
		items = append(items, r.missingItem(ctx, need))
	}
	if len(items) == 0 {
		return
	}
	if err := review.Run(ctx, os.Stdin, os.Stdout, items); err != nil {
		f.problem(err)
	}
	f.problem(r.planned.Problems...)
}

func (r *reviewer) markedItem(ctx context.Context, decl *syntax.Decl) review.Item {
	written := strings.Join(strings.Fields(r.snapshot.Program.Doc(decl).Notice()), " ")
	return review.Item{
		Code: decl, Where: r.where(decl),
		Choices: func() ([]review.Choice, error) {
			choices, err := r.drafts(ctx, decl)
			if written == "" {
				return choices, err
			}
			first := review.Choice{Text: written, Origin: "marked as unreviewed in the file"}
			if i := slices.IndexFunc(choices, func(c review.Choice) bool { return c.Text == written }); i >= 0 {
				first.LowConfidence = choices[i].LowConfidence
				choices = slices.Delete(choices, i, i+1)
			}
			return append([]review.Choice{first}, choices...), err
		},
		Accept: func(text string) (err error) {
			fix := edit.Accept(decl)
			if text != written {
				if fix, err = document.ReplaceDraft(r.snapshot, decl, text); err != nil {
					return r.failed(err)
				}
			}
			before := r.settled[decl.File]
			r.settled[decl.File] = slices.Concat(before, fix.Edits)
			if err := r.saveFile(decl.File, r.planned.Edits[decl.File]); err != nil {
				r.settled[decl.File] = before
				return r.failed(err)
			}
			r.result.Accepted++
			r.result.Unreviewed--
			return nil
		},
	}
}

func (r *reviewer) missingItem(ctx context.Context, need document.Need) review.Item {
	home := need.Targets[0]
	item := review.Item{
		Code: need.Body, Where: r.where(need.Body),
		Choices: func() ([]review.Choice, error) { return r.drafts(ctx, need.Body) },
		Accept: func(text string) error {
			r.accepted[need.Body] = text
			if err := r.saveAccepted(home.File); err != nil {
				delete(r.accepted, need.Body)
				return r.failed(err)
			}
			r.result.Accepted++
			r.result.Waiting--
			return nil
		},
	}
	if home != need.Body {
		item.Remark = fmt.Sprintf("The notice goes on %s (%s), which only this implements.", home.QualifiedName(), r.where(home))
	}
	return item
}

func (r *reviewer) where(decl *syntax.Decl) string {
	place := r.locator.Decl(decl)
	return fmt.Sprintf("%s:%d", place.File, place.Line)
}

func (r *reviewer) drafts(ctx context.Context, decl *syntax.Decl) ([]review.Choice, error) {
	drafts, err := r.drafter.Draft(ctx, r.snapshot.Program, decl)
	choices := make([]review.Choice, len(drafts))
	for i, draft := range drafts {
		choices[i] = review.Choice{Text: draft.Notice, Origin: originOf(draft), LowConfidence: draft.LowConfidence}
	}
	return choices, err
}

// failed records an error for the exit status, and returns it as the person should read it.
func (r *reviewer) failed(err error) error {
	r.problem(err)
	return errors.New(r.shorten(err.Error()))
}

// saveAccepted writes the file that holds the newest notice, and only then those that inherit it.
func (r *reviewer) saveAccepted(home *syntax.File) error {
	planned := r.plan.Edits(r.accepted, false)
	if planned.Drafted <= r.planned.Drafted {
		return errors.Join(append(planned.Problems, errors.New("the notice cannot be written"))...)
	}
	if err := r.saveFile(home, planned.Edits[home]); err != nil {
		return err
	}
	// A file may also lose an edit that was planned before.
	files := slices.AppendSeq(slices.Collect(maps.Keys(planned.Edits)), maps.Keys(r.planned.Edits))
	slices.SortFunc(files, func(a, b *syntax.File) int { return strings.Compare(a.Path, b.Path) })
	for _, file := range slices.Compact(files) {
		if slices.Equal(planned.Edits[file], r.planned.Edits[file]) {
			continue
		}
		if err := r.saveFile(file, planned.Edits[file]); err != nil {
			r.problem(err)
		}
	}
	r.planned = planned
	return nil
}

func (r *reviewer) saveFile(file *syntax.File, planned []edit.Edit) error {
	text, err := edit.Apply(file.Text, slices.Concat(planned, r.settled[file]))
	if err != nil {
		return fmt.Errorf("%s: %w", file.Path, err)
	}
	if old := r.textOnDisk(file); text != old {
		if err := r.write(document.Change{Path: file.Path, Old: old, New: text}); err != nil {
			return err
		}
		r.onDisk[file] = text
	}
	return nil
}

func (r *reviewer) textOnDisk(file *syntax.File) string {
	if text, written := r.onDisk[file]; written {
		return text
	}
	return file.Text
}

func originOf(draft inference.Draft) string {
	switch {
	case draft.Origin != nil:
		return "from " + draft.OriginName()
	case draft.Fallback != "":
		return "from the " + string(draft.Source) + ", since " + draft.Fallback
	}
	return "from the " + string(draft.Source)
}
