package report

import (
	"fmt"
	"io"

	"solnotice/cmd/solnotice/terminal"
	"solnotice/inference"
)

// Suggestions is the result of `suggest`.
type Suggestions struct {
	Suggestions []Suggestion `json:"suggestions"`
	Files       int          `json:"files"`
	Problems    []string     `json:"problems"`
}

// Suggestion is the best draft for one declaration, and the others.
type Suggestion struct {
	Place
	Signature string `json:"signature"`
	Draft
	Alternatives []Draft `json:"alternatives"`
}

// Draft is one text on offer.
type Draft struct {
	Summary       string           `json:"summary"`
	Notice        string           `json:"notice"`
	Source        inference.Source `json:"source"`
	LowConfidence bool             `json:"low_confidence"`
	Inheritdoc    string           `json:"inheritdoc,omitempty"` // the base whose notice it is
	Origin        string           `json:"origin,omitempty"`     // the function whose notice was retrieved
	Fallback      string           `json:"fallback,omitempty"`   // why the chosen generator did not write it
}

// Text prints the best draft for each declaration.
func (s *Suggestions) Text(out io.Writer) error {
	p := terminal.NewPrinter(out)
	for _, suggestion := range s.Suggestions {
		name := suggestion.Signature
		if suggestion.Contract != "" {
			name = suggestion.Contract + "." + name
		}
		origin := string(suggestion.Source)
		switch {
		case suggestion.Inheritdoc != "":
			origin += ", by @inheritdoc " + suggestion.Inheritdoc
		case suggestion.Origin != "":
			origin += ", from " + suggestion.Origin
		case suggestion.Fallback != "":
			origin += ", since " + suggestion.Fallback
		}
		p.Printf("%s: %s %s", terminal.Bold.Paint(fmt.Sprintf("%s:%d", suggestion.File, suggestion.Line)), name, terminal.Faint.Paint("["+origin+"]"))
		if suggestion.LowConfidence {
			p.Printf(" %s", terminal.Yellow.Paint("(low confidence)"))
		}
		p.Printf("\n    /// @notice %s\n\n", terminal.Cyan.Paint(suggestion.Notice))
	}
	switch files := terminal.Count(s.Files, "file"); {
	case len(s.Suggestions) > 0:
		p.Printf("Read %s: %s. Run `solnotice fix` to review and write them.\n", files, terminal.Count(len(s.Suggestions), "draft"))
	case s.Files > 0:
		p.Printf("Read %s: nothing lacks a notice.\n", files)
	}
	return p.Err()
}
