package main

import (
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"solnotice/analysis/syntax"
	"solnotice/inference/dataset"
)

type candidate struct {
	dataset.Label
	Kind string `json:"kind"`
	Code string `json:"code"`
}

func unlabelledCommand() *cobra.Command {
	var added []string
	command := &cobra.Command{
		Use:   "unlabelled DATA OUT.jsonl",
		Short: "List train functions whose shape no split has a label for, with their kind, in random order",
		Args:  cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			labelled, seen := map[string]bool{}, map[string]bool{}
			var found []candidate
			var shapes []string
			for _, split := range []string{"valid", "test", "train"} {
				err := dataset.EachFunction(args[0], split, added, func(f dataset.Function) {
					key := shape(f.Decl)
					labelled[key] = labelled[key] || f.Summary != ""
					if split != "train" || labelled[key] || seen[key] {
						return
					}
					seen[key] = true
					code, callees := f.Code(900)
					found, shapes = append(found, candidate{f.Label, kindOf(f.Decl, callees), code}), append(shapes, key)
				})
				if err != nil {
					return err
				}
			}
			var open []candidate
			for _, i := range seeded().Perm(len(found)) {
				if !labelled[shapes[i]] {
					open = append(open, found[i])
				}
			}
			return writeRows(args[1], open...)
		},
	}
	command.Flags().StringSliceVar(&added, "labels", nil, "files with more labels for the train split")
	return command
}

// shape is the same for functions whose names and parameters' names differ only in case and underscores.
func shape(fn *syntax.Decl) string {
	names := fn.Name
	for _, param := range fn.Params {
		names += " " + param.Name
	}
	return strings.ToLower(strings.ReplaceAll(names, "_", ""))
}

var (
	bridgeName = regexp.MustCompile(`(?i)bridge|relay|crosschain|remote|message|^_?(lz|sg)`)
	hookName   = regexp.MustCompile(`^(on|before|after|pre|post|handle)[A-Z]|Call(back)?$|Hook|Receive`)
)

// kindOf names the kinds of function that the model finds hard.
func kindOf(fn *syntax.Decl, callees []*syntax.Decl) string {
	changesState := !fn.IsReadOnly()
	switch {
	case hookName.MatchString(fn.Name):
		return "hook"
	case changesState && bridgeName.MatchString(fn.Name):
		return "bridge"
	case changesState && len(callees) > 0:
		return "wrapper"
	case len(fn.Params) >= 4:
		return "long"
	case changesState && !strings.HasPrefix(fn.Name, "set"):
		return "action"
	}
	return "plain"
}
