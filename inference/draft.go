// Package inference drafts notices. Every draft, whoever wrote it, passes one verifier before it leaves this package.
package inference

import "solnotice/models"

// Source says who wrote a draft's sentence.
type Source string

// The writers of a sentence.
const (
	FromModel    Source = "model"
	FromTemplate Source = "template"
	FromAuthor   Source = "author"
)

// Draft is one proposed notice.
type Draft struct {
	Summary string // one sentence
	Notice  string // the whole text to insert: the summary, then any sentences from facts
	Source  Source
	// LowConfidence marks a sentence that is likely to need an edit.
	LowConfidence bool
	// Score is the model's own: the higher, the likelier to be right. It is zero for other sources.
	Score float64
}

// Options chooses how drafts are written. The zero value is the default.
type Options struct {
	Generator string // one of Generators
	Device    string // one of Devices
	// Model replaces the embedded model, for evaluation.
	Model *models.Model
}

// Status describes the drafting engine, for `doctor`.
type Status struct {
	Model          string // name, size and hash of the embedded model
	Library        string // path of the ONNX Runtime library
	RuntimeVersion string
	Device         string // the provider in use
	Problem        error  // why drafting cannot work, and the cure; nil when it can
}
