package project

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"solnotice/analysis/config"
	"solnotice/analysis/safefile"
)

// prettierFiles are in the order that prettier tries them, after package.json.
var prettierFiles = []string{
	".prettierrc", ".prettierrc.json", ".prettierrc.yml", ".prettierrc.yaml", ".prettierrc.json5",
	".prettierrc.js", "prettier.config.js", ".prettierrc.ts", "prettier.config.ts",
	".prettierrc.mjs", "prettier.config.mjs", ".prettierrc.mts", "prettier.config.mts",
	".prettierrc.cjs", "prettier.config.cjs", ".prettierrc.cts", "prettier.config.cts", ".prettierrc.toml",
}

var errNoSettings = errors.New("it has a syntax error, or does not spell out its settings")

// prettierSettings is one file of them.
type prettierSettings struct {
	path    string
	options table
	err     error
}

// readPrettier returns nil if the folder has no prettier settings.
func readPrettier(d *folder) *prettierSettings {
	if d.has("package.json") {
		if options := d.manifest().table("prettier"); options != nil {
			return &prettierSettings{path: d.join("package.json"), options: options}
		}
	}
	name := d.first(prettierFiles...)
	if name == "" {
		return nil
	}
	options, err := parsePrettier(d.join(name))
	return &prettierSettings{d.join(name), options, err}
}

func parsePrettier(path string) (table, error) {
	name := filepath.Base(path)
	text, err := safefile.ReadSettings(path)
	switch {
	case err != nil:
		return nil, err
	case strings.HasSuffix(name, ".toml"):
		options, err := config.ReadTOML(path)
		if err != nil {
			return nil, errNoSettings
		}
		return options, nil
	case strings.HasSuffix(name, "ml") || name == ".prettierrc" && !strings.HasPrefix(strings.TrimSpace(text), "{"):
		return parseYAML(text)
	}
	return parseObject(text)
}

// parseObject reads the first object literal that JSON or JavaScript assigns or exports.
// Without its comments, such a literal is YAML, in which anything computed is a harmless string.
func parseObject(text string) (table, error) {
	tokens := scriptTokens(text)
	for i, token := range tokens {
		if token == "{" && (i == 0 || tokens[i-1] == "=" || tokens[i-1] == "default") {
			return parseYAML(strings.Join(valueAt(tokens[i:]), " "))
		}
	}
	return nil, errNoSettings
}

// style applies the overrides for a file, whose name starts at the settings' folder.
func (p *prettierSettings) style(name string) style {
	if p.err != nil {
		return style{problem: p.err}.from(p.path)
	}
	widths := func(options table) style { return options.style("printWidth", "tabWidth").from(p.path) }
	matches := func(pattern string) bool {
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		return config.ValidateGlob(pattern) == nil && doublestar.MatchUnvalidated(strings.TrimPrefix(pattern, "./"), name)
	}
	s := widths(p.options)
	overrides, _ := p.options["overrides"].([]any)
	for _, item := range overrides {
		fields, _ := item.(map[string]any)
		override := table(fields)
		if slices.ContainsFunc(override.list("files"), matches) && !slices.ContainsFunc(override.list("excludeFiles"), matches) {
			s = widths(override.table("options")).or(s)
		}
	}
	return s
}
