package project

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/editorconfig/editorconfig-core-go/v2"

	"solnotice/analysis/config"
	"solnotice/analysis/safefile"
)

// style holds the widths that one source of settings gives; 0 for one that it does not.
type style struct{ lineLength, tabWidth int }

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

func (s style) or(other style) style {
	return style{cmp.Or(s.lineLength, other.lineLength), cmp.Or(s.tabWidth, other.tabWidth)}
}

// formatters are the settings files in one folder. One that cannot be read is passed over: it only affects wrapping.
type formatters struct {
	prettier table
	editor   *editorconfig.Editorconfig
}

func (d *folder) readFormatters() formatters {
	return formatters{prettier: readPrettier(d), editor: readEditorConfig(d)}
}

func readEditorConfig(d *folder) *editorconfig.Editorconfig {
	if !d.has(".editorconfig") {
		return nil
	}
	text, _ := safefile.ReadSettings(d.join(".editorconfig"))
	file, _, err := editorconfig.ParseGraceful(strings.NewReader(text))
	if err != nil {
		return nil
	}
	// The library spells out every number of a range, and {1..999999999} would take gigabytes.
	file.Definitions = slices.DeleteFunc(file.Definitions, func(section *editorconfig.Definition) bool {
		return strings.Contains(section.Selector, "..")
	})
	return file
}

// style returns the widths for a file in the folder.
func (d *folder) style(name string) style {
	c := d.config()
	s := style{c.LineLength, c.TabWidth}
	if format := d.root.layout.format; format != nil {
		return s.or(*format).or(forgeStyle) // forge fmt reads nothing else
	}

	path := d.join(name)
	var prettier, editor style
	foundPrettier, editorDone := false, false
	for dir := range d.upwards() {
		files := dir.formatters()
		if files.prettier != nil && !foundPrettier {
			prettier, foundPrettier = prettierStyleOf(files.prettier, relative(path, dir.path)), true
		}
		if files.editor != nil && !editorDone {
			editor, editorDone = editor.or(editorStyleOf(files.editor, relative(path, dir.path))), files.editor.Root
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

func editorStyleOf(file *editorconfig.Editorconfig, name string) style {
	definition, err := file.GetDefinitionForFilename(name)
	if err != nil {
		return style{}
	}
	length := definition.Raw["max_line_length"]
	lineLength, _ := strconv.Atoi(length)
	if length == "off" {
		lineLength = config.MaxLineLength
	}
	indentSize, _ := strconv.Atoi(definition.IndentSize)
	return newStyle(lineLength, cmp.Or(definition.TabWidth, indentSize))
}
