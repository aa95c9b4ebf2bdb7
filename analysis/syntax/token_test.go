package syntax_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/syntax"
)

func TestTokens(t *testing.T) {
	for text, want := range map[string][]string{
		"\uFEFFa>>>=b-->c":           {"a", ">>>=", "b", "--", ">", "c"},
		"1e-3-.5 0xe-1 1_0.2e3 1.a":  {"1e-3", "-", ".5", "0xe", "-", "1", "1_0.2e3", "1", ".", "a"},
		`hex"00" "a\"//" x'b'`:       {`hex"00"`, `"a\"//"`, "x", "'b'"},
		"\"open\n'a\\\r\nb' \"\\":    {`"open`, "'a\\\r\nb'", `"\`},
		"/**/a/*/b*/c/* open":        {"/**/", "a", "/*/b*/", "c", "/* open"},
		"//a\rb//c\u2028d//é\fe\xff": {"//a", "b", "//c", "\u2028", "d", "//é", "\f", "e", "\xff"},
	} {
		var got []string
		for _, token := range syntax.Tokens(text) {
			got = append(got, text[token.Span.Start:token.Span.End])
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q:\n%s", text, diff)
		}
	}
}

func TestLines(t *testing.T) {
	long := strings.Repeat("é\xff", 1000)
	for _, c := range []struct {
		before, after, text string
		line, column        int
	}{
		{"\uFEFF", "a\n", "a", 1, 1},
		{"a\r\n\t😀", "b\r\nc", "\t😀b", 2, 3},
		{"a\rb", "c\n", "a\rbc", 1, 4},
		{"a\rb", "c\r", "bc", 2, 2},
		{"a\n", "", "", 2, 1},
		{long + "\n" + long, "", long, 2, 2001},
	} {
		text := c.before + c.after
		lines := syntax.NewLines(text)
		line, column := lines.Position(len(c.before))
		span := lines.Line(line)
		if line != c.line || column != c.column || text[span.Start:span.End] != c.text {
			t.Errorf("%.20q: got %d:%d in %.20q", c.before, line, column, text[span.Start:span.End])
		}
	}
}

func TestHasImport(t *testing.T) {
	for text, want := range map[string]bool{
		"\uFEFFimport'a';": true, "/* import */ contract C {} import {A} from 'a';": true,
		"": false, "// import 'a';\ncontract important { string s = 'import'; }": false,
	} {
		if got := syntax.HasImport(text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
