package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"solnotice/inference/dataset"
	"solnotice/inference/metrics"
	"solnotice/inference/retrieval"
)

// defaultPool is about the number of documented functions in a large project with its dependencies.
const defaultPool = 3000

func ablateCommand() *cobra.Command {
	command := &cobra.Command{Use: "ablate", Short: "Run the ablations of SCCLLM and SCLA"}
	command.AddCommand(ablateRetrievalCommand(), ablateLLMCommand())
	return command
}

// trial says which functions are retrieved from, and which are asked about.
type trial struct {
	split           string
	pool, functions int
}

func (s *trial) addFlags(command *cobra.Command, functions int) {
	command.Flags().StringVar(&s.split, "split", "valid", "valid to tune, test to report")
	command.Flags().IntVar(&s.pool, "pool", defaultPool, "how many labelled functions of train to retrieve from")
	command.Flags().IntVar(&s.functions, "functions", functions, "how many functions to score, in a fixed random order")
}

func (s trial) read(folder string) (pool, targets []retrieval.Entry, err error) {
	if s.pool < 1 || s.functions < 1 {
		return nil, nil, fmt.Errorf("cannot score %d functions against a pool of %d", s.functions, s.pool)
	}
	if pool, err = labelledEntries(folder, "train", s.pool); err != nil {
		return nil, nil, err
	}
	targets, err = labelledEntries(folder, s.split, math.MaxInt)
	shuffle(seeded(), targets)
	return pool, targets[:min(len(targets), s.functions)], err
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

// labelledEntries returns the first labelled functions of a split.
func labelledEntries(folder, split string, limit int) (entries []retrieval.Entry, err error) {
	err = dataset.EachFunction(folder, split, nil, func(f dataset.Function) {
		if f.Summary != "" && len(entries) < limit {
			entries = append(entries, retrieval.Entry{Function: retrieval.Function{Program: f.Program, Decl: f.Decl}, Summary: f.Summary, Origin: f.Decl})
		}
	})
	if err == nil && len(entries) == 0 {
		err = fmt.Errorf("%s has no labelled functions in %s", folder, split)
	}
	return entries, err
}

// scores formats ROUGE-L with half the width of its 95% interval, and BLEU-4.
func scores(sentences []string, targets []retrieval.Entry) string {
	var drafts, references [][]string
	var squares float64
	for i, sentence := range sentences {
		drafts, references = append(drafts, metrics.Words(sentence)), append(references, metrics.Words(targets[i].Summary))
		squares += math.Pow(metrics.RougeL(drafts[i], references[i]), 2)
	}
	n, mean := float64(len(drafts)), metrics.MeanRougeL(drafts, references)
	return fmt.Sprintf("%5.1f ±%3.1f %7.1f", mean, 1.96*math.Sqrt(max(squares/n-mean*mean, 0)/n), metrics.BLEU(drafts, references))
}

const scoresHeader = "   ROUGE-L  BLEU-4"
