package rules

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"solnotice/analysis/config"
	"solnotice/analysis/edit"
	"solnotice/analysis/syntax"
)

// directivePrefix starts the text of every comment that speaks to solnotice.
const directivePrefix = "solnotice:"

var suppressionHelp = markdown(`
An ordinary comment turns rules off by name. Separate several names with commas. Put a reason after ´--´.

| Comment | Where | Covers |
| --- | --- | --- |
| ´// solnotice: ignore RULE´ | above a declaration | the declaration and its doc; above a contract, its members too |
| ´// solnotice: ignore RULE´ | above any other line, such as an import | that line |
| ´// solnotice: ignore RULE´ | after code on the same line | that line, and the doc of a declaration named on it |
| ´// solnotice: ignore-file RULE´ | anywhere | the whole file |

´´´solidity
// solnotice: ignore missing-notice -- only the keeper calls this
/// @dev Moves the queue on by one.
function poke() external;
´´´

solc does not read these comments. Put one above or below a doc, never inside it: between two ´///´ lines any
comment splits the doc, which [ignored-doc](#ignored-doc) reports, and with three slashes it is doc text and
suppresses nothing. A comment that names no rule suppresses nothing either; if it misspells one, that rule's
findings there say so. ´fix´ leaves a suppressed finding alone, and a suppressed function still counts as undocumented
in the coverage figure.`)

// suppressions holds, for each rule, the spans where it is off: sorted, and apart from each other.
type suppressions map[string][]syntax.Span

func (s suppressions) covers(rule string, decl *syntax.Decl, span syntax.Span) bool {
	spans := s[rule]
	within := func(offset int) bool {
		i := sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
		return i < len(spans) && spans[i].Start <= offset
	}
	return within(span.Start) || decl != nil && within(decl.NameSpan.Start)
}

// mistyped returns, for each rule, the spans that a misspelling of its name would have covered.
func (s suppressions) mistyped() suppressions {
	if len(s) == 0 {
		return nil
	}
	meant := suppressions{}
	for name, spans := range s {
		if rule := closest(name, config.RuleNames()); rule != "" && rule != name {
			meant[rule] = append(meant[rule], spans...)
		}
	}
	for rule, spans := range meant {
		meant[rule] = mergeSpans(spans)
	}
	return meant
}

func readSuppressions(file *syntax.File) suppressions {
	if !slices.ContainsFunc(file.Comments, mayBeDirective) {
		return nil
	}
	led := map[int]*syntax.Decl{} // by the start of each comment above it
	for decl := range file.All() {
		for _, comment := range decl.Leading {
			led[comment.Span.Start] = decl
		}
	}
	lines := syntax.NewLines(file.Text)
	found := suppressions{}
	nextCode := len(file.Text)
	for i, comment := range slices.Backward(file.Comments) {
		after := len(file.Text) - len(strings.TrimLeft(file.Text[comment.Span.End:], " \t\r\n"))
		if i+1 == len(file.Comments) || file.Comments[i+1].Span.Start != after {
			nextCode = after
		}
		verb, names := readDirective(comment)
		var span syntax.Span
		switch decl := led[comment.Span.Start]; {
		case verb == "ignore-file":
			span = syntax.Span{End: len(file.Text)}
		case verb != "ignore":
			continue
		case !edit.StartsLine(file.Text, comment.Span.Start):
			span = lineAround(lines, comment.Span.Start)
		case decl != nil:
			span = decl.Span
		default:
			span = lineAround(lines, nextCode)
		}
		for _, name := range names {
			found[name] = append(found[name], span)
		}
	}
	for name, spans := range found {
		found[name] = mergeSpans(spans)
	}
	return found
}

func mayBeDirective(comment syntax.Comment) bool {
	return strings.HasPrefix(strings.TrimSpace(comment.Text[len("//"):]), directivePrefix)
}

// readDirective reads `// solnotice: VERB NAME, NAME -- reason`, or the same in `/* */`.
func readDirective(comment syntax.Comment) (verb string, names []string) {
	body := strings.TrimSuffix(comment.Text[len("//"):], "*/")
	body, ok := strings.CutPrefix(strings.TrimSpace(body), directivePrefix)
	if !ok {
		return "", nil
	}
	body, _, _ = strings.Cut(body, "--")
	words := strings.Fields(strings.ReplaceAll(body, ",", " "))
	if len(words) == 0 {
		return "", nil
	}
	return words[0], words[1:]
}

func lineAround(lines *syntax.Lines, offset int) syntax.Span {
	return lines.Line(sort.Search(lines.Count()-1, func(i int) bool { return lines.Line(i+1).End >= offset }) + 1)
}

func mergeSpans(spans []syntax.Span) []syntax.Span {
	slices.SortFunc(spans, func(a, b syntax.Span) int { return cmp.Compare(a.Start, b.Start) })
	merged := spans[:1]
	for _, span := range spans[1:] {
		if last := &merged[len(merged)-1]; span.Start <= last.End {
			last.End = max(last.End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}
