// Package report prints what the commands found, for people and for other programs.
package report

import (
	"encoding/json"
	"io"
	"path/filepath"
	"sync"

	"solnotice/analysis/config"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
)

// Check is the result of a lint pass.
type Check struct {
	Findings []Finding `json:"findings"`
	Coverage Coverage  `json:"coverage"`
	Files    int       `json:"files"`
	Baseline *Baseline `json:"baseline,omitempty"`
	Problems []string  `json:"problems"` // why the pass is incomplete

	Folder  string `json:"-"` // the working directory
	Version string `json:"-"`
}

// Coverage counts the declarations that need a notice.
type Coverage struct {
	Documented int `json:"documented"`
	Total      int `json:"total"`
}

// Baseline says what a baseline did.
type Baseline struct {
	Hidden int `json:"hidden"` // findings that it holds
	Stale  int `json:"stale"`  // entries that match no finding
}

// Place is where a declaration or a finding is.
type Place struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	Contract string `json:"contract"`
	Name     string `json:"name"`
}

// Finding is a finding with its position worked out.
type Finding struct {
	Rule string `json:"rule"`
	Place
	EndLine   int             `json:"end_line"`
	EndColumn int             `json:"end_column"`
	Severity  config.Severity `json:"severity"`
	Message   string          `json:"message"`

	before, marked, after string // its first line, split around it
}

// Fails reports whether the finding makes `check` exit 1.
func (f Finding) Fails() bool { return f.Severity != config.Info }

// Locator works out places as seen from one folder. It is safe for concurrent use.
type Locator struct {
	folder string
	files  sync.Map // from *syntax.File to locatedFile
}

type locatedFile struct {
	path  string
	lines *syntax.Lines
}

// NewLocator returns a locator that names files relative to folder.
func NewLocator(folder string) *Locator {
	return &Locator{folder: folder}
}

// Path returns an absolute path relative to the folder, with forward slashes.
func (l *Locator) Path(path string) string {
	if relative, err := filepath.Rel(l.folder, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Decl returns the place of a declaration's name.
func (l *Locator) Decl(decl *syntax.Decl) Place { return l.At(decl.File, decl.NameSpan.Start, decl) }

// At returns the place of an offset that concerns a declaration, which may be nil.
func (l *Locator) At(file *syntax.File, offset int, decl *syntax.Decl) Place {
	located := l.locate(file)
	place := Place{File: located.path}
	place.Line, place.Column = located.lines.Position(offset)
	if decl == nil {
		return place
	}
	place.Name = decl.Name
	switch {
	case decl.Parent != nil:
		place.Contract = decl.Parent.Name
	case decl.Kind.IsContract():
		place.Contract = decl.Name
	}
	return place
}

// Findings places findings. The result is never nil, so that JSON has a list.
func (l *Locator) Findings(findings []rules.Finding) []Finding {
	placed := make([]Finding, len(findings))
	for i, found := range findings {
		f := Finding{Rule: found.Rule, Severity: found.Severity, Message: found.Message}
		f.Place = l.At(found.File, found.Span.Start, found.Decl)
		lines := l.locate(found.File).lines
		f.EndLine, f.EndColumn = lines.Position(found.Span.End)
		line := lines.Line(f.Line)
		start := min(max(found.Span.Start, line.Start), line.End)
		end := min(max(found.Span.End, start), line.End)
		text := found.File.Text
		f.before, f.marked, f.after = text[line.Start:start], text[start:end], text[end:line.End]
		placed[i] = f
	}
	return placed
}

// Prepare indexes a file's lines ahead of need, so that several goroutines can share that work.
func (l *Locator) Prepare(file *syntax.File) { l.locate(file) }

func (l *Locator) locate(file *syntax.File) locatedFile {
	located, known := l.files.Load(file)
	if !known {
		located = locatedFile{l.Path(file.Path), syntax.NewLines(file.Text)}
		l.files.Store(file, located)
	}
	return located.(locatedFile)
}

// JSON prints a value as one indented object.
func JSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
