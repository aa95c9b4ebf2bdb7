package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"solnotice/analysis/rules"
	"solnotice/cmd/solnotice/terminal"
)

func newExplainCommand() *cobra.Command {
	var names []string
	for _, rule := range rules.All() {
		names = append(names, rule.Name)
	}
	return &cobra.Command{
		Use:   "explain [RULE]",
		Short: "Say what a rule reports and how to resolve it, or list the rules",
		Example: `  solnotice explain
  solnotice explain ignored-doc`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
		RunE: func(_ *cobra.Command, args []string) error {
			p := terminal.NewPrinter(os.Stdout)
			if len(args) == 0 {
				for _, rule := range rules.All() {
					p.Printf("%-19s %-8s %s\n", rule.Name, string(rule.Severity), rule.Summary)
				}
				return p.Err()
			}
			rule, found := rules.Find(args[0])
			if !found {
				return fmt.Errorf("there is no rule %q: choose one of %s", args[0], strings.Join(names, ", "))
			}
			p.Printf("%s (%s by default)\n\n%s\n\n", terminal.Bold.Paint(rule.Name), string(rule.Severity), rule.Summary)
			for line := range strings.SplitSeq(strings.TrimSpace(rule.Explanation), "\n") {
				p.Printf("%s\n", line)
			}
			return p.Err()
		},
	}
}
