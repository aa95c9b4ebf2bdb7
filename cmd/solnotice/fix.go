package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"solnotice/analysis/document"
	"solnotice/analysis/edit"
	"solnotice/analysis/program"
	"solnotice/analysis/project"
	"solnotice/analysis/rules"
	"solnotice/analysis/safefile"
	"solnotice/analysis/syntax"
	"solnotice/cmd/solnotice/report"
	"solnotice/cmd/solnotice/terminal"
	"solnotice/inference"
)

type fixOptions struct {
	diff, yes bool
	format    string
	drafting  inference.Options
}

func newFixCommand() *cobra.Command {
	var options fixOptions
	cmd := &cobra.Command{
		Use:   "fix [PATH...]",
		Short: "Write mechanical fixes, and review drafts one by one",
		Long: `Write the fixes that need no judgement, such as @inheritdoc. Then, on a terminal, show each draft beside its code
to accept, edit, replace with the next draft or skip, starting with those marked as unreviewed. What you accept is
saved at once. Without a terminal, only say how many drafts wait.

It changes comments only, in files at or below PATH, and never in a dependency. Any comment edit changes solc's
metadata hash, and so the bytecode and any CREATE2 address.`,
		Example: `  solnotice fix src                     review each draft
  solnotice fix --diff > notices.patch  see what --yes would write; git apply takes it
  solnotice fix --yes                   write every draft, marked for later review`,
		RunE: func(cmd *cobra.Command, paths []string) error { return runFix(cmd.Context(), paths, options) },
	}
	cmd.Flags().BoolVar(&options.diff, "diff", false, "write nothing, and print as a patch what --yes would write")
	cmd.Flags().BoolVarP(&options.yes, "yes", "y", false, "write every draft without asking, marked as unreviewed")
	addFormat(cmd, &options.format)
	addDrafting(cmd, &options.drafting)
	return cmd
}

// fixer is one run of `fix`.
type fixer struct {
	*job
	fixOptions
	result report.Fixes
}

func runFix(ctx context.Context, paths []string, options fixOptions) error {
	j, err := newJob(paths)
	if err != nil {
		return err
	}
	f := &fixer{job: j, fixOptions: options, result: report.Fixes{Written: !options.diff, Files: []string{}, Failed: []string{}}}
	sources, findings, _ := j.check(f.editable(j.discover()))
	if len(sources) == 0 && len(j.problems) > 0 {
		return j.finish(printNothing)
	}
	f.countWhatStays(findings)
	for _, s := range sources {
		owner, _ := j.snapshot.Finder.ProjectOf(s.Path) // its settings have been read
		j.noteOnce(owner.StyleProblem)
	}

	// From here a signal waits for a write to end. The second one ends the process at once.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop)

	outcome, err := document.FixAll(j.workspace, nil, pathsOf(sources), f.bulkDrafts(ctx))
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if err != nil {
		j.problem(err)
		j.problem(errors.New("no file was changed"))
		return j.finish(printNothing)
	}
	j.problem(outcome.Problems...)
	f.result.Mechanical, f.result.Drafted, f.result.Waiting = outcome.Mechanical, outcome.Drafted, outcome.Waiting
	if options.diff {
		return f.printPatch(outcome.Changes)
	}
	f.writeAll(outcome.Changes)
	if !options.yes && options.format == formatText && terminal.Is(os.Stdin) && terminal.Is(os.Stdout) {
		f.review(ctx, pathsOf(sources))
	}
	f.result.Problems = j.problems
	if options.format == formatJSON {
		return j.finish(asJSON(f.result))
	}
	return j.finish(f.result.Text)
}

// editable leaves out the files that must not be written, before any fix is planned to depend on them.
func (f *fixer) editable(paths []string) []string {
	var kept, dependencies []string
	for _, path := range paths {
		switch _, err := f.snapshot.Finder.EditTarget(path, f.given); {
		case err == nil:
			kept = append(kept, path)
		case errors.Is(err, project.ErrDependency):
			dependencies = append(dependencies, path)
		default:
			f.problem(err)
		}
	}
	if len(dependencies) > 0 {
		f.problem(fmt.Errorf("a dependency is never edited: passed over %s, starting with %s",
			terminal.Count(len(dependencies), "file"), dependencies[0]))
	}
	return kept
}

// countWhatStays counts the findings that neither a mechanical fix nor a new draft resolves.
func (f *fixer) countWhatStays(findings []rules.Finding) {
	for _, finding := range findings {
		switch {
		case finding.Rule == rules.UnreviewedNotice:
			f.result.Unreviewed++
		case finding.Rule != rules.MissingNotice && !slices.ContainsFunc(finding.Fixes, func(fix edit.Fix) bool { return fix.Safe }):
			f.result.Manual++
		}
	}
}

// bulkDrafts returns what supplies the best draft of each declaration, or nil if drafts were not asked for.
func (f *fixer) bulkDrafts(ctx context.Context) func(*program.Program, []*syntax.Decl) ([]string, error) {
	if !f.yes && !f.diff {
		return nil
	}
	return func(p *program.Program, decls []*syntax.Decl) ([]string, error) {
		all, err := f.draftAll(ctx, f.drafting, p, decls)
		if err != nil {
			return nil, err
		}
		texts := make([]string, len(all))
		for i, drafts := range all {
			if len(drafts) == 0 {
				continue
			}
			texts[i] = drafts[0].Notice
			if drafts[0].LowConfidence {
				f.result.LowConfidence++
			}
		}
		return texts, nil
	}
}

func (f *fixer) writeAll(changes []document.Change) {
	for _, change := range changes {
		if err := f.write(change); err != nil {
			f.problem(err)
			f.result.Failed = append(f.result.Failed, f.locator.Path(change.Path))
		}
	}
}

func (f *fixer) write(change document.Change) error {
	target, err := f.snapshot.Finder.EditTarget(change.Path, f.given)
	if err != nil {
		return err
	}
	if err := safefile.Replace(target, change.Old, change.New); err != nil {
		return err
	}
	name := f.locator.Path(change.Path)
	if at, listed := slices.BinarySearch(f.result.Files, name); !listed {
		f.result.Files = slices.Insert(f.result.Files, at, name)
	}
	return nil
}
