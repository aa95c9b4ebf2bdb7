package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/cmd/solnotice/terminal"
	"solnotice/inference"
)

// newDrafter returns a drafter that has indexed the job's projects, if its generator draws on them. Close it.
func (j *job) newDrafter(ctx context.Context, options inference.Options) (*inference.Drafter, error) {
	if options.Generator != inference.ByLLM && (options.LLM.URL != "" || options.LLM.Model != "") {
		j.noteOnce(errors.New("no LLM is asked without --generator llm"))
	}
	options.LLM = options.LLM.WithEnvironment()
	drafter, err := inference.New(options)
	if err != nil {
		return nil, err
	}
	if options.Generator == inference.ByRetrieval || options.Generator == inference.ByLLM && options.LLM.Examples > 0 {
		if err := j.index(ctx, drafter); err != nil {
			drafter.Close()
			return nil, err
		}
	}
	return drafter, nil
}

func (j *job) index(ctx context.Context, drafter *inference.Drafter) error {
	bar := terminal.NewProgress(io.Discard, "", 0)
	defer func() { bar.Close() }()
	return drafter.Index(ctx, j.snapshot, j.projectsAround(), func(done, total int) {
		if done == 0 {
			bar = terminal.NewProgress(os.Stderr, "Indexing", total)
		}
		bar.Set(done)
	})
}

// projectsAround lists the given paths and the roots of their projects.
func (j *job) projectsAround() []string {
	paths := map[string]bool{}
	for _, path := range j.given {
		if !filepath.IsAbs(path) {
			path = filepath.Join(j.folder, path)
		}
		if _, err := os.Stat(path); err == nil {
			owner, _ := j.snapshot.Finder.ProjectOf(path)
			paths[filepath.Clean(path)], paths[owner.Root] = true, true
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

// draftAll drafts notices for declarations behind a progress bar. With none, it loads no model.
func (j *job) draftAll(ctx context.Context, options inference.Options, p *program.Program, decls []*syntax.Decl) ([][]inference.Draft, error) {
	if len(decls) == 0 {
		return nil, nil
	}
	if worthTiming(options, len(decls)) {
		timeDevicesAside(ctx)
	}
	drafter, err := j.newDrafter(ctx, options)
	if err != nil {
		return nil, err
	}
	defer drafter.Close()
	bar := terminal.NewProgress(os.Stderr, "Drafting", len(decls))
	all, err := drafter.DraftAll(ctx, p, decls, bar.Set)
	bar.Close()

	fallbacks := map[string]int{}
	for _, drafts := range all {
		if len(drafts) > 0 && drafts[0].Fallback != "" {
			fallbacks[drafts[0].Fallback]++
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(fallbacks)) {
		j.note(fmt.Errorf("%s instead: %s", terminal.Count(fallbacks[reason], "local draft"), reason))
	}
	return all, err
}
