package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"solnotice/analysis/baseline"
	"solnotice/analysis/rules"
	"solnotice/cmd/solnotice/report"
	"solnotice/cmd/solnotice/terminal"
)

type checkOptions struct {
	format        string
	baseline      string
	writeBaseline string
}

func newCheckCommand() *cobra.Command {
	var options checkOptions
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report missing notices and NatSpec that solc would drop or refuse",
		Long: `Report missing notices and NatSpec that solc would drop or refuse. It needs no model and writes no source file.

PATH is a .sol file or a folder, and defaults to the working directory. A search skips dependencies, build
output, ignored files, tests and scripts; name a test or script to check it.

Exit status: 0 clean, 1 findings, 2 could not do the whole job.`,
		Example: `  solnotice check
  solnotice check src/Vault.sol --format json
  solnotice check --write-baseline solnotice-baseline.json    accept today's findings
  solnotice check --baseline solnotice-baseline.json          fail only on new ones`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			for _, name := range []string{"baseline", "write-baseline"} {
				if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
					return fmt.Errorf("--%s needs the name of a file", name)
				}
			}
			return runCheck(paths, options)
		},
	}
	addFormat(cmd, &options.format, formatSARIF, formatGitHub)
	cmd.Flags().StringVar(&options.baseline, "baseline", "", "leave out the findings that `FILE` records")
	cmd.Flags().StringVar(&options.writeBaseline, "write-baseline", "", "record the findings in `FILE`, creating or updating it")
	cmd.MarkFlagsMutuallyExclusive("baseline", "write-baseline")
	return cmd
}

func runCheck(paths []string, options checkOptions) error {
	delayFirstCollection()
	known, err := options.openBaseline()
	if err != nil {
		return err
	}
	j, err := newJob(paths)
	if err != nil {
		return err
	}
	sources, findings, coverage := j.check(j.discover())
	result := &report.Check{Coverage: report.Coverage(coverage), Files: len(sources), Folder: j.folder, Version: version}
	if options.writeBaseline != "" {
		if len(j.problems) > 0 {
			j.problem(fmt.Errorf("%s was not written, because the check is incomplete", options.writeBaseline))
			return j.finish(printNothing)
		}
		known.Record(pathsOf(sources), findings)
		if err := known.Save(); err != nil {
			return err
		}
		j.stderr.Printf("%s now records %s.\n", options.writeBaseline, terminal.Count(known.Len(), "finding"))
	}
	if known != nil {
		fresh, stale := known.Filter(pathsOf(sources), findings)
		result.Baseline = &report.Baseline{Hidden: len(findings) - len(fresh), Stale: stale}
		findings = fresh
	}
	result.Findings = j.locator.Findings(findings)
	fails := slices.ContainsFunc(result.Findings, report.Finding.Fails)
	if !fails && slices.ContainsFunc(sources, func(s source) bool { return len(s.Errors) > 0 }) {
		j.problem(errors.New("a file with a syntax error cannot pass: correct it, or exclude it in solnotice.toml"))
	}
	result.Problems = j.problems
	err = j.finish(map[string]func(io.Writer) error{
		formatText: result.Text, formatJSON: asJSON(result), formatSARIF: result.SARIF, formatGitHub: result.GitHub,
	}[options.format])
	if err == nil && fails {
		return exitFindings
	}
	return err
}

// openBaseline returns nil when no baseline is asked for.
func (o checkOptions) openBaseline() (*baseline.Baseline, error) {
	switch {
	case o.writeBaseline != "":
		known, err := baseline.LoadOrNew(o.writeBaseline)
		if errors.Is(err, baseline.ErrNotBaseline) {
			err = fmt.Errorf("%w. It was left as it is: name another file, or delete this one first", err)
		}
		return known, err
	case o.baseline != "":
		known, err := baseline.Load(o.baseline)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("there is no baseline at %s: create it with `solnotice check --write-baseline %[1]s`", o.baseline)
		}
		return known, err
	}
	return nil, nil
}

// check applies the rules to files, and returns those that could be read.
func (j *job) check(paths []string) (sources []source, findings []rules.Finding, coverage rules.Count) {
	type result struct {
		findings []rules.Finding
		coverage rules.Count
	}
	p := j.snapshot.Program
	sources, results := analyse(j, paths, func(s source) result {
		found := rules.Check(p, s.File, s.config)
		if len(found) > 0 {
			j.locator.Prepare(s.File)
		}
		return result{found, rules.Coverage(p, s.File, s.config)}
	})
	lists := make([][]rules.Finding, len(results))
	for i, r := range results {
		lists[i], coverage = r.findings, coverage.Add(r.coverage)
	}
	return sources, slices.Concat(lists...), coverage
}
