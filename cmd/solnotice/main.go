// Command solnotice finds public Solidity functions that have no user notice, drafts one, and lints NatSpec.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"solnotice/cmd/solnotice/terminal"
)

// version is set at build time, with -ldflags "-X main.version=…".
var version = "dev"

// exitStatus is the error of a command that has already said all there is to say.
type exitStatus int

const (
	exitFindings exitStatus = 1
	exitFailed   exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	err := newRootCommand().Execute()
	if err == nil {
		return
	}
	status, said := errors.AsType[exitStatus](err)
	if !said {
		terminal.NewPrinter(os.Stderr).Printf("solnotice: %s\n", err)
		status = exitFailed
	}
	os.Exit(int(status))
}

func newRootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:     "solnotice",
		Version: version,
		Long: `solnotice finds public Solidity functions with no NatSpec notice, the sentence that a wallet shows to the
person who signs, and drafts one with a model that runs on this machine. It reads Foundry, Hardhat, Truffle and
plain projects with no set-up, and runs no compiler.`,
		Example: `  solnotice check           lint the project in this folder
  solnotice suggest src     print a draft for each missing notice
  solnotice fix             review the drafts one by one, and write those you accept`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("solnotice {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see `%s --help`)", err, cmd.CommandPath())
	})
	root.AddCommand(newCheckCommand(), newSuggestCommand(), newFixCommand(), newPreviewCommand(), newExplainCommand(), newDoctorCommand(), newLSPCommand())
	return root
}
