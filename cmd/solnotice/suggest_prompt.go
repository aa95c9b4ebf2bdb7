package main

import (
	"context"

	"solnotice/analysis/syntax"
	"solnotice/cmd/solnotice/report"
	"solnotice/inference"
)

// showPrompts prints what --generator llm would send about the declarations.
func (j *job) showPrompts(ctx context.Context, options inference.Options, decls []*syntax.Decl, format string) error {
	// A drafter that knows no endpoint cannot send anything.
	options.Generator, options.LLM.URL, options.LLM.Model = inference.ByRetrieval, "", ""
	drafter, err := j.newDrafter(ctx, options)
	if err != nil {
		return err
	}
	defer drafter.Close()
	result := &report.Prompts{Prompts: []report.Prompt{}}
	for _, decl := range decls {
		if decl.Kind != syntax.Function {
			continue
		}
		prompt, err := drafter.Prompt(ctx, j.snapshot.Program, decl)
		if err != nil {
			return err
		}
		result.Prompts = append(result.Prompts, report.Prompt{Place: j.locator.Decl(decl), Messages: prompt.Messages()})
	}
	result.Problems = j.problems
	if format == formatJSON {
		return j.finish(asJSON(result))
	}
	return j.finish(result.Text)
}
