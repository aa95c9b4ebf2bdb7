package report

import (
	"io"

	"solnotice/cmd/solnotice/terminal"
)

// Fixes is the result of `fix`.
type Fixes struct {
	Written       bool     `json:"written"` // false for a patch
	Files         []string `json:"files"`
	Failed        []string `json:"failed"` // files that could not be written; the counts include their edits
	Mechanical    int      `json:"mechanical"`
	Drafted       int      `json:"drafted"`
	LowConfidence int      `json:"low_confidence"` // of those drafted
	Accepted      int      `json:"-"`              // in a review, which has no JSON
	Waiting       int      `json:"waiting"`        // drafts that nobody has written
	Unreviewed    int      `json:"unreviewed"`     // drafts that were marked before this run and still are
	Manual        int      `json:"manual"`         // findings that only a person can resolve
	Patch         *string  `json:"patch,omitempty"`
	Problems      []string `json:"problems"`
}

// Text says what changed and what is left to do.
func (f *Fixes) Text(out io.Writer) error {
	p := terminal.NewPrinter(out)
	f.changes(p)
	if f.Drafted > 0 && len(f.Files) > 0 {
		p.Printf("Drafts are marked `// solnotice: draft`, and `check` fails until you review them with `solnotice fix` on a terminal.\n")
	}
	if f.Waiting > 0 {
		p.Printf("%s waiting: review with `solnotice fix` on a terminal, see with --diff, or write unreviewed with --yes.\n", terminal.Count(f.Waiting, "draft"))
	}
	if f.Unreviewed > 0 {
		p.Printf("%s still marked as unreviewed: review with `solnotice fix` on a terminal.\n", terminal.Count(f.Unreviewed, "earlier draft"))
	}
	if f.Manual > 0 {
		p.Printf("%s left for you to resolve: see `solnotice check`.\n", terminal.Count(f.Manual, "other finding"))
	}
	if f.Written && len(f.Files) > 0 {
		p.Printf("Comment edits change solc's metadata hash, and so the bytecode and any CREATE2 address.\n")
	}
	return p.Err()
}

func (f *Fixes) changes(p *terminal.Printer) {
	if len(f.Files) == 0 {
		p.Printf("No file changed.\n")
		return
	}
	if len(f.Failed) > 0 {
		p.Printf("Changed %s, and could not write %d.\n", terminal.Count(len(f.Files), "file"), len(f.Failed))
		return
	}
	verb := "Changed"
	if !f.Written {
		verb = "The patch changes"
	}
	p.Printf("%s %s", verb, terminal.Count(len(f.Files), "file"))
	separator := ":"
	for _, part := range []struct {
		count int
		noun  string
	}{{f.Mechanical, "mechanical edit"}, {f.Accepted, "accepted notice"}, {f.Drafted, "draft"}} {
		if part.count > 0 {
			p.Printf("%s %s", separator, terminal.Count(part.count, part.noun))
			separator = ","
		}
	}
	if f.LowConfidence > 0 {
		p.Printf(" (%d with low confidence)", f.LowConfidence)
	}
	p.Printf(".\n")
}
