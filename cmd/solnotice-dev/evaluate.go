package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"solnotice/inference"
	"solnotice/inference/confidence"
	"solnotice/inference/dataset"
	"solnotice/inference/llm"
	"solnotice/inference/metrics"
	"solnotice/models"
)

// outcome is what each system wrote about one labelled function.
type outcome struct {
	dataset.Label
	Code         string                        `json:"code"`
	ChangesState bool                          `json:"changes_state"`
	Source       inference.Source              `json:"source"` // of the first choice
	Score        float64                       `json:"score"`  // of the model's best sentence that the verifier passed
	Systems      map[string]string             `json:"systems"`
	Signals      map[string]confidence.Signals `json:"signals"` // for each sentence of the model's
}

// The systems that are compared. Only the first is what a user sees.
const (
	firstChoice  = "first choice"
	modelOnly    = "model"
	templateOnly = "template"
)

var systems = []string{firstChoice, modelOnly, templateOnly}

func evaluateCommand() *cobra.Command {
	options := inference.Options{LLM: llm.Defaults()}
	var split, model, out, only string
	command := &cobra.Command{
		Use:   "evaluate DATA",
		Short: "Draft each labelled function as the product does, without comments, and score the drafts",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if model != "" {
				if options.Model, err = models.Read(model); err != nil {
					return err
				}
			}
			drafter, err := drafterFor(command.Context(), options, args[0])
			if err != nil {
				return err
			}
			defer drafter.Close()
			functions, err := toDraft(args[0], split, only)
			if err != nil {
				return err
			}
			outcomes, times, err := draftEach(command.Context(), drafter, functions)
			if err != nil {
				return err
			}
			report(command, options.Generator, outcomes, times)
			if out == "" {
				return nil
			}
			return writeRows(out, outcomes...)
		},
	}
	flags := command.Flags()
	flags.StringVar(&split, "split", "valid", "valid to tune, test to report")
	flags.StringVar(&only, "only", "", "draft the functions that this file lists, such as some from unlabelled, to calibrate on")
	flags.StringVar(&model, "model", "", "an exported model's folder, instead of the embedded model")
	flags.StringVar(&options.Generator, "generator", "model", "who drafts: model, or retrieval or llm, which draw on the first labels of train")
	options.LLM.AddFlags(flags)
	flags.StringVar(&options.Device, "device", "auto", "where the model runs")
	flags.StringVar(&out, "out", "", "write every draft to this JSON Lines file, for `sheet` and the plots")
	return command
}

// toDraft returns the labelled functions of a split, or else those that a file lists.
func toDraft(folder, split, list string) ([]dataset.Function, error) {
	listed := map[dataset.Label]bool{}
	if list != "" {
		if err := dataset.EachRow(list, func(l dataset.Label) error { listed[l] = true; return nil }); err != nil {
			return nil, err
		}
	}
	var functions []dataset.Function
	err := dataset.EachFunction(folder, split, nil, func(f dataset.Function) {
		if list == "" && f.Summary != "" || listed[f.Label] {
			functions = append(functions, f)
		}
	})
	if err == nil && len(functions) == 0 {
		err = fmt.Errorf("%s has no such functions in %s", folder, split)
	}
	return functions, err
}

func draftEach(ctx context.Context, drafter *inference.Drafter, functions []dataset.Function) ([]outcome, []time.Duration, error) {
	var outcomes []outcome
	var times []time.Duration
	for _, f := range functions {
		began := time.Now()
		drafts, err := drafter.Draft(ctx, f.Program, f.Decl)
		if err != nil {
			return nil, nil, err
		}
		times = append(times, time.Since(began))
		modest, err := drafter.Template(f.Program, f.Decl)
		if err != nil {
			return nil, nil, err
		}
		code, _ := f.Code(2000)
		o := outcome{
			Label:        f.Label,
			Code:         code,
			ChangesState: !f.Decl.IsReadOnly(),
			Source:       drafts[0].Source,
			// Where the verifier passes none of the model's sentences, the template stands in, as in the product.
			Systems: map[string]string{firstChoice: drafts[0].Summary, modelOnly: modest.Summary, templateOnly: modest.Summary},
			Signals: map[string]confidence.Signals{},
		}
		for _, draft := range drafts {
			if draft.Source != inference.FromModel {
				continue
			}
			system := modelOnly
			if len(o.Signals) > 0 {
				system = fmt.Sprint(modelOnly, " ", len(o.Signals)+1)
			}
			o.Systems[system], o.Signals[system], o.Score = draft.Summary, draft.Signals, max(o.Score, draft.Score)
		}
		outcomes = append(outcomes, o)
	}
	return outcomes, times, nil
}

func report(command *cobra.Command, generator string, outcomes []outcome, times []time.Duration) {
	command.Printf("%-14s %8s %8s\n", "system", "ROUGE-L", "BLEU-4")
	for _, system := range systems {
		if system == modelOnly && generator != inference.ByModel { // it was asked only where the generator failed
			continue
		}
		var drafts, references [][]string
		for _, o := range outcomes {
			drafts, references = append(drafts, metrics.Words(o.Systems[system])), append(references, metrics.Words(o.Summary))
		}
		command.Printf("%-14s %8.1f %8.1f\n", system, metrics.MeanRougeL(drafts, references), metrics.BLEU(drafts, references))
	}
	written := 0
	for _, o := range outcomes {
		if string(o.Source) == generator {
			written++
		}
	}
	slices.Sort(times)
	command.Printf("%d functions; %s wrote %.1f%% of first choices; a draft took %v at the median and %v at p95\n",
		len(outcomes), generator, 100*float64(written)/float64(len(outcomes)),
		times[len(times)/2].Round(time.Millisecond), times[len(times)*95/100].Round(time.Millisecond))
}
