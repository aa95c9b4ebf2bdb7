package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"solnotice/analysis/program"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/inference"
	"solnotice/inference/onnx"
)

func init() { groups["draft"] = measureDrafts }

const suggestRounds = 3

func measureDrafts(ctx context.Context) ([]row, error) {
	if err := useBuiltRuntime(); err != nil {
		return nil, err
	}
	single, err := besidePyTorch(ctx)
	if err != nil {
		return nil, err
	}
	project, err := besideOneByOne(ctx)
	return append(single, project...), err
}

// useBuiltRuntime lets this process load the library that bin/solnotice does.
func useBuiltRuntime() error {
	if os.Getenv(onnx.LibraryVariable) != "" {
		return nil
	}
	beside, err := onnx.Library()
	if err != nil {
		return err
	}
	built, err := filepath.Abs(filepath.Join("lib", "solnotice", filepath.Base(beside)))
	return errors.Join(err, os.Setenv(onnx.LibraryVariable, built))
}

// undrafted reads the project, and lists what `suggest` drafts.
func undrafted() (*program.Program, []*syntax.Decl, error) {
	root, err := filepath.Abs(openZeppelin)
	if err != nil {
		return nil, nil, err
	}
	snapshot := workspace.New().Snapshot(nil)
	found := snapshot.Finder.Discover([]string{root})
	var decls []*syntax.Decl
	for _, path := range found.Files {
		file, err := snapshot.File(path)
		owner, ownerErr := snapshot.Finder.ProjectOf(path)
		if err := errors.Join(err, ownerErr); err != nil {
			return nil, nil, err
		}
		for _, lack := range rules.Undocumented(snapshot.Program, file, owner.Config) {
			decls = append(decls, lack.Decl)
		}
	}
	if len(decls) == 0 {
		return nil, nil, errors.Join(append(found.Problems, fmt.Errorf("%s has nothing to draft", root))...)
	}
	return snapshot.Program, decls, nil
}

// draftOneByOne does the work of `suggest` with a call for each function, and returns the time of each.
func draftOneByOne(ctx context.Context) ([]time.Duration, error) {
	p, decls, err := undrafted()
	if err != nil {
		return nil, err
	}
	drafter, err := inference.New(inference.Options{Device: onnx.CPU})
	if err != nil {
		return nil, err
	}
	defer drafter.Close()
	times := make([]time.Duration, len(decls))
	for i, decl := range decls {
		began := time.Now()
		if _, err := drafter.Draft(ctx, p, decl); err != nil {
			return nil, err
		}
		times[i] = time.Since(began)
	}
	return times, nil
}

func timeSuggest(ctx context.Context, cores, functions int) (time.Duration, error) {
	command := exec.CommandContext(ctx, filepath.Join("bin", "solnotice"), "suggest", "--device", onnx.CPU, "--format", "json", openZeppelin)
	command.Env, command.Stderr = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", cores)), os.Stderr
	began := time.Now()
	output, err := command.Output()
	took := time.Since(began)
	if err != nil {
		return 0, err
	}
	var result struct{ Suggestions []struct{} }
	if err := json.Unmarshal(output, &result); err != nil || len(result.Suggestions) != functions {
		return 0, errors.Join(err, fmt.Errorf("suggest drafted %d of %d functions", len(result.Suggestions), functions))
	}
	return took, nil
}

func besideOneByOne(ctx context.Context) ([]row, error) {
	cores := runtime.GOMAXPROCS(0)
	var each, oneByOne, oneCore, allCores []time.Duration
	for range suggestRounds {
		began := time.Now()
		var err error
		if each, err = draftOneByOne(ctx); err != nil {
			return nil, err
		}
		oneByOne = append(oneByOne, time.Since(began))
		narrow, err := timeSuggest(ctx, 1, len(each))
		wide, wideErr := timeSuggest(ctx, cores, len(each))
		if err := errors.Join(err, wideErr); err != nil {
			return nil, err
		}
		oneCore, allCores = append(oneCore, narrow), append(allCores, wide)
	}
	slow, batched, fast := percentile(oneByOne, 0.5), percentile(oneCore, 0.5), percentile(allCores, 0.5)
	return []row{{
		work: fmt.Sprintf("`suggest` on OpenZeppelin, %d functions", len(each)), beside: "drafting one by one", goal: "3× faster",
		measured: fmt.Sprintf("%s against %s (%s a draft at the median): %.1f× faster, which is %.2f× from batches and %.2f× from %d cores",
			milliseconds(fast), milliseconds(slow), milliseconds(percentile(each, 0.5)), ratio(slow, fast), ratio(slow, batched), ratio(batched, fast), cores),
		met: ratio(slow, fast) >= 3,
	}}, nil
}
