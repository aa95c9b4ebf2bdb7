package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"solnotice/analysis/document"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
	"solnotice/cmd/solnotice/report"
	"solnotice/inference"
)

func newSuggestCommand() *cobra.Command {
	var format string
	var drafting inference.Options
	cmd := &cobra.Command{
		Use:   "suggest [PATH...]",
		Short: "Print a draft for every function that lacks a notice",
		Long: `Print a draft for every function that lacks a notice, interfaces and overrides alike. It writes nothing.

A draft can be wrong: read it against the code. Where a base has a notice that holds, that text is offered first.`,
		Example: `  solnotice suggest
  solnotice suggest src/Vault.sol --format json    with the other choices too`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			return runSuggest(cmd.Context(), paths, format, drafting)
		},
	}
	addFormat(cmd, &format)
	addDrafting(cmd, &drafting)
	return cmd
}

func runSuggest(ctx context.Context, paths []string, format string, drafting inference.Options) error {
	j, err := newJob(paths)
	if err != nil {
		return err
	}
	p := j.snapshot.Program
	sources, lacks := analyse(j, j.discover(), func(s source) []rules.Lack { return rules.Undocumented(p, s.File, s.project.Config) })
	var decls []*syntax.Decl
	for _, lack := range slices.Concat(lacks...) {
		decls = append(decls, lack.Decl)
	}
	drafts, err := j.draftEach(ctx, drafting, decls)
	if err != nil {
		j.problem(err)
		return j.finish(printNothing)
	}

	result := &report.Suggestions{Suggestions: []report.Suggestion{}, Files: len(sources)}
	for _, decl := range decls {
		place, choices := j.locator.Decl(decl), j.choices(decl, drafts[decl])
		if len(choices) == 0 {
			j.problem(fmt.Errorf("%s:%d: no draft for %s", place.File, place.Line, decl.Name))
			continue
		}
		result.Suggestions = append(result.Suggestions,
			report.Suggestion{Place: place, Signature: p.Signature(decl), Draft: choices[0], Alternatives: choices[1:]})
	}
	result.Problems = j.problems
	if format == formatJSON {
		return j.finish(asJSON(result))
	}
	return j.finish(result.Text)
}

// draftEach drafts for each declaration. As in `fix`, an interface with one implementation is drafted from that body.
func (j *job) draftEach(ctx context.Context, options inference.Options, decls []*syntax.Decl) (map[*syntax.Decl][]inference.Draft, error) {
	missing := make([]rules.Finding, len(decls))
	bodyOf := make(map[*syntax.Decl]*syntax.Decl, len(decls))
	for i, decl := range decls {
		missing[i], bodyOf[decl] = rules.Finding{Rule: rules.MissingNotice, File: decl.File, Decl: decl}, decl
	}
	for _, need := range document.NewPlan(j.snapshot, missing).Needs {
		for _, target := range need.Targets {
			if slices.EqualFunc(target.Params, need.Body.Params, func(a, b syntax.Param) bool { return a.Name == b.Name }) {
				bodyOf[target] = need.Body
			}
		}
	}
	var bodies []*syntax.Decl
	index := map[*syntax.Decl]int{}
	for _, decl := range decls {
		if _, listed := index[bodyOf[decl]]; !listed {
			index[bodyOf[decl]] = len(bodies)
			bodies = append(bodies, bodyOf[decl])
		}
	}
	all, err := draftAll(ctx, options, j.snapshot.Program, bodies)
	if err != nil {
		return nil, err
	}
	drafts := make(map[*syntax.Decl][]inference.Draft, len(decls))
	for _, decl := range decls {
		drafts[decl] = all[index[bodyOf[decl]]]
	}
	return drafts, nil
}

// choices puts the notice that @inheritdoc would bring before the drafts.
func (j *job) choices(decl *syntax.Decl, drafts []inference.Draft) []report.Draft {
	var choices []report.Draft
	inherited, base, inherits := document.BaseNotice(j.snapshot, decl)
	if inherited = strings.Join(strings.Fields(inherited), " "); inherits {
		choices = append(choices, report.Draft{Summary: inherited, Notice: inherited, Source: inference.FromAuthor, Inheritdoc: base})
	}
	for _, draft := range drafts {
		if draft.Notice != inherited {
			choices = append(choices, report.Draft{Summary: draft.Summary, Notice: draft.Notice, Source: draft.Source, LowConfidence: draft.LowConfidence})
		}
	}
	return choices
}
