package report

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"solnotice/analysis/config"
	"solnotice/cmd/solnotice/terminal"
)

var (
	githubLevels = map[config.Severity]string{config.Error: "error", config.Warning: "warning", config.Info: "notice"}
	githubData   = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubValue  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub prints workflow commands, which GitHub Actions shows as annotations, then the summary.
func (c *Check) GitHub(out io.Writer) error {
	p := terminal.NewPrinter(out)
	for _, f := range c.Findings {
		position := fmt.Sprintf("line=%d,endLine=%d", f.Line, f.EndLine)
		if f.Line == f.EndLine { // the runner drops the columns of a longer range
			position += fmt.Sprintf(",col=%d,endColumn=%d", f.Column, f.EndColumn)
		}
		p.Printf("::%s file=%s,%s,title=%s::%s\n", githubLevels[f.Severity], githubValue.Replace(c.inCheckout(f.File)),
			position, githubValue.Replace("solnotice "+f.Rule), githubData.Replace(f.Message))
	}
	for _, problem := range c.Problems {
		p.Printf("::error title=solnotice::%s\n", githubData.Replace(problem))
	}
	c.summary(p)
	return p.Err()
}

// inCheckout names a file from the repository's root, where GitHub looks for it whatever the step's folder is.
func (c *Check) inCheckout(file string) string {
	checkout := os.Getenv("GITHUB_WORKSPACE")
	if relative, err := filepath.Rel(checkout, filepath.Join(c.Folder, file)); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return file
}
