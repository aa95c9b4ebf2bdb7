package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"solnotice/inference"
	"solnotice/inference/llm"
)

// The output formats.
const (
	formatText   = "text"
	formatJSON   = "json"
	formatSARIF  = "sarif"
	formatGitHub = "github"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	allowed []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return errors.New("choose one of " + strings.Join(c.allowed, ", "))
	}
	*c.value = value
	return nil
}

// addChoice adds a flag whose default is the first allowed word.
func addChoice(cmd *cobra.Command, value *string, name, usage string, allowed ...string) {
	*value = allowed[0]
	cmd.Flags().Var(choice{value, allowed}, name, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)))
}

func addFormat(cmd *cobra.Command, format *string, others ...string) {
	addChoice(cmd, format, "format", "how to print the result", append([]string{formatText, formatJSON}, others...)...)
}

func addDrafting(cmd *cobra.Command, options *inference.Options) {
	addChoice(cmd, &options.Generator, "generator", "what writes the drafts", inference.Generators...)
	addChoice(cmd, &options.Device, "device", "where the model runs", inference.Devices...)
	options.LLM = llm.Defaults()
	options.LLM.AddFlags(cmd.Flags())
}
