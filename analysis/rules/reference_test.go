package rules_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/config"
	"solnotice/analysis/rules"
	"solnotice/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

func TestReferenceIsCurrent(t *testing.T) {
	path := filepath.Join(testkit.Root(), "docs", "rules.md")
	if *update {
		if err := os.WriteFile(path, []byte(rules.Reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.ReplaceAll(string(page), "\r\n", "\n"), rules.Reference()); diff != "" {
		t.Errorf("run `go test ./analysis/rules -run Reference -update`:\n%s", diff)
	}
}

func TestReferenceLinksReachAHeading(t *testing.T) {
	page := rules.Reference()
	for _, link := range regexp.MustCompile(`\]\(#(.*?)\)`).FindAllStringSubmatch(page, -1) {
		if !strings.Contains(page, "\n## "+link[1]+"\n") {
			t.Errorf("no heading for %s", link[0])
		}
	}
}

func TestSettingsKnowEveryRule(t *testing.T) {
	var names []string
	for _, rule := range rules.All() {
		found, _ := rules.Find(rule.Name)
		names = append(names, found.Name)
	}
	if diff := cmp.Diff(config.RuleNames(), names); diff != "" {
		t.Error(diff)
	}
}
