package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

func init() { groups["check"] = measureCheck }

const (
	solhintRounds = 3
	quickRuns     = 25 // of the quick linters, in each round
	scaleRounds   = 11
)

func measureCheck(ctx context.Context) ([]row, error) {
	dir, err := os.MkdirTemp("", "solnotice-bench")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	l, err := findLinters()
	if err != nil {
		return nil, err
	}
	files, err := readOpenZeppelin()
	if err != nil {
		return nil, err
	}
	peers, err := l.besidePeers(ctx, dir, files)
	if err != nil {
		return nil, err
	}
	scale, err := l.besideItself(ctx, dir, files)
	return append(peers, scale...), err
}

// linter is a command that checks the working directory.
type linter []string

type linters struct {
	solnotice, solhint linter
	lintspec           []linter // with its default of four threads, and with one for each core
}

func findLinters() (linters, error) {
	root, err := os.Getwd()
	at := func(path string) string { return filepath.Join(root, path) }
	lintspec := linter{at(".tools/lintspec/bin/lintspec"), ".", "--config", at("bench/lintspec.toml"), "--json", "--compact"}
	return linters{
		solnotice: linter{at("bin/solnotice"), "check"},
		// Without --disc it asks the network for updates.
		solhint:  linter{at("bench/node_modules/.bin/solhint"), "--disc", "--noPoster", "--config", at("bench/solhint.json"), "**/*.sol"},
		lintspec: []linter{lintspec, append(slices.Clone(lintspec), "--parallel", "0")},
	}, err
}

// lintRun is one whole process.
type lintRun struct {
	took   time.Duration
	memory float64 // peak resident, in MiB
	output []byte
}

// run writes the output to a file, so that no reader competes for a core.
func (l linter) run(ctx context.Context, dir string) (lintRun, error) {
	out, err := os.Create(dir + ".out")
	if err != nil {
		return lintRun{}, err
	}
	defer func() { _ = out.Close() }()
	cmd := exec.CommandContext(ctx, l[0], l[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, out, out
	start := time.Now()
	err = cmd.Run()
	took := time.Since(start)
	output, readErr := os.ReadFile(out.Name())
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return lintRun{}, fmt.Errorf("%s: %w\n%.500s", l[0], err, output)
	}
	return lintRun{took, peakResident(cmd.ProcessState), output}, readErr
}

// lintSamples are the runs of one linter on one folder.
type lintSamples struct {
	linter linter
	dir    string
	times  []time.Duration
	memory []float64
	size   int // of the output
}

func (s *lintSamples) time() time.Duration { return percentile(s.times, 0.5) }
func (s *lintSamples) peak() float64       { return slices.Sorted(slices.Values(s.memory))[len(s.memory)/2] }

// takeTurns runs each of some linters in turn, a number of times.
func takeTurns(ctx context.Context, turns int, all ...*lintSamples) error {
	for range turns {
		for _, s := range all {
			run, err := s.linter.run(ctx, s.dir)
			if err != nil {
				return err
			}
			// An exit status of 1 may also be a failure.
			if !bytes.Contains(run.output, []byte("notice")) || s.size > 0 && s.size != len(run.output) {
				return fmt.Errorf("%s did not print its usual findings:\n%.500s", s.linter[0], run.output)
			}
			s.times, s.memory, s.size = append(s.times, run.took), append(s.memory, run.memory), len(run.output)
		}
	}
	return nil
}

func (l linters) besidePeers(ctx context.Context, parent string, files solidityFiles) ([]row, error) {
	dir := filepath.Join(parent, "published")
	if err := errors.Join(files.write(dir), l.proveEveryFileIsChecked(ctx, filepath.Join(parent, "baited"), files)); err != nil {
		return nil, err
	}
	on := func(l linter) *lintSamples { return &lintSamples{linter: l, dir: dir} }
	ours, solhint, lintspec, perCore := on(l.solnotice), on(l.solhint), on(l.lintspec[0]), on(l.lintspec[1])
	for range solhintRounds {
		if err := errors.Join(takeTurns(ctx, 1, solhint), takeTurns(ctx, quickRuns, ours, lintspec, perCore)); err != nil {
			return nil, err
		}
	}
	if perCore.time() < lintspec.time() {
		lintspec = perCore
	}
	faster, memory, share := ratio(solhint.time(), ours.time()), ours.peak()/solhint.peak(), ratio(ours.time(), lintspec.time())
	return []row{{
		work: fmt.Sprintf("`check` on OpenZeppelin's %d files, whole process", len(files)), beside: "solhint with only use-natspec",
		measured: fmt.Sprintf("%s beside %s: %.0f× faster. %.0f MiB beside %.0f MiB: %.2f of its memory",
			milliseconds(ours.time()), milliseconds(solhint.time()), faster, ours.peak(), solhint.peak(), memory),
		goal: "100× faster, half its memory", met: faster >= 100 && memory <= 0.5,
	}, {
		work: "the same", beside: "lintspec, which resolves no inheritance",
		measured: fmt.Sprintf("%s beside %s: %.2f× its time", milliseconds(ours.time()), milliseconds(lintspec.time()), share),
		goal:     "no slower", met: share <= 1,
	}}, nil
}

// proveEveryFileIsChecked ends each file with an undocumented function of its own name, which every linter must report.
func (l linters) proveEveryFileIsChecked(ctx context.Context, dir string, files solidityFiles) error {
	baited, baits := solidityFiles{}, map[string]string{}
	for name, text := range files {
		baits[name] = fmt.Sprintf("bait%04d", len(baits))
		baited[name] = text + "\ninterface I" + baits[name] + " { function f" + baits[name] + "() external; }\n"
	}
	if err := baited.write(dir); err != nil {
		return err
	}
	for _, linter := range append([]linter{l.solnotice, l.solhint}, l.lintspec...) {
		run, err := linter.run(ctx, dir)
		if err != nil {
			return err
		}
		for name, bait := range baits {
			if !bytes.Contains(run.output, []byte("f"+bait)) {
				return fmt.Errorf("%s did not check %s:\n%.500s", linter[0], name, run.output)
			}
		}
	}
	return nil
}
