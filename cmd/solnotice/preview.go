package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"solnotice/analysis/render"
	"solnotice/analysis/render/abi"
	"solnotice/analysis/syntax"
	"solnotice/cmd/solnotice/terminal"
)

type previewOptions struct{ calldata, contract, from, value, format string }

func newPreviewCommand() *cobra.Command {
	var options previewOptions
	cmd := &cobra.Command{
		Use:   "preview --calldata 0x... [PATH...]",
		Short: "Show a call's notice as a wallet would",
		Long: `Find the function that some calldata calls, decode its arguments, and print its notice with their values.

An override wins over its bases. What cannot be evaluated stays as written. It reads only the sources: it does not
check that they are what is deployed, or that the notice is true.

Exit status: 0 the notice is shown, 1 it is missing or is an unreviewed draft, 2 could not do the job.`,
		Example: `  solnotice preview --calldata 0xa9059cbb...
  solnotice preview --calldata 0xd0e30db0 --contract WETH --value 1.5ether
  cast calldata 'burn(uint256)' 5 | solnotice preview --calldata - src/Token.sol`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			tx, err := transactionOf(cmd, options)
			if err != nil {
				return err
			}
			return runPreview(paths, tx, options)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.calldata, "calldata", "", "the transaction's data in `hex`, or - to read it from stdin")
	flags.StringVar(&options.contract, "contract", "", "the contract that is called, as `NAME` or FILE:NAME")
	flags.StringVar(&options.from, "from", "", "the `address` that msg.sender stands for")
	flags.StringVar(&options.value, "value", "", "the `amount` that msg.value stands for: wei, or such as 1.5ether")
	cobra.CheckErr(cmd.MarkFlagRequired("calldata"))
	addFormat(cmd, &options.format)
	return cmd
}

func transactionOf(cmd *cobra.Command, options previewOptions) (tx render.Transaction, err error) {
	if options.calldata == "-" {
		const limit = 4 * abi.MaxCalldata // two digits a byte, and room for white space
		input, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), limit+1))
		if err != nil {
			return tx, err
		}
		if len(input) > limit {
			return tx, abi.ErrTooLarge
		}
		options.calldata = string(input)
	}
	if tx.Calldata, err = abi.ParseCalldata(options.calldata); err != nil {
		return tx, err
	}
	// An unset variable in a script must not pass for a flag that was left out.
	if cmd.Flags().Changed("contract") && options.contract == "" {
		return tx, errors.New("--contract is empty")
	}
	if cmd.Flags().Changed("from") {
		from, err := abi.ParseAddress(options.from)
		if err != nil {
			return tx, fmt.Errorf("--from: %w", err)
		}
		tx.From = &from
	}
	if cmd.Flags().Changed("value") {
		if tx.Value, err = render.ParseWei(options.value); err != nil {
			return tx, fmt.Errorf("--value: %w", err)
		}
	}
	return tx, nil
}

func runPreview(paths []string, tx render.Transaction, options previewOptions) error {
	j, err := newJob(paths)
	if err != nil {
		return err
	}
	sources, _ := analyse(j, j.discover(), func(source) struct{} { return struct{}{} })
	if len(j.problems) > 0 { // a file that was not read may hold the override
		return j.finish(printNothing)
	}
	contracts, err := j.contractsNamed(sources, options.contract)
	if err != nil {
		return err
	}
	groups, unresolved := render.Read(j.snapshot.Program, contracts, tx)
	switch {
	case len(groups) == 0:
		return j.explainNoMatch(tx, contracts, unresolved, options.contract != "")
	case len(groups) > 1:
		return j.explainAmbiguity(tx, groups)
	case groups[0][0].Err != nil:
		reading := groups[0][0]
		return fmt.Errorf("malformed calldata for %s.%s: %w", reading.Contract.Name, reading.Signature, reading.Err)
	}
	result := j.previewOf(tx, groups[0], unresolved)
	output := result.Text
	if options.format == formatJSON {
		output = asJSON(result)
	}
	if err := j.finish(output); err != nil || result.Status == noticeShown {
		return err
	}
	return exitFindings
}

// contractsNamed returns the contracts that --contract stands for: all of them when it is empty. A name that the
// files do not declare may be one that they import.
func (j *job) contractsNamed(sources []source, wanted string) ([]*syntax.Decl, error) {
	file, name := "", wanted
	if colon := strings.LastIndexByte(wanted, ':'); colon >= 0 {
		file, name = wanted[:colon], wanted[colon+1:]
	}
	inFile := func(decl *syntax.Decl) bool {
		path := filepath.ToSlash(filepath.Clean(file))
		return file == "" || j.locator.Path(decl.File.Path) == path ||
			strings.HasSuffix("/"+filepath.ToSlash(decl.File.Path), "/"+strings.TrimPrefix(path, "/"))
	}
	var contracts []*syntax.Decl
	for _, s := range sources {
		for _, decl := range s.Decls {
			if decl.Kind.IsContract() && (wanted == "" || decl.Name == name && inFile(decl)) {
				contracts = append(contracts, decl)
			}
		}
	}
	if wanted == "" || len(contracts) > 0 {
		return contracts, nil
	}
	for _, s := range sources {
		decl := j.snapshot.Program.Lookup(s.File, nil, name)
		if decl != nil && decl.Kind.IsContract() && inFile(decl) && !slices.Contains(contracts, decl) {
			contracts = append(contracts, decl)
		}
	}
	if len(contracts) == 0 {
		return nil, fmt.Errorf("no contract %s is declared or imported in %s", wanted, terminal.Count(len(sources), "file"))
	}
	return contracts, nil
}
