package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"solnotice/inference/dataset"
	"solnotice/inference/features"
	"solnotice/inference/tokens"
)

// pair is an example in words, and example is the same in token ids.
type (
	pair struct {
		source, target []string
		summary        string
	}
	example struct {
		Source []int `json:"source"`
		Target []int `json:"target"`
	}
)

func exportCommand() *cobra.Command {
	var added []string
	var reuse string
	command := &cobra.Command{
		Use:   "export DATA OUT",
		Short: "Write a vocabulary, and the train, valid and Java examples as token ids",
		Args:  cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			train, trainErr := labelledPairs(args[0], "train", added)
			valid, validErr := labelledPairs(args[0], "valid", nil)
			java, javaErr := javaPairs(args[0])
			if err := errors.Join(trainErr, validErr, javaErr); err != nil {
				return err
			}
			vocabulary, err := vocabularyFor(train, reuse)
			if err != nil {
				return err
			}
			for split, pairs := range map[string][]pair{"train": train, "valid": valid, "java": java} {
				examples := encode(vocabulary, pairs)
				command.Printf("%s: %d examples\n", split, len(examples))
				err = errors.Join(err, writeRows(filepath.Join(args[1], split+".jsonl"), examples...))
			}
			return errors.Join(err,
				writeRows(filepath.Join(args[1], "vocabulary.json"), vocabulary),
				writeRows(filepath.Join(args[1], "swappable.json"), vocabulary.Swappable()))
		},
	}
	command.Flags().StringSliceVar(&added, "labels", nil, "files with more labels for the train split")
	command.Flags().StringVar(&reuse, "vocabulary", "", "use this vocabulary.json instead of learning one")
	return command
}

func vocabularyFor(train []pair, reuse string) (*tokens.Vocabulary, error) {
	if reuse != "" {
		data, err := os.ReadFile(reuse)
		if err != nil {
			return nil, err
		}
		return tokens.ReadVocabulary(data)
	}
	learner := tokens.NewLearner()
	for _, p := range train {
		learner.Add(p.source, p.target, p.summary)
	}
	return learner.Vocabulary(tokens.Sizes{Generated: 2711, Copied: 2700, Pieces: 600}), nil
}

func labelledPairs(folder, split string, added []string) ([]pair, error) {
	var pairs []pair
	err := dataset.EachFunction(folder, split, added, func(f dataset.Function) {
		if f.Summary == "" {
			return
		}
		input, _ := features.Extract(f.Program, f.Decl)
		if target, err := tokens.SentenceWords(f.Summary, input.Params); err == nil {
			pairs = append(pairs, pair{input.Words, target, f.Summary})
		}
	})
	return pairs, err
}

type javaRow struct{ Code, Comment string }

func javaPairs(folder string) ([]pair, error) {
	var pairs []pair
	err := dataset.EachRow(filepath.Join(folder, "java", "pairs.jsonl.xz"), func(row javaRow) error {
		if target, err := tokens.SentenceWords(row.Comment, nil); err == nil {
			pairs = append(pairs, pair{source: features.OfCode(row.Code), target: firstSentence(target)})
		}
		return nil
	})
	return pairs, err
}

// encode leaves out sentences that the model could not write.
func encode(vocabulary *tokens.Vocabulary, pairs []pair) []example {
	var examples []example
	for _, p := range pairs {
		source := vocabulary.Source(p.source)
		target := vocabulary.Target(p.target, source)
		if len(target) <= tokens.MaxTarget && !slices.Contains(target, tokens.Unknown) {
			examples = append(examples, example{source, target})
		}
	}
	return examples
}
