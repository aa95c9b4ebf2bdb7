package project

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"solnotice/analysis/safefile"
)

// Discovery is what the paths that a user named stand for.
type Discovery struct {
	// Files are the files to check: absolute, sorted, each once. They include a dependency's
	// if the user named it, so ask EditTarget before planning an edit.
	Files []string
	// Skipped are the named paths that stand for no file, and anything named .sol that is no file to read.
	// They deserve a note, but are no failure: a pre-commit hook names excluded files too.
	Skipped []Skip
	// Problems are missing paths, unreadable folders and broken settings, under which no file is listed.
	Problems []error
}

// Skip says why a path was passed over.
type Skip struct {
	Path   string
	Reason string // completes "skipped PATH: …"
}

// Discover finds the Solidity files at and below the paths. A search passes over whatever is not Source.
// To name a path is to ask for it, so only an exclude in solnotice.toml overrules that.
func (f *Finder) Discover(paths []string) Discovery { return f.DiscoverEach(paths, func(string) {}) }

// DiscoverEach is Discover, and tells of the files in folders as it meets them. Not all of those need be in the result.
func (f *Finder) DiscoverEach(paths []string, meet func(path string)) Discovery {
	s := &search{Finder: f, meet: meet, reported: map[string]bool{}, found: map[string]bool{}}
	for _, path := range paths {
		s.named(path)
	}
	slices.Sort(s.Files)
	return s.Discovery
}

type search struct {
	*Finder
	Discovery
	meet     func(path string)
	reported map[string]bool // the messages of Problems
	found    map[string]bool // the real paths of Files
}

func (s *search) problem(err error) {
	if !s.reported[err.Error()] {
		s.reported[err.Error()] = true
		s.Problems = append(s.Problems, err)
	}
}

func (s *search) skip(path, reason string) { s.Skipped = append(s.Skipped, Skip{path, reason}) }

func (s *search) add(file candidate) {
	if err := file.dir.settingsError(); err != nil {
		s.problem(err)
	} else if !s.found[file.resolved] {
		s.found[file.resolved] = true
		s.Files = append(s.Files, file.path)
	}
}

func (s *search) named(given string) {
	path := absolute(given)
	info, err := os.Stat(path)
	if err != nil {
		s.problem(fmt.Errorf("%s: %w", given, errors.Unwrap(err)))
		return
	}
	dir, _ := s.locate(path)
	switch {
	case s.foreignRole(path) == Excluded:
		s.skip(path, "it is "+Excluded.String())
	case info.IsDir() && dir.holdsPackages:
		s.skip(path, "it holds dependencies; name one of them to check it")
	case info.IsDir():
		s.namedFolder(dir)
	case !isSolidity(path):
		s.skip(path, "it is not a .sol file")
	case !info.Mode().IsRegular():
		s.problem(fmt.Errorf("%s: %w", given, safefile.ErrNotRegular))
	default:
		s.add(candidate{dir, path, s.realPath(path)})
	}
}

func (s *search) namedFolder(start *folder) {
	if err := start.settingsError(); err != nil {
		s.problem(err)
	}
	w := &walk{search: s, start: start, visited: map[string]bool{}}
	files := w.run()
	for _, file := range files {
		s.add(file)
	}
	if len(files) == 0 {
		s.skip(start.path, w.whyEmpty())
	}
}

func isSolidity(name string) bool { return strings.HasSuffix(name, ".sol") }
