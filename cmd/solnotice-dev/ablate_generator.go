package main

import (
	"context"

	"solnotice/inference"
)

// drafterFor returns a drafter for any generator. Those that need documented functions get the first labels of train.
func drafterFor(ctx context.Context, options inference.Options, folder string) (*inference.Drafter, error) {
	options.LLM = options.LLM.WithEnvironment()
	drafter, err := inference.New(options)
	if err != nil || options.Generator == inference.ByModel {
		return drafter, err
	}
	pool, err := labelledEntries(folder, "train", defaultPool)
	if err == nil {
		err = drafter.IndexEntries(ctx, pool, nil)
	}
	if err != nil {
		drafter.Close()
		return nil, err
	}
	return drafter, nil
}
