package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"solnotice/analysis/document"
	"solnotice/cmd/solnotice/report"
)

// printPatch keeps standard output for the patch alone.
func (f *fixer) printPatch(changes []document.Change) error {
	patch, err := f.patch(changes)
	if err != nil {
		return err
	}
	if f.format == formatJSON {
		if utf8.ValidString(patch) {
			f.result.Patch = &patch
		} else {
			f.problem(errors.New("the patch holds bytes that are not UTF-8, which JSON cannot carry: leave out --format json"))
		}
		f.result.Problems = f.problems
		return f.finish(asJSON(f.result))
	}
	return f.finish(func(out io.Writer) error { return errors.Join(report.Patch(out, patch), f.result.Text(os.Stderr)) })
}

// patch names files by their real paths, since git applies nothing through a symlink.
func (f *fixer) patch(changes []document.Change) (string, error) {
	here, err := filepath.EvalSymlinks(f.folder)
	if err != nil {
		return "", err
	}
	targets := make([]string, len(changes))
	for i, change := range changes {
		if targets[i], err = f.snapshot.Finder.EditTarget(change.Path, f.given); err != nil {
			return "", err
		}
	}
	root := here
	if !holdsAll(here, targets) { // a patch cannot reach upwards
		for root = filepath.Dir(targets[0]); !holdsAll(root, targets) && root != filepath.Dir(root); {
			root = filepath.Dir(root)
		}
		f.stderr.Printf("Apply the patch in %s\n", root)
	}
	var patch strings.Builder
	fromRoot := report.NewLocator(root)
	for i, change := range changes {
		diff, err := report.Diff(fromRoot.Path(targets[i]), change.Old, change.New)
		if err != nil {
			return "", err
		}
		patch.WriteString(diff)
		f.result.Files = append(f.result.Files, f.locator.Path(change.Path))
	}
	return patch.String(), nil
}

func holdsAll(folder string, paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool {
		relative, err := filepath.Rel(folder, path)
		return err != nil || !filepath.IsLocal(relative)
	})
}
