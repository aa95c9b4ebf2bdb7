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
	var showPrompt bool
	var drafting inference.Options
	cmd := &cobra.Command{
		Use:   "suggest [PATH...]",
		Short: "Print a draft for every function that lacks a notice",
		Long: `Print a draft for every function that lacks a notice, interfaces and overrides alike. It writes nothing.

A draft can be wrong: read it against the code. Where a base has a notice that holds, that text is offered first.`,
		Example: `  solnotice suggest
  solnotice suggest src/Vault.sol --format json    with the other choices too
  solnotice suggest --generator retrieval          adapt the notices that your project already has
  solnotice suggest --generator llm --llm-url http://localhost:11434/v1 --llm-model MODEL`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			return runSuggest(cmd.Context(), paths, format, drafting, showPrompt)
		},
	}
	addFormat(cmd, &format)
	addDrafting(cmd, &drafting)
	cmd.Flags().BoolVar(&showPrompt, "show-prompt", false, "print what --generator llm would send, and send nothing")
	return cmd
}

func runSuggest(ctx context.Context, paths []string, format string, drafting inference.Options, showPrompt bool) error {
	j, err := newJob(paths)
	if err != nil {
		return err
	}
	p := j.snapshot.Program
	sources, lacks := analyse(j, j.discover(), func(s source) []rules.Lack { return rules.Undocumented(p, s.File, s.config) })
	var decls []*syntax.Decl
	for _, lack := range slices.Concat(lacks...) {
		decls = append(decls, lack.Decl)
	}
	bodies, bodyOf := j.bodiesOf(decls)
	if showPrompt {
		return j.showPrompts(ctx, drafting, bodies, format)
	}
	drafts, err := j.draftAll(ctx, drafting, p, bodies)
	if err != nil {
		j.problem(err)
		return j.finish(printNothing)
	}

	result := &report.Suggestions{Suggestions: []report.Suggestion{}, Files: len(sources)}
	for _, decl := range decls {
		place, choices := j.locator.Decl(decl), j.choices(decl, drafts[bodyOf[decl]])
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

// bodiesOf lists what is drafted from, each once, and says which is each declaration's.
// As in `fix`, an interface with one implementation is drafted from that body.
func (j *job) bodiesOf(decls []*syntax.Decl) (bodies []*syntax.Decl, position map[*syntax.Decl]int) {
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
	index, position := map[*syntax.Decl]int{}, map[*syntax.Decl]int{}
	for _, decl := range decls {
		if _, listed := index[bodyOf[decl]]; !listed {
			index[bodyOf[decl]] = len(bodies)
			bodies = append(bodies, bodyOf[decl])
		}
		position[decl] = index[bodyOf[decl]]
	}
	return bodies, position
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
			choices = append(choices, report.Draft{
				Summary: draft.Summary, Notice: draft.Notice, Source: draft.Source, LowConfidence: draft.LowConfidence,
				Origin: draft.OriginName(), Fallback: draft.Fallback,
			})
		}
	}
	return choices
}
