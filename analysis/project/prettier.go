package project

import (
	"path"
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

// readPrettier returns nil if the folder has no prettier settings, and an empty table if they cannot be read.
func readPrettier(d *folder) table {
	if d.has("package.json") {
		if settings := d.manifest().table("prettier"); settings != nil {
			return settings
		}
	}
	name := d.first(prettierFiles...)
	if name == "" {
		return nil
	}
	if path.Ext(name) == ".toml" {
		settings, _ := config.ReadTOML(d.join(name))
		return merged(nil, settings, false)
	}
	text, _ := safefile.ReadSettings(d.join(name))
	if strings.HasSuffix(name, "ml") || name == ".prettierrc" && !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return parseYAML(text)
	}
	return parseObject(text)
}

// parseObject reads the first object literal that JSON or JavaScript assigns or exports.
// Without its comments, such a literal is YAML, in which anything computed is a harmless string.
func parseObject(text string) table {
	tokens := scriptTokens(text)
	for i, token := range tokens {
		if token == "{" && (i == 0 || tokens[i-1] == "=" || tokens[i-1] == "default") {
			return parseYAML(strings.Join(valueAt(tokens[i:]), " "))
		}
	}
	return table{}
}

// prettierStyleOf applies the overrides for a file, whose name starts at the settings' folder.
func prettierStyleOf(settings table, name string) style {
	widths := func(options table) style { return newStyle(options.integer("printWidth"), options.integer("tabWidth")) }
	matches := func(pattern string) bool {
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		return config.ValidateGlob(pattern) == nil && doublestar.MatchUnvalidated(strings.TrimPrefix(pattern, "./"), name)
	}
	s := widths(settings)
	overrides, _ := settings["overrides"].([]any)
	for _, item := range overrides {
		fields, _ := item.(map[string]any)
		override := table(fields)
		if slices.ContainsFunc(override.list("files"), matches) && !slices.ContainsFunc(override.list("excludeFiles"), matches) {
			s = widths(override.table("options")).or(s)
		}
	}
	return s
}
