package rules

import (
	"fmt"
	"strings"
)

// Reference returns the rule reference as Markdown. Each rule's heading is its name, which is so its anchor too.
func Reference() string {
	var page strings.Builder
	page.WriteString(markdown(`
<!-- Generated from analysis/rules. To refresh it: go test ./analysis/rules -run Reference -update -->

# Rules

´solnotice check´ and the language server run the same rules. ´solnotice explain RULE´ prints a section of this page.
The ´[rules]´ table of ´solnotice.toml´ sets a rule to ´off´, ´info´, ´warning´ or ´error´.

Comments are read as the file's compiler reads them. That is the project's configured solc if the file's pragma
allows it, and otherwise the newest release that the pragma allows.

| Rule | Default | Reports |
| --- | --- | --- |`) + "\n")
	for _, rule := range All() {
		fmt.Fprintf(&page, "| [%s](#%s) | %s | %s |\n", rule.Name, rule.Anchor(), rule.Severity, rule.Summary)
	}
	for _, rule := range All() {
		page.WriteString("\n" + rule.Markdown())
	}
	page.WriteString("\n## Suppression comments\n\n" + suppressionHelp + "\n")
	return page.String()
}

// Anchor returns the fragment that links to the rule's section of the reference.
func (r Rule) Anchor() string { return r.Name }

// Markdown returns the rule's section of the reference.
func (r Rule) Markdown() string {
	return fmt.Sprintf("## %s\n\n%s\n\n%s\n", r.Name, r.Summary, r.Explanation)
}

// markdown turns ´ into the backtick, which a raw string cannot hold.
func markdown(text string) string {
	return strings.ReplaceAll(strings.TrimSpace(text), "´", "`")
}
