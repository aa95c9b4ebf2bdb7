package review

import (
	"fmt"
	"strings"

	"solnotice/analysis/syntax"
	"solnotice/cmd/solnotice/terminal"
)

// A person needs the draft and its code on one screen.
const (
	maxCommentLines = 10
	maxCodeLines    = 30
	maxLineBytes    = 240
)

func (s *session) showItem(item Item, number, total int) {
	heading := fmt.Sprintf("[%d/%d] %s", number, total, item.Code.QualifiedName())
	s.out.Printf("\n%s  %s\n", terminal.Bold.Paint(heading), terminal.Faint.Paint(item.Where))
	if item.Remark != "" {
		s.out.Printf("%s\n", item.Remark)
	}
	s.out.Printf("\n")
	s.showCode(item.Code)
}

func (s *session) showCode(decl *syntax.Decl) {
	lines := syntax.NewLines(decl.File.Text)
	first, _ := lines.Position(decl.Span.Start)
	end, _ := lines.Position(decl.Span.End)
	top := first
	if len(decl.Leading) > 0 {
		top, _ = lines.Position(decl.Leading[0].Span.Start)
	}
	last := min(end, first+maxCodeLines-1)
	for n := max(top, first-maxCommentLines); n <= last; n++ {
		line := lines.Line(n)
		text := decl.File.Slice(line)
		if len(text) > maxLineBytes {
			text = clip(decl.File.Text, line, decl.Span.Start)
		}
		s.out.Printf("%s %s\n", terminal.Faint.Paint(fmt.Sprintf("%5d |", n)), text)
	}
	if end > last {
		s.out.Printf("%s\n", terminal.Faint.Paint("      | … "+terminal.Count(end-last, "more line")))
	}
}

// clip shortens a line, keeping what follows from if that is on it.
func clip(text string, line syntax.Span, from int) string {
	if !line.Contains(from) {
		from = line.Start
	}
	return strings.ToValidUTF8(text[from:min(line.End, from+maxLineBytes)], "") + " …"
}

func (s *session) showChoice(choices []Choice, shown int) {
	choice := choices[shown]
	s.out.Printf("\nDraft %d of %d, %s", shown+1, len(choices), choice.Origin)
	if choice.LowConfidence {
		s.out.Printf(" %s", terminal.Yellow.Paint("(low confidence)"))
	}
	s.out.Printf(":\n\n    %s\n\n", terminal.Cyan.Paint(choice.Text))
}
