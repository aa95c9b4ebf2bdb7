package natspec_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/natspec"
	"solnotice/analysis/syntax"
)

func FuzzDocs(f *testing.F) {
	for i, seed := range []string{
		"/// @notice Pays `to`.\n///   more\n/// @param to Who.\n", "/**\n * Pays é\n * lost @dev x\n ** y\n *\n */", "/** @param */ /**/ /*** a */",
		"///\n///\n// b\n\n/// @\n/// @custom:x\r/// y", "/** @notice\n@inheritdoc A.B\t\n", "//// a\n/// \xff @return",
		"/// @dev a", "/** @dev */", "/**\r\n * @dev a\r\n */", "/**\n\t@dev a\n */", "/**\n *@dev a */", "/*** @dev a */", "/** * @dev a */",
	} {
		f.Add(seed, uint8(i))
	}
	versions := []natspec.Version{natspec.Latest, 4_024, 4_026, 5_009, 5_017, 6_009, 6_012}
	f.Fuzz(func(t *testing.T, text string, release uint8) {
		version := versions[int(release)%len(versions)]
		docs, end := parse(text, version), 0
		for _, doc := range docs {
			if doc.Span.Start < end {
				t.Fatalf("the doc at %v overlaps the one before", doc.Span)
			}
			end = doc.Span.End
			verifyPlaces(t, text, doc)
		}
		if file, err := syntax.Parse("", text+"\ncontract C {}"); err == nil && len(file.Decls) > 0 && natspec.OnlyDev(file.Decls[0]) {
			for _, v := range versions {
				doc := natspec.Of(file.Decls[0], v)
				if len(doc.Find(natspec.TagDev)) != 1 || len(doc.Tags) != 1 || len(doc.Problems) > 0 ||
					len(doc.Dropped) > 0 && file.Slice(doc.Dropped[0]) != "*" {
					t.Errorf("solc %s reads more than a @dev: %+v", v, doc)
				}
			}
		}
		if version == natspec.Latest && !strings.Contains(text, "\r") {
			if diff := cmp.Diff(wording(docs), wording(parse(strings.ReplaceAll(text, "\n", "\r\n"), version))); diff != "" {
				t.Errorf("CRLF reads differently:\n%s", diff)
			}
		}
	})
}

// verifyPlaces checks that each span is inside its doc, and that each character of a tag is where Locate says.
func verifyPlaces(t *testing.T, text string, doc *natspec.Doc) {
	t.Helper()
	slice := func(s syntax.Span) string {
		if s != (syntax.Span{}) && (s.Start < doc.Span.Start || s.End < s.Start || s.End > doc.Span.End) {
			t.Fatalf("%v is outside the doc at %v", s, doc.Span)
		}
		return text[s.Start:s.End]
	}
	for _, span := range doc.Dropped {
		slice(span)
	}
	for _, problem := range doc.Problems {
		slice(problem.Span)
	}
	for _, tag := range doc.Tags {
		slice(tag.Span)
		if !tag.Implicit && !strings.HasPrefix(slice(tag.NameSpan), "@") || (tag.Param == "") != (slice(tag.ParamSpan) == "") {
			t.Errorf("the name or the parameter of %+v is misplaced", tag)
		}
		for i := range len(tag.Text) {
			if c := tag.Text[i : i+1]; !strings.Contains(" \t\r\n", c) && slice(tag.Locate(i, i+1)) != c {
				t.Fatalf("byte %d of %q is located at %q", i, tag.Text, slice(tag.Locate(i, i+1)))
			}
		}
	}
}

func wording(docs []*natspec.Doc) (tags [][3]string) {
	for _, doc := range docs {
		for _, tag := range doc.Tags {
			tags = append(tags, [3]string{tag.Name, tag.Param, tag.Text})
		}
	}
	return tags
}
