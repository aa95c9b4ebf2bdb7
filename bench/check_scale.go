package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"solnotice/analysis/syntax"
)

const scaleFactor = 10

// solidityFiles holds texts by their relative paths.
type solidityFiles map[string]string

func readOpenZeppelin() (solidityFiles, error) {
	files, root := solidityFiles{}, os.DirFS(openZeppelin)
	return files, fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".sol" {
			return err
		}
		text, err := fs.ReadFile(root, path)
		files[path] = string(text)
		return err
	})
}

func (f solidityFiles) write(dir string) error {
	for name, text := range f {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return err
		}
	}
	return nil
}

func (f solidityFiles) copies(count int) solidityFiles {
	all := solidityFiles{}
	for i := range count {
		for name, text := range f {
			all[fmt.Sprintf("copy%d/%s", i, name)] = text
		}
	}
	return all
}

// flattened joins copies of the files into one, without imports. Each copy has its own names, and so its own bases.
func (f solidityFiles) flattened(count int) (solidityFiles, error) {
	var joined, all strings.Builder
	declared := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		file, err := syntax.Parse(name, f[name])
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			declared[decl.Name] = true
		}
		joined.WriteString(file.Text)
	}
	text := regexp.MustCompile(`(?m)^import [^;]*;`).ReplaceAllString(joined.String(), "")
	words := regexp.MustCompile(`\w+|\W+`).FindAllString(text, -1)
	for i := range count {
		for _, word := range words {
			if all.WriteString(word); declared[word] {
				all.WriteString("_" + strconv.Itoa(i))
			}
		}
	}
	return solidityFiles{"Flat.sol": all.String()}, nil
}

func (l linters) besideItself(ctx context.Context, parent string, files solidityFiles) ([]row, error) {
	short, shortErr := files.flattened(1)
	long, longErr := files.flattened(scaleFactor)
	if err := errors.Join(shortErr, longErr); err != nil {
		return nil, err
	}
	many, manyErr := l.scaling(ctx, filepath.Join(parent, "many"), files.copies(1), files.copies(scaleFactor))
	many.work = fmt.Sprintf("`check` on 10× the files (%d)", scaleFactor*len(files))
	one, oneErr := l.scaling(ctx, filepath.Join(parent, "one"), short, long)
	one.work = fmt.Sprintf("`check` on one file 10× as long (%.0f MB)", float64(len(long["Flat.sol"]))/1e6)
	return []row{many, one}, errors.Join(manyErr, oneErr)
}

func (l linters) scaling(ctx context.Context, dir string, smallFiles, largeFiles solidityFiles) (row, error) {
	small, large := &lintSamples{linter: l.solnotice, dir: dir + "-small"}, &lintSamples{linter: l.solnotice, dir: dir + "-large"}
	if err := errors.Join(smallFiles.write(small.dir), largeFiles.write(large.dir)); err != nil {
		return row{}, err
	}
	var findings []int
	for _, s := range []*lintSamples{small, large} {
		run, err := s.linter.run(ctx, s.dir)
		if err != nil {
			return row{}, err
		}
		findings = append(findings, strings.Count(string(run.output), "[missing-notice]"))
	}
	if findings[0] == 0 || findings[1] != scaleFactor*findings[0] {
		return row{}, fmt.Errorf("%d findings became %d in %s", findings[0], findings[1], filepath.Base(large.dir))
	}
	if err := takeTurns(ctx, scaleRounds, small, large); err != nil {
		return row{}, err
	}
	growth := ratio(large.time(), small.time())
	return row{
		beside: "itself", goal: "at most 12× the time", met: growth <= 12,
		measured: fmt.Sprintf("%s beside %s: %.1f×", milliseconds(large.time()), milliseconds(small.time()), growth),
	}, nil
}
