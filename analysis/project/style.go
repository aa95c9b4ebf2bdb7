package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/editorconfig/editorconfig-core-go/v2"

	"solnotice/analysis/config"
	"solnotice/analysis/safefile"
)

// style holds the widths that one source of settings gives; 0 for one that it does not.
type style struct {
	lineLength, tabWidth int
	problem              error // why a width that the source may have is not known
}

var (
	forgeStyle    = style{lineLength: 120, tabWidth: 4} // also the Solidity style guide's
	prettierStyle = style{lineLength: 80, tabWidth: 4}  // with prettier-plugin-solidity
)

// newStyle brings another tool's widths within our limits.
func newStyle(lineLength, tabWidth int) (s style) {
	if lineLength > 0 {
		s.lineLength = min(max(lineLength, config.MinLineLength), config.MaxLineLength)
	}
	s.tabWidth = min(max(tabWidth, 0), config.MaxTabWidth)
	return s
}

func (t table) style(lineKey, tabKey string) style {
	lineLength, lineErr := t.integer(lineKey)
	tabWidth, tabErr := t.integer(tabKey)
	s := newStyle(lineLength, tabWidth)
	s.problem = cmp.Or(lineErr, tabErr)
	return s
}

// from names the settings file in the problem, if there is one.
func (s style) from(path string) style {
	if system, ok := errors.AsType[*fs.PathError](s.problem); ok {
		s.problem = system.Err
	}
	if s.problem != nil {
		s.problem = fmt.Errorf("%s: %w", path, s.problem)
	}
	return s
}

// or fills the gaps from another source, whose problem counts only if the line length had to come from there.
func (s style) or(other style) style {
	if s.lineLength == 0 {
		s.problem = cmp.Or(s.problem, other.problem)
	}
	return style{cmp.Or(s.lineLength, other.lineLength), cmp.Or(s.tabWidth, other.tabWidth), s.problem}
}

// formatters are the settings files in one folder. One that cannot be read is no failure: it only affects wrapping.
type formatters struct {
	prettier  *prettierSettings
	editor    *editorconfig.Editorconfig
	editorErr error
}

const editorFile = ".editorconfig"

func (d *folder) readFormatters() formatters {
	editor, err := readEditorConfig(d)
	return formatters{readPrettier(d), editor, err}
}

func readEditorConfig(d *folder) (*editorconfig.Editorconfig, error) {
	if !d.has(editorFile) {
		return nil, nil
	}
	text, err := safefile.ReadSettings(d.join(editorFile))
	if err != nil {
		return nil, err
	}
	file, _, err := editorconfig.ParseGraceful(strings.NewReader(text))
	if err != nil {
		return nil, errors.New("it has a syntax error")
	}
	// The library spells out every number of a range, and {1..999999999} would take gigabytes.
	file.Definitions = slices.DeleteFunc(file.Definitions, func(section *editorconfig.Definition) bool {
		return strings.Contains(section.Selector, "..")
	})
	return file, nil
}

// style returns the widths for a file in the folder.
func (d *folder) style(name string) style {
	c := d.config()
	s := style{lineLength: c.LineLength, tabWidth: c.TabWidth}
	if format := d.root.layout.format; format != nil {
		return s.or(*format).or(forgeStyle) // forge fmt reads nothing else
	}

	from := func(dir *folder) string { return relative(d.join(name), dir.path) }
	var prettier, editor style
	foundPrettier, editorDone := false, false
	for dir := range d.upwards() {
		files := dir.formatters()
		if files.prettier != nil && !foundPrettier {
			prettier, foundPrettier = files.prettier.style(from(dir)), true
		}
		if dir.has(editorFile) && !editorDone {
			editor = editor.or(files.editorStyle(from(dir)).from(dir.join(editorFile)))
			editorDone = files.editor != nil && files.editor.Root
		}
		if dir.startsRepository() || dir.isPackage() {
			break
		}
	}
	s = s.or(prettier).or(editor)
	if foundPrettier && d.root.kind != Foundry {
		return s.or(prettierStyle)
	}
	return s.or(forgeStyle)
}

func (f formatters) editorStyle(name string) style {
	if f.editorErr != nil {
		return style{problem: f.editorErr}
	}
	definition, err := f.editor.GetDefinitionForFilename(name)
	if err != nil {
		return style{problem: err}
	}
	indentSize, _ := strconv.Atoi(definition.IndentSize)
	widths := table{"tab_width": cmp.Or(definition.TabWidth, indentSize)}
	switch length := unquote(definition.Raw["max_line_length"]); length {
	case "", "unset":
	case "off":
		widths["max_line_length"] = config.MaxLineLength
	default:
		widths["max_line_length"] = length
	}
	return widths.style("max_line_length", "tab_width")
}
