package inference

import (
	"context"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/inference/llm"
	"solnotice/inference/retrieval"
)

// LLMModel returns the name of the LLM that can be asked, or "" if there is none.
func (d *Drafter) LLMModel() string {
	if d.llmProblem != nil {
		return ""
	}
	return d.options.LLM.Model
}

// LLMEndpoint returns where requests would go, without any secret, or why none can be sent.
func (d *Drafter) LLMEndpoint() (string, error) {
	if d.llmProblem != nil {
		return "", d.llmProblem
	}
	return d.llm.Endpoint(), nil
}

// Prompt returns what the LLM would be asked about a function. It sends nothing, and needs no URL.
func (d *Drafter) Prompt(ctx context.Context, p *program.Program, fn *syntax.Decl) (llm.Prompt, error) {
	s, err := d.subject(p, fn)
	if err != nil {
		return llm.Prompt{}, err
	}
	return d.prompt(ctx, s)
}

func (d *Drafter) prompt(ctx context.Context, s subject) (llm.Prompt, error) {
	matches, err := d.search(ctx, s)
	if err != nil {
		return llm.Prompt{}, err
	}
	return llm.NewPrompt(d.options.LLM, retrieval.Function{Program: s.program, Decl: s.decl}, s.facts, matches)
}

// DraftWithLLM asks the LLM, whatever the generator is. If it gives no sentence that passes the verifier, the result
// is the local draft with a Fallback. An error means wrong settings, or that ctx has ended.
func (d *Drafter) DraftWithLLM(ctx context.Context, p *program.Program, decl *syntax.Decl) (Draft, error) {
	drafts, err := d.fromLLM(ctx, p, decl)
	if err != nil {
		return Draft{}, err
	}
	return drafts[0], nil
}

// fromLLM is the LLM generator.
func (d *Drafter) fromLLM(ctx context.Context, p *program.Program, decl *syntax.Decl) ([]Draft, error) {
	if d.llmProblem != nil {
		return nil, d.llmProblem
	}
	if decl.Kind != syntax.Function {
		return d.instead(ctx, p, decl, "the LLM is asked about functions only")
	}
	s, err := d.subject(p, decl)
	if err != nil {
		return nil, err
	}
	prompt, err := d.prompt(ctx, s)
	if err != nil {
		return nil, err
	}
	answer, err := d.llm.Ask(ctx, prompt, s.verifier.Check)
	if err != nil {
		return nil, err
	}
	if answer.Failure != "" {
		return d.instead(ctx, p, decl, answer.Failure)
	}
	return s.verified(Draft{Summary: answer.Summary, Source: FromLLM}), nil
}
