package project_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"solnotice/analysis/project"
)

func projectOf(t *testing.T, tr tree, file string) (root string, p *project.Project) {
	t.Helper()
	root = tr.write(t)
	p, err := project.NewFinder().ProjectOf(filepath.Join(root, file))
	check(t, err)
	return root, p
}

func TestRoots(t *testing.T) {
	for _, test := range []struct{ files, file, want string }{
		{"package.json p/a/foundry.toml p/a/hardhat.config.js", "p/a/src/A.sol", "p/a foundry"},
		{"foundry.toml p/b/package.json", "p/b/A.sol", "p/b npm package"},
		{"hardhat.config.js remappings.txt contracts/package.json", "contracts/A.sol", ". hardhat"},
		{"truffle-config.js contracts/solnotice.toml", "contracts/A.sol", ". truffle"},
		{"foundry.toml lib/x/src/X.sol", "lib/x/src/X.sol", "lib/x folder"},
		{"package.json node_modules/@o/c/a/A.sol", "node_modules/@o/c/a/A.sol", "node_modules/@o/c folder"},
		{".git/HEAD", "a/b/A.sol", ". folder"},
		{"src/p/contracts/a/A.sol", "src/p/contracts/a/A.sol", "src/p folder"},
	} {
		root, p := projectOf(t, files(test.files), test.file)
		if got := fmt.Sprint(below(root, p.Root), " ", p.Kind); got != test.want {
			t.Errorf("%s among %s: got %s, want %s", test.file, test.files, got, test.want)
		}
	}
}

func TestSolcVersion(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{"foundry.toml", "[profile.default]\nsolc = '0.8.24'", "0.8.24"},
		{"foundry.toml", "[profile.default]\nsolc_version = '0.7.6'\n[profile.ci]\nsolc = '0.8.1'", "0.7.6"},
		{"foundry.toml", "[profile.default]\nsolc = '/opt/solc-0.6.12'", "0.6.12"},
		{"foundry.toml", "[profile.default]\nsolc = '/usr/bin/solc'", ""},
		{"hardhat.config.js", `module.exports = { networks: { a: { url: "http://a" } }, solidity: '0.8.9' }`, "0.8.9"},
		{"hardhat.config.ts", "export default {\n// solidity: '0.5.0',\nsolidity: { /* version: '0.6.0' */ version: `0.8.9`, settings: { evmVersion: 'paris' } }, vyper: { version: '0.4.0' } }", "0.8.9"},
		{"hardhat.config.ts", `export default { test: { solidity: { fuzz: {} } }, solidity: { profiles: { a: { version: "0.8.28" }, b: { version: "0.8.28" } } } }`, "0.8.28"},
		{"hardhat.config.js", `x = { solidity: { compilers: [{ version: "0.8.9" }, { version: "0.6.6" }] } }`, ""},
		{"hardhat.config.js", `x = { solidity: { compilers: [{ version: "0.8.9" }, { version }] } }`, ""},
		{"hardhat.config.js", `x = { solidity: { compilers: [MAIN, { version: "0.6.6" }] } }`, ""},
		{"hardhat.config.js", `x = { solidity: { compilers: [MAIN], overrides: { "a.sol": { version: "0.6.6" } } } }`, ""},
		{"hardhat.config.js", `x = { solidity: { compilers: [{ version: "0.6.6" }] } }`, "0.6.6"},
		{"hardhat.config.js", `x = { solidity: { version: process.env.SOLC || "0.8.9" } }`, ""},
		{"hardhat.config.js", `x = { solidity: "`, ""},
		{"truffle-config.js", `module.exports = { compilers: { solc: { version: "0.5.16" } } }`, "0.5.16"},
		{"truffle-config.js", `module.exports = { compilers: { solc: { version: "^0.5.16" } } }`, ""},
	} {
		tr := tree{test.file: test.text, "node_modules/x/foundry.toml": "[profile.default]\nsolc = '0.4.11'"}
		for _, file := range []string{"src/A.sol", "node_modules/x/X.sol"} {
			if _, p := projectOf(t, tr, file); p.SolcVersion != test.want {
				t.Errorf("%s with %s: got %q, want %q", file, test.text, p.SolcVersion, test.want)
			}
		}
	}
}

func TestWidths(t *testing.T) {
	const editor = "root = true\n[*]\nmax_line_length = 70\nindent_size = 2\n[*.{sol,vy}]\nmax_line_length = 99"
	for _, test := range []struct {
		tree tree
		want string
	}{
		{files("A.sol"), "120 4"},
		{tree{"foundry.toml": "", ".prettierrc": "semi: false"}, "120 4"},
		{tree{"foundry.toml": "[fmt]\nline_length = 100", ".editorconfig": editor}, "100 4"},
		{tree{"foundry.toml": "[fmt]\nline_length = 100\ntab_width = 2\n[profile.default.fmt]\nline_length = 90"}, "90 2"},
		{tree{"foundry.toml": "[fmt]\nline_length = 100\ntab_width = 2", "solnotice.toml": "line-length = 60"}, "60 2"},
		{tree{".editorconfig": editor}, "99 2"},
		{tree{".editorconfig": editor, "src/.editorconfig": "[A.sol]\ntab_width = 8"}, "99 8"},
		{tree{".editorconfig": editor, "src/.editorconfig": "root = true"}, "120 4"},
		{tree{".editorconfig": editor, ".prettierrc": "printWidth: 110"}, "110 2"},
		{tree{".editorconfig": editor + "\n[{1..999999999}]\ntab_width = 8"}, "99 2"},
		{tree{".editorconfig": "[*]\nmax_line_length = \"90\""}, "90 4"},
		{tree{".editorconfig": "[*]\nmax_line_length = unset"}, "120 4"},
		{tree{".editorconfig": "[unclosed", ".prettierrc": "printWidth: 90"}, "90 4"},
		{tree{"foundry.toml": "[fmt]\nline_length = '90'"}, "90 4"},
		{tree{".prettierrc": `{"printWidth": "100", "tabWidth": "2"}`}, "100 2"},
		{tree{".prettierrc": "{ broken", "solnotice.toml": "line-length = 60"}, "60 4"},
		{tree{".prettierrc": ""}, "80 4"},
		{tree{".prettierrc": `{"printWidth": 100.0}`}, "100 4"},
		{tree{".prettierrc": "{}"}, "80 4"},
		{tree{".prettierrc": "{\n\t\"printWidth\":100,\n\t\"overrides\":[{\"files\":\"*.sol\",\"options\":{\"printWidth\":130}},{\"files\":[\"*.ts\"],\"options\":{\"tabWidth\":2}}]}"}, "130 4"},
		{tree{".prettierrc.yaml": "overrides:\n  - files: src/**/*.sol\n    excludeFiles: A.sol\n    options: {printWidth: 130}"}, "80 4"},
		{tree{".prettierrc.toml": "[[overrides]]\nfiles = 'src/*.sol'\n[overrides.options]\nprintWidth = 90"}, "90 4"},
		{tree{"package.json": `{"prettier": {"printWidth": 95, "tabWidth": 3}}`}, "95 3"},
		{tree{"prettier.config.js": "const { a } = require('a');\nmodule.exports = {\n  // printWidth: 1\n  plugins: [require.resolve('p')],\n  overrides: [{ files: '**/*.sol', options: { printWidth:105, }, }],\n};"}, "105 4"},
		{tree{"prettier.config.mjs": "import { a } from 'a'\nexport default { ...a, printWidth: 101 }\n"}, "101 4"},
		{tree{".prettierrc.cjs": "const config = { printWidth: 102 }\nmodule.exports = config\n"}, "102 4"},
	} {
		if _, p := projectOf(t, test.tree, "src/A.sol"); fmt.Sprint(p.LineLength, p.TabWidth) != test.want || p.StyleProblem != nil {
			t.Errorf("%v: got %d %d and %v, want %s", test.tree, p.LineLength, p.TabWidth, p.StyleProblem, test.want)
		}
	}
}

func TestWidthsThatCannotBeReadAreNamed(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{".editorconfig", "[unclosed", "syntax error, so notices wrap at 120"},
		{".editorconfig", "[*]\nmax_line_length = wide", "max_line_length is not a number, so notices wrap at 120"},
		{".prettierrc", "{ broken", "does not spell out its settings, so notices wrap at 80"},
		{".prettierrc.toml", "[", "syntax error"},
		{".prettierrc.yaml", strings.Repeat("#", 2<<20), "large"},
		{"prettier.config.js", "module.exports = require('shared')", "does not spell out"},
		{"prettier.config.js", "export default { printWidth: WIDTH }", "printWidth is not a number"},
		{"foundry.toml", "[fmt]\nline_length = 'NaN'", "line_length is not a number, so notices wrap at 120"},
	} {
		root, p := projectOf(t, tree{test.file: test.text}, "src/A.sol")
		if got := fmt.Sprint(p.StyleProblem); !strings.HasPrefix(got, filepath.Join(root, test.file)+": ") || !strings.Contains(got, test.want) {
			t.Errorf("%s: got %s", test.file, got)
		}
	}
}

func TestSettingsAsPeopleSaveThem(t *testing.T) {
	clean := tree{
		"foundry.toml":   "# café 🚀\n[profile.default]\nsolc = '0.8.24'\nremappings = [\n 'b/=lib/my b/',\n]\n",
		"remappings.txt": "a/ = lib/é🚀/\nc/=lib/c/\n",
		"solnotice.toml": "tab-width = 2\n[scope]\nevents = true\n",
		".editorconfig":  "[*]\nmax_line_length = 90\n",
	}
	for name, save := range map[string]func(string) string{
		"as typed":        func(s string) string { return s },
		"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":             func(s string) string { return "\ufeff" + s },
		"tabs":            func(s string) string { return strings.ReplaceAll(s, " = ", "\t=\t") },
		"no last newline": strings.TrimSpace,
		"Latin-1 comment": func(s string) string { return "# caf\xe9\n" + s },
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
	} {
		saved := tree{}
		for file, text := range clean {
			saved[file] = save(text)
		}
		_, p := projectOf(t, saved, "src/A.sol")
		const want = "0.8.24 [a/=lib/é🚀/ c/=lib/c/ b/=lib/my b/] 90 2 true"
		if got := fmt.Sprintf("%s %v %d %d %v", p.SolcVersion, p.Remappings, p.LineLength, p.TabWidth, p.Config.Scope.Events); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestBrokenSettingsAreNamed(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{"foundry.toml", "\n[profile.default", "foundry.toml:2:"},
		{"foundry.toml", "[profile.default]\nextends = 'base.toml'", "base.toml: no such file"},
		{"foundry.toml", "[profile.default]\nremappings = ['oops']", `foundry.toml: "oops" is not a remapping`},
		{"remappings.txt", "a/=b/\n\x1b[2J", `remappings.txt:2: "\x1b[2J" is not a remapping`},
	} {
		root := files("lib/x/X.sol").with(test.file, test.text).write(t)
		finder := project.NewFinder()
		p, err := finder.ProjectOf(root)
		if err == nil || !strings.Contains(err.Error(), test.want) || p.Root != root {
			t.Errorf("%q: got %v, want %s", test.text, err, test.want)
		}
		if finder.IsOwn(filepath.Join(root, "lib/x/X.sol")) {
			t.Errorf("%q: lib stopped being a dependency", test.text)
		}
	}
}
