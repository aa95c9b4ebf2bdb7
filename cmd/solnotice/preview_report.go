package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"solnotice/analysis/render"
	"solnotice/analysis/syntax"
	"solnotice/cmd/solnotice/report"
	"solnotice/cmd/solnotice/terminal"
)

// What a preview says of the notice.
const (
	noticeShown      = "ok"
	noticeUnreviewed = "unreviewed"
	noticeMissing    = "missing"
	noticeUnknown    = "unknown" // a base that is missing may hold it
)

// longestList is how many contracts or causes a message names.
const longestList = 8

// preview is the result of `preview`. Its place is the function's, and its contract the one that is called.
type preview struct {
	Notice string `json:"notice"`
	Status string `json:"status"`
	report.Place
	Signature   string            `json:"signature"`
	Selector    string            `json:"selector"`
	Arguments   []render.Argument `json:"arguments"`
	NoticeFrom  *report.Place     `json:"notice_from,omitempty"`
	SameIn      []string          `json:"same_in"` // other contracts in which the call reads the same
	Unevaluated []unevaluated     `json:"unevaluated"`
	Warnings    []string          `json:"warnings"`

	parts []render.Part
}

type unevaluated struct {
	Expression string `json:"expression"`
	Reason     string `json:"reason"`
}

func (j *job) previewOf(tx render.Transaction, group []render.Reading, unresolved []render.Unresolved) *preview {
	reading, notice := group[0], group[0].Notice
	v := &preview{
		Notice: notice.Text, Status: statusOf(notice), Place: j.locator.Decl(reading.Function), Signature: reading.Signature,
		Selector: tx.Selector(), Arguments: reading.Arguments.List(), SameIn: j.labels(group)[1:], Unevaluated: []unevaluated{},
		Warnings: j.warningsOf(tx, reading, unresolved), parts: notice.Parts,
	}
	v.Contract = reading.Contract.Name
	if notice.From != nil {
		v.NoticeFrom = new(j.locator.Decl(notice.From))
	}
	listed := map[string]bool{}
	for _, part := range notice.Parts {
		if part.Reason != "" && !listed[part.Expression] {
			listed[part.Expression] = true
			reason := strings.NewReplacer("msg.sender is not given", "pass --from", "msg.value is not given", "pass --value").Replace(part.Reason)
			v.Unevaluated = append(v.Unevaluated, unevaluated{part.Expression, reason})
		}
	}
	return v
}

func statusOf(notice render.Rendering) string {
	switch {
	case notice.Unknown:
		return noticeUnknown
	case notice.Text == "":
		return noticeMissing
	case notice.Unreviewed:
		return noticeUnreviewed
	}
	return noticeShown
}

// warningsOf says what the sentence alone would keep from a signer.
func (j *job) warningsOf(tx render.Transaction, reading render.Reading, unresolved []render.Unresolved) []string {
	p, function := j.snapshot.Program, reading.Function
	warnings := []string{}
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	if reading.Extra > 0 {
		warn("the calldata has %s after the arguments, which the notice does not show", terminal.Count(reading.Extra, "byte"))
	}
	if tx.Value != nil && tx.Value.Sign() > 0 && function.Mutability != "payable" && function.Parent.Kind != syntax.Library {
		warn("%s is not payable, so a call that sends ether reverts", function.Name)
	}
	if gap := p.Gap(reading.Contract); gap != nil && (function.Parent != reading.Contract || reading.Notice.Unknown) {
		warn("the base %s cannot be read, and may hold another notice for this call", gap.Base.Name)
	}
	for _, other := range unresolved {
		if other.Function.Name == function.Name && len(warnings) < longestList {
			warn("%s may be the one that is called, but %s", other.Function.QualifiedName(), other.Reason)
		}
	}
	if reading.Notice.Renamed {
		warn("the notice uses the parameter names of %s; a wallet that goes by this function's names shows it differently", reading.Notice.From.QualifiedName())
	}
	if version := p.Version(function.File); reading.Notice.Text != "" && !version.Publishes(function) {
		warn("solc %s does not publish this notice, so no wallet shows it", version)
	}
	return warnings
}

// Text prints the sentence first, then what it was made from.
func (v *preview) Text(out io.Writer) error {
	p := terminal.NewPrinter(out)
	switch v.Status {
	case noticeMissing:
		p.Printf("%s", terminal.Yellow.Paint("This function has no notice, so a wallet has nothing to show for it."))
	case noticeUnknown:
		p.Printf("%s", terminal.Yellow.Paint("No notice was found. It may be in a base that cannot be read."))
	case noticeUnreviewed:
		p.Printf("%s\n", terminal.Yellow.Paint("Unreviewed draft: nobody has checked this notice against the code."))
	}
	for _, part := range v.parts {
		if part.Kind == render.Filled {
			p.Printf("%s", terminal.Cyan.Paint(part.Text))
		} else {
			p.Printf("%s", part.Text)
		}
	}
	p.Printf("\n\n%s  %s  %s:%d\n", terminal.Bold.Paint(v.Contract+"."+v.Signature), v.Selector, v.File, v.Line)
	for _, argument := range v.Arguments {
		p.Printf("    %s = %s\n", strings.TrimSpace(argument.Type+" "+argument.Name), terminal.Cyan.Paint(argument.Value))
	}
	if from := v.NoticeFrom; from != nil && from.Contract != v.Contract {
		p.Printf("The notice is written in %s, at %s:%d.\n", from.Contract, from.File, from.Line)
	}
	if len(v.SameIn) > 0 {
		p.Printf("The call reads the same in %s.\n", shortList(v.SameIn))
	}
	for _, left := range v.Unevaluated {
		p.Printf("`%s` stays as written: %s.\n", left.Expression, left.Reason)
	}
	for _, warning := range v.Warnings {
		p.Printf("%s %s\n", terminal.Yellow.Paint("warning:"), warning)
	}
	return p.Err()
}

func shortList(names []string) string {
	if len(names) <= longestList {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:longestList], ", "), len(names)-longestList)
}

// labels names each reading's contract as --contract takes it: with its file where two share a name.
func (j *job) labels(readings []render.Reading) []string {
	count := map[string]int{}
	for _, reading := range readings {
		count[reading.Contract.Name]++
	}
	labels := make([]string, len(readings))
	for i, reading := range readings {
		if labels[i] = reading.Contract.Name; count[labels[i]] > 1 {
			labels[i] = j.locator.Path(reading.Contract.File.Path) + ":" + labels[i]
		}
	}
	return labels
}

func (j *job) explainAmbiguity(tx render.Transaction, groups [][]render.Reading) error {
	labels := j.labels(slices.Concat(groups...))
	j.note(fmt.Errorf("the selector %s matches functions that read differently; choose with --contract", tx.Selector()))
	for _, group := range groups {
		reading := group[0]
		text := reading.Notice.Text
		switch status := statusOf(reading.Notice); {
		case reading.Err != nil:
			text = "(malformed calldata: " + reading.Err.Error() + ")"
		case status == noticeUnreviewed:
			text = "(unreviewed draft) " + text
		case status != noticeShown:
			text = "(no notice)"
		}
		j.stderr.Printf("  %s: %s\n      %s\n", terminal.Bold.Paint(shortList(labels[:len(group)])), reading.Signature, text)
		labels = labels[len(group):]
	}
	return exitFailed
}

func (j *job) explainNoMatch(tx render.Transaction, contracts []*syntax.Decl, unresolved []render.Unresolved, chosen bool) error {
	where := terminal.Count(len(contracts), "contract")
	if chosen {
		where = contracts[0].Name
	}
	j.note(fmt.Errorf("no public function in %s has the selector %s", where, tx.Selector()))
	var causes []string
	for _, contract := range contracts {
		if gap := j.snapshot.Program.Gap(contract); gap != nil {
			causes = append(causes, fmt.Sprintf("it may be in %s, a base of %s that cannot be read", gap.Base.Name, gap.Contract.Name))
		}
	}
	for _, other := range unresolved {
		causes = append(causes, fmt.Sprintf("it may be %s, but %s", other.Function.QualifiedName(), other.Reason))
	}
	slices.Sort(causes)
	causes = slices.Compact(causes)
	for _, cause := range causes[:min(len(causes), longestList)] {
		j.stderr.Printf("  %s\n", cause)
	}
	if len(causes) > longestList {
		j.stderr.Printf("  and %d more like these\n", len(causes)-longestList)
	}
	return exitFailed
}
