package workspace

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"solnotice/analysis/project"
	"solnotice/analysis/safefile"
	"solnotice/analysis/syntax"
)

var errWideText = errors.New("the file is saved as UTF-16 or UTF-32, which solc cannot read: save it as UTF-8")

// source feeds a program from open buffers and the disk.
type source struct {
	workspace *Workspace
	finder    *project.Finder
	overlay   map[string]string
}

func (s *source) Read(path string) (file *syntax.File, err error) {
	if text, open := s.overlay[path]; open {
		file, err = s.workspace.buffers.parse(path, text, nil)
	} else {
		file, err = s.workspace.disk.read(path)
	}
	if err != nil {
		if system, ok := errors.AsType[*fs.PathError](err); ok {
			err = system.Err
		}
		return nil, &fs.PathError{Op: "cannot read", Path: path, Err: err}
	}
	return file, nil
}

func (s *source) Resolve(from, importPath string) (string, bool) {
	return s.finder.Resolve(from, importPath)
}

func (s *source) SolcVersion(path string) string { return s.finder.SolcVersion(path) }

func (s *source) IsOwn(path string) bool { return s.finder.RoleOf(path) == project.Source }

func (s *source) Root(path string) string {
	owner, _ := s.finder.ProjectOf(path) // broken settings are Check's to report
	return owner.Root
}

func (s *source) Importers(root string) []string {
	return slices.DeleteFunc(s.finder.Discover([]string{root}).Files, func(path string) bool { return !s.mayImport(path) })
}

// mayImport spares parsing a folder of flattened contracts for the sake of one of them.
func (s *source) mayImport(path string) bool {
	if _, open := s.overlay[path]; open || s.workspace.disk.get(path).file != nil {
		file, err := s.Read(path)
		return err == nil && len(file.Imports) > 0
	}
	text, _ := readText(path)
	return syntax.HasImport(text)
}

func readText(path string) (string, error) {
	text, err := safefile.Read(path, syntax.MaxSize)
	switch {
	case errors.Is(err, safefile.ErrTooLarge):
		return "", syntax.ErrTooLarge
	case err == nil && isWide(text):
		return "", errWideText
	}
	return text, err
}

// isWide spots UTF-16 and UTF-32 by their BOM, or by the zero byte in a first ASCII character.
func isWide(text string) bool {
	start := text[:min(len(text), 2)]
	return start == "\xff\xfe" || start == "\xfe\xff" || strings.Contains(start, "\x00")
}
