package natspec_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/natspec"
	"solnotice/analysis/syntax"
)

// Package rules tests the text of docs against solc itself. These tests are about where things are, and about
// releases that are not installed.

func parse(text string, v natspec.Version) []*natspec.Doc {
	var comments []syntax.Comment
	for _, token := range syntax.Tokens(text) {
		if token.Kind == syntax.TokenComment {
			comments = append(comments, syntax.Comment{Span: token.Span, Text: text[token.Span.Start:token.Span.End]})
		}
	}
	return natspec.Parse(text, comments, v)
}

func TestSpans(t *testing.T) {
	const text = "/**\r\n * Pays é\r\n * `to`. \r\n * lost @param to Who.\r\n */"
	slice := func(s syntax.Span) string { return text[s.Start:s.End] }
	doc := parse(text, natspec.Latest)[0]
	notice, param := doc.Tags[0], doc.Tags[1]
	name := strings.Index(notice.Text, "to")
	got := []string{
		slice(doc.Span), slice(notice.Span), slice(notice.Locate(name, name+2)), slice(doc.Dropped[0]),
		slice(param.Span), slice(param.NameSpan), slice(param.ParamSpan),
	}
	want := []string{text, "Pays é\r\n * `to`.", "to", "lost", "@param to Who.", "@param", "to"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestBehaviourChangesAtItsRelease(t *testing.T) {
	for _, test := range []struct {
		text          string
		release       natspec.Version
		before, after string
	}{
		{"/// A\r\n/// B", natspec.CRLFJoinsRun, "B", "A B"},
		{"/// A\n\n/// B", natspec.BlankLineEndsRun, "A B", "B"},
		{"/**\n * A\n *B\n */", natspec.BlankLineEndsRun, "A", "A B"},
		{"/// A\n//// B", natspec.BannersAreNotDocs, "A / B", "A"},
	} {
		for v, want := range map[natspec.Version]string{test.release - 1: test.before, test.release: test.after} {
			docs := parse(test.text, v)
			if got := strings.TrimSpace(docs[len(docs)-1].Notice()); got != want {
				t.Errorf("%q under %s: got %q, want %q", test.text, v, got, want)
			}
		}
	}
}

func TestEveryWordIsLocatedInAnyComment(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"///", "///", "/**", "*/", "*", "/", "\n", "\n", "\r\n", "\r", " ", "\t", "@", "@param", "@dev", "x", "é", "\xff"}
	for range 20_000 {
		text := ""
		for range random.IntN(14) {
			text += pieces[random.IntN(len(pieces))]
		}
		for _, v := range []natspec.Version{4_026, 5_017, natspec.Latest} {
			for _, doc := range parse(text, v) {
				for _, tag := range doc.Tags {
					if tag.Span.Start < doc.Span.Start || tag.Span.End > doc.Span.End {
						t.Fatalf("%q under %s: tag %v is outside doc %v", text, v, tag.Span, doc.Span)
					}
					for i := range len(tag.Text) {
						if tag.Text[i] != ' ' && text[tag.Locate(i, i+1).Start] != tag.Text[i] {
							t.Fatalf("%q under %s: byte %d of %q is misplaced", text, v, i, tag.Text)
						}
					}
				}
			}
		}
	}
}
