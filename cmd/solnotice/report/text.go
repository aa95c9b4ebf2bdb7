package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"solnotice/analysis/config"
	"solnotice/analysis/rules"
	"solnotice/cmd/solnotice/terminal"
)

var severityColours = map[config.Severity]terminal.Colour{
	config.Error:   terminal.Red,
	config.Warning: terminal.Yellow,
	config.Info:    terminal.Cyan,
}

// Text prints each finding above its line of code, then a summary.
func (c *Check) Text(out io.Writer) error {
	p := terminal.NewPrinter(out)
	for _, f := range c.Findings {
		colour := severityColours[f.Severity]
		p.Line(terminal.Bold.Paint(f.File+":"+strconv.Itoa(f.Line)+":"+strconv.Itoa(f.Column)), plain(": "),
			colour.Paint(string(f.Severity)), plain(": "), plain(f.Message), plain(" "), terminal.Faint.Paint("["+f.Rule+"]"))
		f.frame(p, colour)
	}
	c.summary(p)
	c.nextSteps(p)
	return p.Err()
}

// maxFramePart keeps a frame short where a whole contract is one line.
const maxFramePart = 120 // bytes

func (f Finding) frame(p *terminal.Printer, colour terminal.Colour) {
	before, marked := terminal.Clean(tail(f.before)), terminal.Clean(head(f.marked))
	number := strconv.Itoa(f.Line)
	gutter := strings.Repeat(" ", max(len(number), 5))
	p.Line(terminal.Faint.Paint(gutter[len(number):]+number+" |"), plain(" "), plain(before), plain(marked), plain(head(f.after)))
	p.Line(terminal.Faint.Paint(gutter+" |"), plain(strings.Repeat(" ", 1+terminal.Width(before))),
		colour.Paint(strings.Repeat("^", max(terminal.Width(marked), 1))))
	p.Line()
}

func plain(text string) terminal.Painted { return terminal.Plain.Paint(text) }

func head(text string) string {
	if len(text) <= maxFramePart {
		return text
	}
	return text[:characterStart(text, maxFramePart)] + "…"
}

func tail(text string) string {
	if len(text) <= maxFramePart {
		return text
	}
	return "…" + text[characterStart(text, len(text)-maxFramePart):]
}

func characterStart(text string, offset int) int {
	for limit := max(offset-utf8.UTFMax, 0); offset > limit && !utf8.RuneStart(text[offset]); {
		offset--
	}
	return offset
}

func (c *Check) summary(p *terminal.Printer) {
	if c.Files == 0 {
		return
	}
	noun := "finding"
	if c.Baseline != nil {
		noun = "new finding"
	}
	verdict := "no " + noun + "s"
	if len(c.Findings) > 0 {
		var parts []string
		for _, rule := range rules.All() {
			if n := c.count(rule.Name); n > 0 {
				parts = append(parts, fmt.Sprintf("%d %s", n, rule.Name))
			}
		}
		verdict = terminal.Count(len(c.Findings), noun) + " (" + strings.Join(parts, ", ") + ")"
	}
	p.Printf("%s\n", terminal.Bold.Paint("Checked "+terminal.Count(c.Files, "file")+": "+verdict+"."))
	if total := c.Coverage.Total; total > 0 {
		// Rounded down, so that 100% means all.
		p.Printf("Notice coverage: %d of %d (%d%%).\n", c.Coverage.Documented, total, 100*c.Coverage.Documented/total)
	}
	if c.Baseline != nil {
		p.Printf("The baseline hides %s.\n", terminal.Count(c.Baseline.Hidden, "known finding"))
		if c.Baseline.Stale > 0 {
			p.Printf("It also lists %d now gone: update it with --write-baseline.\n", c.Baseline.Stale)
		}
	}
}

func (c *Check) nextSteps(p *terminal.Printer) {
	switch {
	case c.count(rules.MissingNotice)+c.count(rules.UnreviewedNotice) > 0:
		p.Printf("Run `solnotice fix` to review drafts, or `solnotice explain RULE` to read about a rule.\n")
	case len(c.Findings) > 0:
		p.Printf("Run `solnotice explain %s` to read about the rule.\n", c.Findings[0].Rule)
	}
}

func (c *Check) count(rule string) int {
	n := 0
	for _, f := range c.Findings {
		if f.Rule == rule {
			n++
		}
	}
	return n
}
