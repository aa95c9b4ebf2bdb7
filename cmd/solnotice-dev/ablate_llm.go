package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"solnotice/analysis/facts"
	"solnotice/cmd/solnotice/terminal"
	"solnotice/inference/llm"
	"solnotice/inference/retrieval"
	"solnotice/inference/verify"
)

// variant is one row of the ablation.
type variant struct {
	settings  llm.Settings
	sentences []string
	passed    int
}

func ablateLLMCommand() *cobra.Command {
	var from trial
	settings := llm.Defaults()
	command := &cobra.Command{
		Use:   "llm DATA",
		Short: "Score an LLM's first replies with 0, 1, 3 and 5 examples, with and without context",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			client, err := llm.New(settings.WithEnvironment())
			if err != nil {
				return err
			}
			pool, targets, err := from.read(args[0])
			if err != nil {
				return err
			}
			var variants []*variant
			for _, examples := range []uint{0, 1, 3, 5} {
				for _, budget := range []uint{0, settings.Context} {
					variants = append(variants, &variant{settings: llm.Settings{Examples: examples, Context: budget}})
				}
			}
			if err := askEach(command.Context(), client, pool, targets, variants); err != nil {
				return err
			}
			command.Printf("examples  context %s  verified\n", scoresHeader)
			for _, v := range variants {
				command.Printf("%8d %8d %s %8.0f%%\n", v.settings.Examples, v.settings.Context, scores(v.sentences, targets), 100*float64(v.passed)/float64(len(targets)))
			}
			command.Printf("%d functions of %s; examples from %d of train\n", len(targets), from.split, len(pool))
			return nil
		},
	}
	from.addFlags(command, 100)
	settings.AddFlags(command.Flags())
	return command
}

// askEach asks all the variants about one function before the next, so that the server's prompt cache is of use.
// Examples are found by TF-IDF, which keeps cached replies good when the model is trained again.
func askEach(ctx context.Context, client *llm.Client, pool, targets []retrieval.Entry, variants []*variant) error {
	index, err := retrieval.NewIndex(retrieval.TFIDF(pool)).With(ctx, pool, nil)
	if err != nil {
		return err
	}
	bar := terminal.NewProgress(os.Stderr, "Asking", len(targets))
	defer bar.Close()
	for _, target := range targets {
		matches, err := index.Search(ctx, target.Function)
		if err != nil {
			return err
		}
		f := facts.Of(target.Program, target.Decl)
		for _, v := range variants {
			prompt, err := llm.NewPrompt(v.settings, target.Function, f, matches)
			if err != nil {
				return err
			}
			sentence, err := client.Complete(ctx, prompt)
			if err != nil {
				return err
			}
			v.sentences = append(v.sentences, sentence)
			if llm.CheckStyle(sentence) == nil && verify.New(target.Decl, f).Check(sentence) == nil {
				v.passed++
			}
		}
		bar.Step()
	}
	return nil
}
