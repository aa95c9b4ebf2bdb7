// Package inference drafts notices. Every draft, whoever wrote it, passes one verifier before it leaves this package.
package inference

import (
	"fmt"
	"path/filepath"

	"solnotice/analysis/syntax"
	"solnotice/inference/confidence"
	"solnotice/inference/llm"
	"solnotice/models"
)

// Source says who wrote a draft's sentence.
type Source string

// The writers of a sentence.
const (
	FromModel     Source = "model"
	FromTemplate  Source = "template"
	FromAuthor    Source = "author"
	FromRetrieval Source = "retrieval"
	FromLLM       Source = "llm"
)

// Draft is one proposed notice.
type Draft struct {
	Summary string // one sentence
	Notice  string // the whole text to insert: the summary, then any sentences from facts
	Source  Source
	// Origin is the declaration whose notice was retrieved. It is nil for other sources.
	Origin *syntax.Decl
	// Fallback says why a local draft stands in for the generator that was asked.
	Fallback string
	// LowConfidence marks a sentence that is likely to need an edit.
	LowConfidence bool
	// Score is the expected rating of a sentence of the model's, from 0 to 1, and Signals is what it was estimated from.
	Score   float64
	Signals confidence.Signals
}

// OriginName describes a retrieved draft's origin, as in "Vault.deposit (Vault.sol:12)". It is "" for other drafts.
func (d Draft) OriginName() string {
	if d.Origin == nil {
		return ""
	}
	line, _ := syntax.NewLines(d.Origin.File.Text).Position(d.Origin.NameSpan.Start)
	return fmt.Sprintf("%s (%s:%d)", d.Origin.QualifiedName(), filepath.Base(d.Origin.File.Path), line)
}

// Options chooses how drafts are written. The zero value is the default.
type Options struct {
	Generator string // one of Generators
	Device    string // one of Devices
	// SpareCore keeps all work of the model's off one core, for a language server's diagnostics.
	SpareCore bool
	// LLM is for ByLLM and DraftWithLLM. It must come from the user, never from a repository.
	LLM llm.Settings
	// Model replaces the embedded model, for evaluation.
	Model *models.Model
}

// Status describes the drafting engine, for `doctor`.
type Status struct {
	Model          string // name, size and hash of the embedded model
	Library        string // path of the ONNX Runtime library
	RuntimeVersion string
	Device         string         // that single drafts run on
	Providers      map[string]int // how many nodes of the graphs each execution provider ran there
	Problem        error          // why drafting cannot work, and the cure; nil when it can
}
