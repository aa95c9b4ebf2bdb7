// Package baseline records the findings that a code base already has, so that a check fails only on new ones.
package baseline

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
)

// Baseline is a set of known findings, tied to the file that stores it.
type Baseline struct {
	path   string // as the user gave it
	folder string // free of symlinks; entries name their files from here
	saved  string // the file's text when it was read
	exists bool
	known  map[key]int
}

// key identifies a finding without its position or its message, either of which may change while it stays the same.
type key struct {
	File        string `json:"file"`
	Rule        string `json:"rule"`
	Declaration string `json:"declaration,omitempty"`
	Subject     string `json:"subject,omitempty"` // the text that the finding points at, unless that is the declaration's name
}

// Filter returns the findings that are not in the baseline. It also counts the entries for the checked files that no
// finding matched.
func (b *Baseline) Filter(checked []string, findings []rules.Finding) (fresh []rules.Finding, stale int) {
	names := b.names(checked)
	left := maps.Clone(b.known)
	for _, finding := range findings {
		if k := keyOf(names[finding.File.Path], finding); left[k] > 0 && recordable(finding) {
			left[k]--
		} else {
			fresh = append(fresh, finding)
		}
	}
	wasChecked := valueSet(names)
	for k, count := range left {
		if wasChecked[k.File] {
			stale += count
		}
	}
	return fresh, stale
}

// Record replaces the entries for the checked files with their findings. Entries for other files stay while those exist.
func (b *Baseline) Record(checked []string, findings []rules.Finding) {
	names := b.names(checked)
	wasChecked := valueSet(names)
	maps.DeleteFunc(b.known, func(k key, _ int) bool { return wasChecked[k.File] || b.isGone(k.File) })
	for _, finding := range findings {
		if recordable(finding) {
			b.known[keyOf(names[finding.File.Path], finding)]++
		}
	}
}

// Len returns the number of findings in the baseline.
func (b *Baseline) Len() int {
	total := 0
	for _, count := range b.known {
		total += count
	}
	return total
}

// recordable is false for a draft that nobody has read: a baseline must not be a way to ship one.
func recordable(finding rules.Finding) bool { return finding.Rule != rules.UnreviewedNotice }

func (b *Baseline) isGone(name string) bool {
	_, err := os.Lstat(filepath.Join(b.folder, filepath.FromSlash(name)))
	return errors.Is(err, fs.ErrNotExist)
}

// names maps paths to their names in the baseline, which are the same in every checkout.
func (b *Baseline) names(paths []string) map[string]string {
	names := make(map[string]string, len(paths))
	for _, path := range paths {
		name := filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
		if relative, err := filepath.Rel(b.folder, name); err == nil {
			name = relative
		}
		names[path] = asJSONText(filepath.ToSlash(name))
	}
	return names
}

func valueSet(names map[string]string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

const maxSubject = 200 // bytes

func keyOf(file string, finding rules.Finding) key {
	k := key{File: file, Rule: finding.Rule}
	if finding.Decl != nil {
		k.Declaration = identify(finding.Decl)
		if finding.Span == finding.Decl.NameSpan {
			return k
		}
	}
	subject := strings.Join(strings.Fields(finding.File.Slice(finding.Span)), " ")
	k.Subject = asJSONText(subject[:min(len(subject), maxSubject)])
	return k
}

// identify tells overloads apart by their types as written. A resolved signature would change when a struct gains a
// field, or when a dependency is not installed.
func identify(decl *syntax.Decl) string {
	name := decl.QualifiedName()
	if decl.Kind != syntax.Function && decl.Kind != syntax.Event {
		return name
	}
	types := make([]string, len(decl.Params))
	for i, param := range decl.Params {
		if param.Type != nil {
			types[i] = strings.Join(strings.Fields(param.Type.Text), "")
		}
	}
	return asJSONText(name + "(" + strings.Join(types, ",") + ")")
}

// asJSONText returns a text that comes back the same from the file.
func asJSONText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
