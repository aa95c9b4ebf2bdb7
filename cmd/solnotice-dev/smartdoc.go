package main

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"solnotice/inference/dataset"
	"solnotice/inference/smartdoc"
)

// heldOut is how many of SmartDoc's training pairs are kept from the model, to tune on: its data has no valid split.
const heldOut = 300

func smartdocCommand() *cobra.Command {
	command := &cobra.Command{Use: "smartdoc", Short: "Reproduce the SmartDoc paper on its own data"}
	command.AddCommand(&cobra.Command{
		Use:   "export DATA OUT",
		Short: "Write its examples, and the Java ones, as token ids",
		Args:  cobra.ExactArgs(2),
		RunE:  func(_ *cobra.Command, args []string) error { return exportSmartdoc(args[0], args[1]) },
	}, &cobra.Command{
		Use:   "score DATA [MODEL…]",
		Short: "Score the paper's outputs, the nearest neighbour, and exported models alone and with retrieval",
		Args:  cobra.MinimumNArgs(1),
		RunE:  scoreSmartdoc,
	})
	return command
}

func exportSmartdoc(data, out string) error {
	pairs, err := smartdoc.Read(filepath.Join(data, "smartdoc"), "train")
	if err != nil {
		return err
	}
	var java []smartdoc.Pair
	err = dataset.EachRow(filepath.Join(data, "java", "pairs.jsonl.xz"), func(row javaRow) error {
		java = append(java, smartdoc.Pair{Code: strings.Fields(row.Code), Notice: firstSentence(strings.Fields(row.Comment))})
		return nil
	})
	vocabulary := smartdoc.NewVocabulary(pairs[heldOut:])
	for split, pairs := range map[string][]smartdoc.Pair{"valid": pairs[:heldOut], "train": pairs[heldOut:], "java": java} {
		examples := make([]example, len(pairs))
		for i, pair := range pairs {
			examples[i].Source, examples[i].Target, _ = vocabulary.Encode(pair)
		}
		err = errors.Join(err, writeRows(filepath.Join(out, split+".jsonl"), examples...))
	}
	return errors.Join(err, writeRows(filepath.Join(out, "vocabulary.json"), vocabulary), writeRows(filepath.Join(out, "swappable.json"), []int{}))
}

func firstSentence(words []string) []string {
	if stop := slices.Index(words, "."); stop >= 0 {
		return words[:stop+1]
	}
	return words
}
