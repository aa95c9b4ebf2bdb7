package main

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// editedProject is a copy of OpenZeppelin, with one more file that joins three of its largest contracts.
type editedProject struct {
	root, path, text string
}

var (
	joinedContracts = []string{"governance/Governor.sol", "access/manager/AccessManager.sol", "governance/TimelockController.sol"}
	relativeImport  = regexp.MustCompile(`from "(\.[^"]*)"`)
)

func newEditedProject(root string) (*editedProject, error) {
	sources := filepath.Join(root, "contracts")
	if err := os.CopyFS(sources, os.DirFS(openZeppelin)); err != nil {
		return nil, err
	}
	p := &editedProject{root: root, path: filepath.Join(sources, "Joined.sol")}
	for _, name := range joinedContracts {
		text, err := os.ReadFile(filepath.Join(sources, name))
		if err != nil {
			return nil, err
		}
		p.text += relativeImport.ReplaceAllStringFunc(string(text), func(from string) string {
			return `from "./` + path.Join(path.Dir(name), relativeImport.FindStringSubmatch(from)[1]) + `"`
		})
	}
	if err := os.Remove(filepath.Join(sources, "package.json")); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(root, "package.json"), []byte("{}"), 0o600); err != nil {
		return nil, err
	}
	return p, os.WriteFile(p.path, []byte(p.text), 0o600)
}

// linesWith returns the numbers of the lines that start with some text.
func (p *editedProject) linesWith(start string) (numbers []int) {
	for i, line := range slices.Collect(strings.Lines(p.text)) {
		if strings.HasPrefix(line, start) {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

// typist types a digit and deletes it again, in the return statements of the file in turn.
func (p *editedProject) typist(e *editor) func() time.Duration {
	const statement = "        return "
	lines, strokes := p.linesWith(statement), 0
	return func() time.Duration {
		line := lines[strokes/2%len(lines)]
		if strokes++; strokes%2 == 1 {
			return e.replace(p.path, line, len(statement), len(statement), "1")
		}
		return e.replace(p.path, line, len(statement), len(statement)+1, "")
	}
}
