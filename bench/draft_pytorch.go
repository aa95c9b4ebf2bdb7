package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"solnotice/inference"
	"solnotice/inference/beam"
	"solnotice/inference/features"
	"solnotice/inference/onnx"
	"solnotice/inference/tokens"
	"solnotice/models"
)

const (
	everyNth = 5  // of the project's functions is drafted
	turn     = 10 // drafts by one side, before the other's turn
	// leastAgreement is the share of best sentences that must be the same, or the two are not doing the same work.
	leastAgreement = 0.8
)

type timedSentence struct {
	Tokens []int
	Time   time.Duration
}

func sampleSources() ([][]int, error) {
	p, decls, err := undrafted()
	vocabulary, vocabularyErr := tokens.ReadVocabulary(models.Shipped().Vocabulary)
	if err := errors.Join(err, vocabularyErr); err != nil {
		return nil, err
	}
	var sources [][]int
	for some := range slices.Chunk(decls, everyNth) {
		input, _ := features.Extract(p, some[0])
		sources = append(sources, vocabulary.Source(input.Words))
	}
	return sources, nil
}

// startPyTorch runs models/train/eager.py on one thread, which is what a draft takes here.
func startPyTorch(ctx context.Context) (draft func([][]int) ([]timedSentence, error), stop func(), err error) {
	python := exec.CommandContext(ctx, filepath.Join(".tools", "py", "bin", "python"), filepath.Join("models", "train", "eager.py"),
		filepath.Join("models", "weights"), "--beam", strconv.Itoa(inference.BeamWidth), "--threads", "1")
	python.Stderr = os.Stderr
	in, err := python.StdinPipe()
	out, outErr := python.StdoutPipe()
	if err := errors.Join(err, outErr, python.Start()); err != nil {
		return nil, nil, fmt.Errorf("cannot start PyTorch, which `make tools` installs: %w", err)
	}
	answers := json.NewDecoder(out)
	draft = func(sources [][]int) (sentences []timedSentence, err error) {
		if err = json.NewEncoder(in).Encode(sources); err == nil {
			err = answers.Decode(&sentences)
		}
		return sentences, err
	}
	return draft, func() { _, _ = in.Close(), python.Wait() }, nil
}

func besidePyTorch(ctx context.Context) ([]row, error) {
	sources, err := sampleSources()
	if err != nil {
		return nil, err
	}
	network, err := onnx.Load(models.Shipped(), onnx.Options{})
	if err != nil {
		return nil, err
	}
	defer network.Close()
	inPyTorch, stop, err := startPyTorch(ctx)
	if err != nil {
		return nil, err
	}
	defer stop()

	var ours, theirs []time.Duration
	agreed := 0
	for some := range slices.Chunk(sources, turn) {
		// Each turn starts with a draft that is not counted, which brings that side's weights back into the caches.
		some = slices.Concat(some[:1], some)
		eager, err := inPyTorch(some)
		if err != nil {
			return nil, fmt.Errorf("PyTorch: %w", err)
		}
		for i, source := range some {
			began := time.Now()
			found, err := network.Search(ctx, []beam.Query{{Source: source}}, inference.BeamWidth)
			if err != nil {
				return nil, err
			} else if i == 0 {
				continue
			}
			ours, theirs = append(ours, time.Since(began)), append(theirs, eager[i].Time)
			if len(found[0]) > 0 && slices.Equal(found[0][0].Tokens, eager[i].Tokens) {
				agreed++
			}
		}
	}
	if float64(agreed) < leastAgreement*float64(len(sources)) {
		return nil, fmt.Errorf("PyTorch wrote the same sentence for only %d of %d functions", agreed, len(sources))
	}
	fast, slow := percentile(ours, 0.5), percentile(theirs, 0.5)
	return []row{{
		work: "one draft, warm, on one CPU thread", beside: "the same model and search in eager PyTorch", goal: "5× faster",
		measured: fmt.Sprintf("%s against %s: %.1f× faster, with the same sentence for %d of %d functions",
			milliseconds(fast), milliseconds(slow), ratio(slow, fast), agreed, len(sources)),
		met: ratio(slow, fast) >= 5,
	}}, nil
}
