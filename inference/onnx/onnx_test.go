package onnx_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/inference/beam"
	"solnotice/inference/features"
	"solnotice/inference/onnx"
	"solnotice/inference/tokens"
	"solnotice/internal/testkit"
	"solnotice/models"
)

func load(t *testing.T, model *models.Model, options onnx.Options) *onnx.Network {
	t.Helper()
	network, err := onnx.Load(model, options)
	if err != nil {
		t.Fatal(err)
	}
	return network
}

func search(t *testing.T, network *onnx.Network, width int, sources ...[]int) [][]beam.Hypothesis {
	t.Helper()
	var queries []beam.Query
	for _, source := range sources {
		queries = append(queries, beam.Query{Source: source})
	}
	found, err := network.Search(t.Context(), queries, width)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// reversals are examples whose answer is a generated token and then the source backwards, which needs the pointer.
func reversals(random *rand.Rand, count int) string {
	var rows strings.Builder
	for range count {
		source := random.Perm(20)[:1+random.IntN(3)]
		for i := range source {
			source[i] += 40
		}
		target := slices.Clone(source)
		slices.Reverse(target)
		row, _ := json.Marshal(map[string][]int{
			"source": append(source, tokens.End), "target": slices.Concat([]int{30 + len(source)}, target, []int{tokens.End}),
		})
		fmt.Fprintf(&rows, "%s\n", row)
	}
	return rows.String()
}

func TestATinyModelGivesWhatPyTorchGives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	dir := testkit.WriteTree(t, testkit.Sources{
		"train.jsonl": reversals(random, 500), "valid.jsonl": reversals(random, 8), "swappable.json": "[]",
		"vocabulary.json": `{"generated": 40, "tokens": [""` + strings.Repeat(`, ""`, 59) + `]}`,
	})
	const script = `
import runpy, sys, export, train
d = sys.argv[1]
shape = '{"width": 128, "heads": 2, "head_width": 16, "feed_forward": 128, "encoder_layers": 1, "decoder_layers": 2}'
sys.stdout = sys.stderr
train.main([d, d, "--steps", "60", "--groups", "1", "--checks", "1", "--rate", "0.05", "--shape", shape])
export.main([f"{d}/checkpoint.pt", f"{d}/vocabulary.json", f"{d}/float", "--float"])
export.main([f"{d}/checkpoint.pt", f"{d}/vocabulary.json", f"{d}/bytes"])
sys.stdout, sys.argv = sys.__stdout__, ["", f"{d}/checkpoint.pt", f"{d}/valid.jsonl"]
runpy.run_path("tests/reference.py")`
	var log bytes.Buffer
	python := exec.Command(filepath.Join(testkit.Root(), ".tools", "py", "bin", "python"), "-c", script, dir)
	python.Dir, python.Stderr = filepath.Join(testkit.Root(), "models", "train"), &log
	output, err := python.Output()
	if err != nil {
		t.Fatalf("training (`make test` installs Python): %v\n%s", err, &log)
	}
	type reference struct {
		Source, Tokens []int
		Chances        []float64
	}
	var references []reference
	var sources [][]int
	for line := range bytes.Lines(output) {
		var r reference
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		references, sources = append(references, r), append(sources, r.Source)
	}
	if len(references) != 8 {
		t.Fatalf("PyTorch answered %d of 8 examples", len(references))
	}

	for folder, tolerance := range map[string]float64{"float": 1e-4, "bytes": 0.05} {
		model, err := models.Read(filepath.Join(dir, folder))
		if err != nil {
			t.Fatal(err)
		}
		network := load(t, model, onnx.Options{})
		// One padded batch with reordered beams, against PyTorch's single examples without a cache.
		for i, found := range search(t, network, 4, sources...) {
			want, logProb := references[i], 0.0
			for _, chance := range want.Chances {
				logProb += math.Log(chance)
			}
			j := slices.IndexFunc(found, func(h beam.Hypothesis) bool { return slices.Equal(h.Tokens, want.Tokens) })
			if j < 0 || math.Abs(found[j].LogProb-logProb) > tolerance || logProb > -0.5 && j > 0 {
				t.Errorf("%s: for %v Go found %v; PyTorch %v with log probability %f", folder, want.Source, found, want.Tokens, logProb)
			}
		}
		network.Close()
	}
}

// samples returns the sources of some functions, of unlike lengths.
func samples(t *testing.T) (sources [][]int) {
	t.Helper()
	vocabulary, err := tokens.ReadVocabulary(models.Shipped().Vocabulary)
	text, readErr := os.ReadFile(filepath.Join("..", "timing.sol"))
	file, parseErr := syntax.Parse("timing.sol", string(text))
	if err := errors.Join(err, readErr, parseErr); err != nil {
		t.Fatal(err)
	}
	for decl := range file.All() {
		if decl.Kind == syntax.Function {
			input, _ := features.Extract(program.Single(file), decl)
			sources = append(sources, vocabulary.Source(input.Words))
		}
	}
	return sources
}

func TestADeviceThatIsNotThereIsAnError(t *testing.T) {
	_, err := onnx.Load(models.Shipped(), onnx.Options{Device: "cuda"})
	if !errors.Is(err, onnx.ErrUnavailable) || !strings.Contains(err.Error(), "device cuda is not available") {
		t.Errorf("got %v", err)
	}
}

func TestResultsDoNotDependOnTheBatch(t *testing.T) {
	network := load(t, models.Shipped(), onnx.Options{})
	defer network.Close()
	sources := samples(t)
	together := search(t, network, 4, sources...)
	vectors, err := network.Embed(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	for i, source := range sources {
		if alone := search(t, network, 4, source)[0]; len(alone) == 0 || !reflect.DeepEqual(alone, together[i]) {
			t.Errorf("source %d: alone %v, in a batch %v", i, alone, together[i])
		}
		if alone, err := network.Embed(t.Context(), sources[i:i+1]); err != nil || !slices.Equal(alone[0], vectors[i]) {
			t.Errorf("source %d has another vector in a batch (%v)", i, err)
		}
	}
}

func TestACancelledSearchStopsAndHarmsNothing(t *testing.T) {
	network := load(t, models.Shipped(), onnx.Options{})
	defer network.Close()
	ctx, cancel := context.WithCancel(t.Context())
	decoding, err := network.Encode(ctx, [][]int{samples(t)[0]})
	if cancel(); err != nil {
		t.Fatal(err)
	}
	defer decoding.Close()
	if _, err := beam.Search(ctx, decoding, []beam.Query{{Source: samples(t)[0]}}, 4); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if len(search(t, network, 4, samples(t)[0])[0]) == 0 {
		t.Error("the next search found nothing")
	}
}
