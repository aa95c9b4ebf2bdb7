// Package dataset reads the labelled contracts that the model is trained and scored on.
package dataset

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/ulikunitz/xz"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/inference/features"
)

// Label is a summary of one function. Line is 1-based, at the function's name.
type Label struct {
	ID       string `json:"id"`
	Line     int    `json:"line"`
	Contract string `json:"contract"`
	Name     string `json:"name"`
	Summary  string `json:"summary"`
}

// Function is a public function in the data. Its Summary is empty if it has no label.
type Function struct {
	Label
	Program *program.Program
	Decl    *syntax.Decl
}

// EachRow decodes a JSON Lines file, which is compressed if its name ends in .xz.
func EachRow[T any](path string, visit func(T) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	var lines io.Reader = bufio.NewReader(file)
	if strings.HasSuffix(path, ".xz") {
		if lines, err = (xz.ReaderConfig{DictCap: 256 << 20}).NewReader(lines); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	for decoder := json.NewDecoder(lines); ; {
		var row T
		if err := decoder.Decode(&row); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if err := visit(row); err != nil {
			return err
		}
	}
}

// EachFunction visits the public functions of a split, with comments removed.
// Labels come from the data folder and from the files in added.
func EachFunction(folder, split string, added []string, visit func(Function)) error {
	summaries := map[Label]string{}
	for _, path := range append([]string{filepath.Join(folder, "labels", split+".jsonl.xz")}, added...) {
		err := EachRow(path, func(label Label) error {
			summaries[Label{ID: label.ID, Line: label.Line, Name: label.Name}] = label.Summary
			return nil
		})
		if err != nil {
			return err
		}
	}
	type contract struct{ ID, Source string }
	return EachRow(filepath.Join(folder, "contracts", split+".jsonl.xz"), func(c contract) error {
		file, err := syntax.Parse(c.ID, withoutComments(c.Source))
		if err != nil {
			return err
		}
		p := program.Single(file)
		line, counted := 1, 0
		for decl := range file.All() {
			if decl.Kind != syntax.Function || !decl.IsPublic() {
				continue
			}
			line += strings.Count(file.Text[counted:decl.NameSpan.Start], "\n")
			counted = decl.NameSpan.Start
			label := Label{ID: c.ID, Line: line, Name: decl.Name}
			label.Summary, label.Contract = summaries[label], decl.Parent.Name
			visit(Function{label, p, decl})
		}
		return nil
	})
}

// withoutComments keeps every line where it was.
func withoutComments(source string) string {
	var text strings.Builder
	from := 0
	for _, token := range syntax.Tokens(source) {
		if token.Kind == syntax.TokenComment {
			text.WriteString(source[from:token.Span.Start])
			text.WriteString(" " + strings.Repeat("\n", strings.Count(source[token.Span.Start:token.Span.End], "\n")))
			from = token.Span.End
		}
	}
	return text.String() + source[from:]
}

// Code shows the function and the callees that the model reads to a labeller or a rater, each on one line of at most
// limit bytes.
func (f Function) Code(limit int) (code string, callees []*syntax.Decl) {
	_, callees = features.Extract(f.Program, f.Decl)
	var lines []string
	for _, decl := range append([]*syntax.Decl{f.Decl}, callees...) {
		line := strings.Join(strings.Fields(decl.File.Slice(decl.Span)), " ")
		if len(line) > limit {
			line = strings.ToValidUTF8(line[:limit], "") + " …"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n"), callees
}
