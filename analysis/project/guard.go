package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
)

// The reasons not to edit a file. They arrive inside an *fs.PathError, which names it.
var (
	ErrDependency   = errors.New("it is part of a dependency")
	ErrExcluded     = errors.New("it is excluded by solnotice.toml")
	ErrLinkLeaves   = errors.New("a symlink leads out of the project")
	ErrOutsideGiven = errors.New("it is outside the paths given")
)

// EditTarget returns the path to hand to safefile.Replace for a file, or why the file must be left alone.
// It follows a symlink only within the project, and only to a place at or below one of the given paths.
// An editor, where nothing is given, passes nil.
func (f *Finder) EditTarget(file string, given []string) (string, error) {
	file = absolute(file)
	target, err := filepath.EvalSymlinks(file) // afresh: a review may have taken minutes
	if err != nil {
		return "", err
	}
	if err := f.mayEdit(file, target, given); err != nil {
		return "", &fs.PathError{Op: "edit", Path: file, Err: err}
	}
	return target, nil
}

func (f *Finder) mayEdit(file, target string, given []string) error {
	switch max(f.foreignRole(file), f.foreignRole(target)) {
	case Excluded:
		return ErrExcluded
	case Dependency:
		return ErrDependency
	}
	dir := f.folder(filepath.Dir(file))
	if err := dir.settingsError(); err != nil {
		return fmt.Errorf("its settings are broken: %w", err)
	}
	if !within(target, f.realPath(dir.root.path)) {
		return ErrLinkLeaves
	}
	if given != nil && !slices.ContainsFunc(given, func(path string) bool {
		return within(target, f.givenPaths.get(path, func() string { return f.realPath(absolute(path)) }))
	}) {
		return ErrOutsideGiven
	}
	return nil
}
