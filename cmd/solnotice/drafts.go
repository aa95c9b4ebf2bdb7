package main

import (
	"context"
	"os"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/cmd/solnotice/terminal"
	"solnotice/inference"
)

// draftAll drafts notices for declarations behind a progress bar. With none, it loads no model.
func draftAll(ctx context.Context, options inference.Options, p *program.Program, decls []*syntax.Decl) ([][]inference.Draft, error) {
	if len(decls) == 0 {
		return nil, nil
	}
	drafter, err := inference.New(options)
	if err != nil {
		return nil, err
	}
	defer drafter.Close()
	bar := terminal.NewProgress(os.Stderr, "Drafting", len(decls))
	defer bar.Close()
	return drafter.DraftAll(ctx, p, decls, bar.Set)
}
