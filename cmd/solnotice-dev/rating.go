package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"solnotice/inference/dataset"
)

// sample is the functions to rate. `sheet` and `ratings` draw the same one, so no key is stored for a rater to see.
type sample struct {
	size int
	seed uint64
}

func (s *sample) flags(command *cobra.Command) {
	command.Flags().IntVar(&s.size, "size", 300, "how many functions")
	command.Flags().Uint64Var(&s.seed, "seed", 1, "chooses the functions and the order of their sentences")
}

// item is a function with its distinct sentences, in an order that says nothing of who wrote them.
type item struct {
	outcome
	sentences []string
}

func (s sample) draw(path string) ([]item, error) {
	var items []item
	if err := dataset.EachRow(path, func(o outcome) error {
		items = append(items, item{o, slices.Compact(slices.Sorted(maps.Values(o.Systems)))})
		return nil
	}); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(s.seed, 0))
	shuffle(random, items)
	items = items[:min(len(items), s.size)]
	for _, it := range items {
		shuffle(random, it.sentences)
	}
	return items, nil
}

func shuffle[T any](random *rand.Rand, values []T) {
	random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
}

func sentenceID(function, sentence int) string { return fmt.Sprintf("%d.%d", function+1, sentence+1) }

func sheetCommand() *cobra.Command {
	var s sample
	command := &cobra.Command{
		Use:   "sheet DRAFTS.jsonl",
		Short: "Print a blind rating sheet: each function, with every system's sentences mixed",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			items, err := s.draw(args[0])
			for i, it := range items {
				command.Printf("## in %s\n%s\n", it.Contract, strings.ReplaceAll(it.Code, "\n", "\ncallee: "))
				for j, sentence := range it.sentences {
					command.Printf("%s %s\n", sentenceID(i, j), sentence)
				}
				command.Println()
			}
			return err
		},
	}
	s.flags(command)
	return command
}

type ratedOutcome struct {
	outcome
	Ratings map[string]string `json:"ratings"`
}

func ratingsCommand() *cobra.Command {
	var s sample
	var out string
	command := &cobra.Command{
		Use:   "ratings DRAFTS.jsonl ANSWERS.txt",
		Short: `Count a sheet's answers, which are lines such as "12.1 A"`,
		Args:  cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			items, err := s.draw(args[0])
			if err != nil {
				return err
			}
			rated, err := rate(items, args[1])
			if err != nil {
				return err
			}
			tabulate(command, rated)
			if out == "" {
				return nil
			}
			return writeRows(out, rated...)
		},
	}
	s.flags(command)
	command.Flags().StringVar(&out, "out", "", "write the rated drafts to this JSON Lines file, for the confidence plot")
	return command
}

func rate(items []item, answers string) ([]ratedOutcome, error) {
	text, err := os.ReadFile(answers)
	if err != nil {
		return nil, err
	}
	letters := map[string]string{}
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); len(fields) >= 2 {
			letters[fields[0]] = fields[1]
		}
	}
	var rated []ratedOutcome
	for i, it := range items {
		ratings := map[string]string{}
		for system, sentence := range it.Systems {
			id := sentenceID(i, slices.Index(it.sentences, sentence))
			if ratings[system] = letters[id]; !slices.Contains([]string{"A", "B", "C"}, letters[id]) {
				return nil, fmt.Errorf("%s has no A, B or C for sentence %s", answers, id)
			}
		}
		rated = append(rated, ratedOutcome{it.outcome, ratings})
	}
	return rated, nil
}

func tabulate(command *cobra.Command, rated []ratedOutcome) {
	command.Printf("%-14s %-15s %5s %7s %7s %7s\n", "system", "functions", "count", "accept", "edit", "wrong")
	for _, system := range systems {
		for _, group := range []string{"all", "state-changing", "read-only"} {
			counts, total := map[string]float64{}, 0.0
			for _, r := range rated {
				if group == "all" || r.ChangesState == (group == "state-changing") {
					counts[r.Ratings[system]]++
					total++
				}
			}
			command.Printf("%-14s %-15s %5.0f %6.1f%% %6.1f%% %6.1f%%\n", system, group, total,
				100*counts["A"]/total, 100*counts["B"]/total, 100*counts["C"]/total)
		}
	}
}
