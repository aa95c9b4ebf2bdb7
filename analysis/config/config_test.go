package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/config"
)

func load(t *testing.T, text string) (config.Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), config.FileName)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return config.Load(path)
}

// Users have files like this one. Add to it; never change or remove a line.
const everyKey = `
include = ["src", "script/*.sol"]
exclude = ["**/mocks/**"]
line-length = 100
tab-width = 2

[rules]
missing-notice = "error"
unknown-reference = "warning"
ignored-doc = "info"
invalid-tag = "off"
placeholder-notice = "off"
unreviewed-notice = "off"
unresolved-import = "off"

[scope]
constructors = true
variables = true
events = false
errors = true
`

func TestEveryKey(t *testing.T) {
	got, err := load(t, everyKey)
	if err != nil {
		t.Fatal(err)
	}
	want := config.Config{
		Path:    got.Path,
		Include: config.Globs{"src", "script/*.sol"}, Exclude: config.Globs{"**/mocks/**"},
		LineLength: 100, TabWidth: 2,
		Rules: map[string]config.Severity{
			"missing-notice": config.Error, "unknown-reference": config.Warning, "ignored-doc": config.Info,
			"invalid-tag": config.Off, "placeholder-notice": config.Off, "unreviewed-notice": config.Off, "unresolved-import": config.Off,
		},
		Scope: config.Scope{Constructors: true, Variables: true, Errors: true},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if got.SeverityOf("invalid-tag", config.Error) != config.Off || (config.Config{}).SeverityOf("invalid-tag", config.Error) != config.Error {
		t.Error("SeverityOf does not prefer the file to the standard severity")
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"line_length = 100":                `unknown key "line_length"; the keys before any table are exclude, include, line-length,`,
		"Exclude = []":                     `unknown key "Exclude"`,
		"[rule]":                           `unknown key "rule"`,
		"[rules]\nmissing-notices = 'off'": `unknown key "rules.missing-notices"; the keys of [rules] are ignored-doc,`,
		"[scope]\nexclude = []":            `unknown key "scope.exclude"`,
		"[rules]\ninvalid-tag = 'warn'":    `rules.invalid-tag must be "off", "info", "warning" or "error", not "warn"`,
		"[rules]\ninvalid-tag = false":     `not "false"`,
		"scope = ['events']":               "scope must be a table",
		"scope.events = 'yes'":             "scope.events must be true or false",
		"line-length = 0":                  "line-length must be a whole number from 20",
		"exclude = 'mocks'":                "exclude must be a list",
		"exclude = [1]":                    "exclude must be a list",
		`exclude = ['src\mocks']`:          "backslash",
		"exclude = ['!src']":               "negated",
		"include = ['../src']":             `"../src" in include`,
		"include = ['src/[']":              "unmatched",
		"exclude = ['" + strings.Repeat("{a,a}", 40) + "']": "too many choices",
		"include = ['']":                  "is empty",
		"\ninclude = [src]":               "solnotice.toml:2:",
		"tab-width = 2\ntab-width = 2":    "tab-width",
		strings.Repeat("#\n", 1<<20):      "too large",
		"a = " + strings.Repeat("[", 5e5): "solnotice.toml",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), config.FileName) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestGlobs(t *testing.T) {
	for _, test := range []struct {
		pattern, path string
		match, reach  bool
	}{
		{"mocks", "src/mocks/a/M.sol", true, true},
		{"mocks/", "src/mocks/M.sol", true, true},
		{"mocks", "src/mocks2", false, true},
		{"/mocks", "src/mocks", false, false},
		{"./src/", "src/A.sol", true, true},
		{".", "src/A.sol", true, true},
		{"*Mock.sol", "src/a/AMock.sol", true, true},
		{"src/*.sol", "src/a/A.sol", false, false},
		{"src/*.sol", "src", false, true},
		{"src/**/*.sol", "src/a/b", false, true},
		{"src/**", "test", false, false},
		{"{a/b,c}/d", "a", false, true},
	} {
		globs := config.Globs{test.pattern}
		if match, reach := globs.Match(test.path), globs.Reach(test.path); match != test.match || reach != test.reach {
			t.Errorf("%s on %s: Match is %v and Reach is %v", test.pattern, test.path, match, reach)
		}
	}
}
