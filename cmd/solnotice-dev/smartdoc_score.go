package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"solnotice/inference/beam"
	"solnotice/inference/metrics"
	"solnotice/inference/onnx"
	"solnotice/inference/smartdoc"
	"solnotice/models"
)

func scoreSmartdoc(command *cobra.Command, args []string) error {
	folder := filepath.Join(args[0], "smartdoc")
	train, trainErr := smartdoc.Read(folder, "train")
	test, testErr := smartdoc.Read(folder, "test")
	if err := errors.Join(trainErr, testErr); err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, pair := range train {
		seen[strings.Join(pair.Notice, " ")] = true
	}
	command.Printf("%-32s %8s %8s\n", "BLEU-4", "all", "unseen")
	row := func(name string, drafts [][]string) {
		var unseenDrafts, unseenNotices [][]string
		for i, pair := range test {
			if !seen[strings.Join(pair.Notice, " ")] {
				unseenDrafts, unseenNotices = append(unseenDrafts, drafts[i]), append(unseenNotices, pair.Notice)
			}
		}
		command.Printf("%-32s %8.1f %8.1f\n", name, metrics.BLEU(drafts, notices(test)), metrics.BLEU(unseenDrafts, unseenNotices))
	}
	for _, name := range []string{"transformer", "trans_pointer", "smartdoc"} {
		published, err := smartdoc.Lines(filepath.Join(folder, "outputs", name+".out"))
		if err != nil {
			return err
		}
		row("published "+name, published)
	}
	near := neighbours(train, test)
	var nearest [][]string
	for _, n := range near {
		nearest = append(nearest, n[0].Notice)
	}
	row("nearest neighbour", nearest)

	tuning := train[:heldOut]
	tuningNear := neighbours(train[heldOut:], tuning)
	for _, model := range args[1:] {
		drafts, err := decodePairs(command.Context(), model, smartdoc.NewVocabulary(train[heldOut:]), slices.Concat(tuning, test))
		if err != nil {
			return err
		}
		row(filepath.Base(model), drafts[heldOut:])
		row(filepath.Base(model)+" and retrieval", voted(bestVote(tuning, tuningNear, drafts), near, drafts[heldOut:]))
	}
	return nil
}

func notices(pairs []smartdoc.Pair) (all [][]string) {
	for _, pair := range pairs {
		all = append(all, pair.Notice)
	}
	return all
}

func neighbours(train, queries []smartdoc.Pair) (all [][]smartdoc.Neighbour) {
	index := smartdoc.NewIndex(train)
	for _, query := range queries {
		all = append(all, index.Nearest(query.Code))
	}
	return all
}

func voted(vote smartdoc.Vote, near [][]smartdoc.Neighbour, drafts [][]string) (chosen [][]string) {
	for i := range near {
		chosen = append(chosen, vote.Choose(near[i], drafts[i]))
	}
	return chosen
}

func bestVote(pairs []smartdoc.Pair, near [][]smartdoc.Neighbour, drafts [][]string) (best smartdoc.Vote) {
	highest := -1.0
	for _, sharpness := range []float64{4, 8, 16, 32} {
		for _, model := range []float64{0.2, 0.3, 0.4, 0.5, 0.6, 0.7} {
			vote := smartdoc.Vote{Sharpness: sharpness, Model: model}
			if score := metrics.BLEU(voted(vote, near, drafts), notices(pairs)); score > highest {
				best, highest = vote, score
			}
		}
	}
	return best
}

func decodePairs(ctx context.Context, folder string, vocabulary *smartdoc.Vocabulary, pairs []smartdoc.Pair) ([][]string, error) {
	model, err := models.Read(folder)
	if err != nil {
		return nil, err
	}
	network, err := onnx.Load(model, onnx.Options{})
	if err != nil {
		return nil, err
	}
	defer network.Close()
	drafts := make([][]string, len(pairs))
	for i, pair := range pairs {
		source, _, rare := vocabulary.Encode(pair)
		found, err := network.Search(ctx, []beam.Query{{Source: source}}, 4)
		if err != nil {
			return nil, err
		}
		// By the mean for each token, since BLEU punishes the short sentences that the sum prefers.
		mean := func(h beam.Hypothesis) float64 { return h.LogProb / float64(len(h.Tokens)) }
		if len(found[0]) > 0 {
			best := slices.MaxFunc(found[0], func(a, b beam.Hypothesis) int { return cmp.Compare(mean(a), mean(b)) })
			drafts[i] = vocabulary.Decode(best.Tokens, rare)
		}
	}
	return drafts, nil
}
