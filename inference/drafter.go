package inference

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/inference/llm"
	"solnotice/inference/onnx"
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

// Close frees the model, once batches under way have ended.
func (d *Drafter) Close() { d.engine.close() }
