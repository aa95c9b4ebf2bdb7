package inference

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/inference/beam"
	"solnotice/inference/features"
	"solnotice/inference/llm"
	"solnotice/inference/onnx"
	"solnotice/inference/tokens"
	"solnotice/models"
)

// The values that Options takes. The first of each is the default.
var (
	Generators = []string{ByModel, ByRetrieval, ByLLM}
	Devices    = onnx.Devices
)

// Drafter drafts notices. It is safe for concurrent use.
type Drafter struct {
	options    Options
	engine     *engine
	library    *library
	llm        *llm.Client
	llmProblem error // why there is no client
}

// New checks the options. The model loads on first need.
func New(options Options) (*Drafter, error) {
	if options.Generator != "" && !slices.Contains(Generators, options.Generator) {
		return nil, fmt.Errorf("unknown generator %q: use %s", options.Generator, strings.Join(Generators, ", "))
	}
	if err := checkDevice(options.Device); err != nil {
		return nil, err
	}
	e, err := newEngine(cmp.Or(options.Model, models.Shipped()), onnx.Options{Device: options.Device})
	d := &Drafter{options: options, engine: e}
	d.library = newLibrary(d.Embed)
	if d.llm, d.llmProblem = llm.New(options.LLM); d.llmProblem != nil && options.Generator == ByLLM {
		return nil, d.llmProblem
	}
	return d, err
}

// Draft returns one to three distinct drafts, best first.
func (d *Drafter) Draft(ctx context.Context, p *program.Program, decl *syntax.Decl) ([]Draft, error) {
	drafts, err := d.DraftAll(ctx, p, []*syntax.Decl{decl}, nil)
	if err != nil {
		return nil, err
	}
	return drafts[0], nil
}

// draftLocally is the model generator.
func (d *Drafter) draftLocally(ctx context.Context, p *program.Program, decls []*syntax.Decl, progress func(done int)) ([][]Draft, error) {
	vocabulary, err := d.engine.vocabulary()
	if err != nil {
		return nil, err
	}
	drafts := make([][]Draft, len(decls))
	done := 0
	finish := func(i int, input tokens.Input, sentences []beam.Hypothesis) {
		drafts[i] = choose(newSubject(p, decls[i], vocabulary, input), sentences)
		if done++; progress != nil {
			progress(done)
		}
	}

	var functions []int
	var inputs []tokens.Input
	var queries []beam.Query
	for i, decl := range decls {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		input, _ := features.Extract(p, decl)
		if decl.Kind != syntax.Function { // the model knows functions only
			finish(i, input, nil)
			continue
		}
		functions, inputs = append(functions, i), append(inputs, input)
		queries = append(queries, beam.Query{Source: vocabulary.Source(input.Words)})
	}
	err = d.engine.decode(ctx, queries, func(j int, sentences []beam.Hypothesis) { finish(functions[j], inputs[j], sentences) })
	if err != nil {
		return nil, err
	}
	return drafts, nil
}

// Template returns the draft that leads when the model is unsure. It needs no runtime.
func (d *Drafter) Template(p *program.Program, decl *syntax.Decl) (Draft, error) {
	s, err := d.subject(p, decl)
	if err != nil {
		return Draft{}, err
	}
	return s.fromTemplate()[0], nil
}

// Status loads the model and runs it once, to say whether drafting works.
func (d *Drafter) Status(ctx context.Context) Status {
	var status Status
	model := d.engine.model
	manifest, err := model.Verify()
	if status.Problem = err; err != nil {
		return status
	}
	status.Model = fmt.Sprintf("%s, %.1fM parameters, %.1f MB, sha256 %.12s", manifest.Name, float64(manifest.Parameters)/1e6,
		float64(len(model.Encoder)+len(model.Decoder))/1e6, manifest.SHA256["encoder.onnx"])
	if status.Library, status.Problem = onnx.Library(); status.Problem != nil {
		return status
	}
	if status.RuntimeVersion, status.Problem = onnx.Start(); status.Problem != nil {
		return status
	}
	status.Problem = d.engine.use(func(network *onnx.Network) error {
		decoding, err := network.Encode(ctx, [][]int{{tokens.End}})
		if err != nil {
			return err
		}
		defer decoding.Close()
		if _, _, err = decoding.Step(ctx, []int{tokens.Pad}, []int{0}); err == nil {
			status.Device = network.Device
		}
		return err
	})
	return status
}

// Close stops indexing and frees the model, once batches under way have ended.
func (d *Drafter) Close() {
	d.library.stop()
	d.engine.close()
}
