package inference

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/inference/beam"
	"solnotice/inference/features"
	"solnotice/inference/llm"
	"solnotice/inference/onnx"
	"solnotice/inference/tokens"
	"solnotice/models"
)

// Generators lists the values of Options.Generator. The first is the default.
var Generators = []string{ByModel, ByRetrieval, ByLLM}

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
	e, err := newEngine(cmp.Or(options.Model, models.Shipped()), cmp.Or(options.Device, Auto), options.SpareCore)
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
	inputs := make([]tokens.Input, len(decls))
	var next atomic.Int64
	err = inParallel(ctx, min(d.engine.cores(), len(decls)), func(ctx context.Context) error {
		for i := int(next.Add(1)) - 1; i < len(decls) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			inputs[i], _ = features.Extract(p, decls[i])
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}

	drafts := make([][]Draft, len(decls))
	var counting sync.Mutex
	done := 0
	finish := func(i int, sentences []beam.Hypothesis) {
		drafts[i] = choose(newSubject(p, decls[i], vocabulary, inputs[i]), sentences)
		counting.Lock()
		defer counting.Unlock()
		if done++; progress != nil {
			progress(done)
		}
	}
	var functions []int
	var queries []beam.Query
	for i, decl := range decls {
		if decl.Kind != syntax.Function { // the model knows functions only
			finish(i, nil)
			continue
		}
		functions, queries = append(functions, i), append(queries, beam.Query{Source: vocabulary.Source(inputs[i].Words)})
	}
	if err := d.engine.decode(ctx, queries, func(j int, sentences []beam.Hypothesis) { finish(functions[j], sentences) }); err != nil {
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
		float64(len(model.Weights))/1e6, manifest.SHA256[models.WeightsFile])
	if status.Library, status.Problem = onnx.Library(); status.Problem != nil {
		return status
	}
	if status.RuntimeVersion, status.Problem = onnx.Start(); status.Problem != nil {
		return status
	}
	status.Problem = d.engine.use(ctx, 1, func(network *onnx.Network) error {
		if err := network.Try(ctx); err != nil {
			return err
		}
		status.Device = network.Device
		// Drafting needs no folder for a profile, so the lack of one is no problem: the providers are then unknown.
		status.Providers, _ = onnx.Providers(ctx, model, network.Device)
		return nil
	})
	return status
}

// Close stops indexing and frees the model, once batches under way have ended.
func (d *Drafter) Close() {
	d.library.stop()
	d.engine.close()
}
