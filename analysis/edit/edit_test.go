package edit

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/syntax"
)

func TestApply(t *testing.T) {
	const text = "uint a; // one\nstring b = \"//\";"
	at := func(start, end int, text string) Edit { return Edit{syntax.Span{Start: start, End: end}, text} }
	got, err := Apply(text, []Edit{at(11, 14, "two"), at(0, 0, "// x\n"), at(0, 0, "// y\n"), at(11, 11, "just ")})
	if want := "// x\n// y\nuint a; // just two\nstring b = \"//\";"; got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for name, c := range map[string]struct {
		edits []Edit
		want  string
	}{
		"overlap":               {[]Edit{at(11, 13, ""), at(12, 14, "")}, "overlap"},
		"past the end":          {[]Edit{at(11, 99, "")}, "outside"},
		"backwards":             {[]Edit{at(12, 11, "")}, "outside"},
		"adds code":             {[]Edit{at(14, 14, "\nuint c;")}, "change code"},
		"comments code out":     {[]Edit{at(14, 15, " ")}, "change code"},
		"joins two tokens":      {[]Edit{at(4, 5, "")}, "change code"},
		"changes a string":      {[]Edit{at(29, 29, " x")}, "change code"},
		"leaves a comment open": {[]Edit{at(0, 0, "/* ")}, "change code"},
	} {
		if _, err := Apply(text, c.edits); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: error = %v, want %q", name, err, c.want)
		}
	}
}

func TestCleanNotice(t *testing.T) {
	for text, want := range map[string]string{
		"  Pays \t `to`.\n": "Pays `to`.",
		"Café 支払う 👩\u200d💻 می\u200cرود": "Café 支払う 👩\u200d💻 می\u200cرود",
		"a /* b // c * / d": "a /* b // c * / d",
	} {
		if got, err := CleanNotice(text); got != want || err != nil {
			t.Errorf("CleanNotice(%q) = %q, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		" ": "empty", "a@b": `"@"`, "a */ b": `"*/"`, "a `b": "backtick", "a\xffb": "UTF-8",
		"a\nb": "line break", "a\rb": "line break", "a\fb": "line break", "a\u2028b": "line break", "a\u0085b": "line break",
		"a\x1b[2Jb": "control", "a\x00b": "control", "a\u009bb": "control",
		"a\u202eb": "direction", "a\u2066b": "direction", "a\u200fb": "direction",
		"a\u200bb": "invisible", "a\ufeffb": "invisible", "a\U000e0041b": "invisible",
		"SPDX-License-Identifier: MIT": "licence",
	} {
		if _, err := CleanNotice(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("CleanNotice(%q): error = %v, want %q", text, err, want)
		}
	}
}

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"fills a line up exactly":        {"@dev fills a", "line up", "exactly"},
		"Sends `a + b * c / d` now":      {"@dev Sends", "`a + b * c / d`", "now"},
		"unbreakablelongword b":          {"@dev unbreakablelongword", "b"},
		"ask the team at a@b.c for more": {"@dev ask the team at a@b.c", "for more"},
		"doubles * two":                  {"@dev doubles *", "two"},
		"sevenxx  two":                   {"@dev sevenxx  two"},
		"支払 支払":                          {"@dev 支払", "支払"},
	} {
		if diff := cmp.Diff(want, wrap("@dev", text, 12)); diff != "" {
			t.Errorf("%q:\n%s", text, diff)
		}
	}
}

func TestAccept(t *testing.T) {
	for before, want := range map[string]string{
		"\t// solnotice: draft\r\n\t/// A.\r\n":              "\t/// A.\r\n",
		"/// A.\n//solnotice:draft \n":                       "/// A.\n",
		"uint x; // solnotice: draft\n/// A.\n":              "uint x;\n/// A.\n",
		"/// Old.\n// solnotice: draft\n/// A.\n":            "/// Old.\n\n/// A.\n",
		"// solnotice: draft\n// solnotice: draft\n/// A.\n": "/// A.\n",
		"// solnotice: draft later\n/// A.\n":                "// solnotice: draft later\n/// A.\n",
		"/// solnotice: draft\n":                             "/// solnotice: draft\n",
	} {
		const head, tail = "contract C {\n", "function f() public {}\n}"
		decl := functionF(t, head+before+tail)
		if got, err := Apply(decl.File.Text, Accept(decl).Edits); got != head+want+tail || err != nil {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
}

func functionF(t *testing.T, text string) *syntax.Decl {
	t.Helper()
	file, err := syntax.Parse("C.sol", text)
	if err != nil {
		t.Fatal(err)
	}
	for decl := range file.All() {
		if decl.Name == "f" {
			return decl
		}
	}
	t.Fatalf("no function f in %q", text)
	return nil
}
