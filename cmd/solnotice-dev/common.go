package main

import (
	"cmp"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"solnotice/inference/dataset"
)

// The labels have one function of each shape, so `approve` weighs no more in them than the rarest function does.
const (
	commonShapes = 550
	perShape     = 4
)

func commonCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "common DATA OUT.jsonl",
		Short: "List a few unlabelled variants of the commonest shapes in train, leaving out those of valid and test",
		Args:  cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			reserved, counts := map[string]bool{}, map[string]int{}
			found := map[string][]candidate{}
			for _, split := range []string{"valid", "test", "train"} {
				err := dataset.EachFunction(args[0], split, nil, func(f dataset.Function) {
					key := shape(f.Decl)
					if split != "train" {
						reserved[key] = reserved[key] || f.Summary != ""
					}
					if split != "train" || reserved[key] || f.Summary != "" {
						return
					}
					if counts[key]++; len(found[key]) == perShape {
						return
					}
					code, _ := f.Code(600)
					if !slices.ContainsFunc(found[key], func(c candidate) bool { return c.Code == code || c.Contract == f.Contract }) {
						found[key] = append(found[key], candidate{f.Label, "common", code})
					}
				})
				if err != nil {
					return err
				}
			}
			shapes := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
			var listed []candidate
			for _, key := range shapes[:min(len(shapes), commonShapes)] {
				listed = append(listed, found[key]...)
			}
			return writeRows(args[1], listed...)
		},
	}
}
