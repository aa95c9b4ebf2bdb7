package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"solnotice/analysis/config"
	"solnotice/analysis/project"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/cmd/solnotice/report"
	"solnotice/cmd/solnotice/terminal"
)

// job is one run of a command over some paths. What goes wrong with one file is collected, so that the rest are done.
type job struct {
	given     []string
	folder    string // the working directory
	workspace *workspace.Workspace
	snapshot  *workspace.Snapshot
	locator   *report.Locator
	stderr    *terminal.Printer
	problems  []string
	isProblem map[string]bool
	isNoted   map[string]bool
}

func newJob(paths []string) (*job, error) {
	folder, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if slices.Contains(paths, "") {
		// An unset variable in a script must not stand for the whole working directory.
		return nil, errors.New("a path is empty")
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	w := workspace.New()
	return &job{
		given: paths, folder: folder, workspace: w, snapshot: w.Snapshot(nil),
		locator: report.NewLocator(folder), stderr: terminal.NewPrinter(os.Stderr), problems: []string{}, isProblem: map[string]bool{},
		isNoted: map[string]bool{},
	}, nil
}

// problem records reasons why the job is not fully done.
func (j *job) problem(errs ...error) {
	for _, err := range errs {
		if message := j.shorten(err.Error()); !j.isProblem[message] {
			j.problems, j.isProblem[message] = append(j.problems, message), true
		}
	}
}

// shorten makes the paths in a message relative, where they are below the working directory.
func (j *job) shorten(message string) string {
	return strings.ReplaceAll(" "+message, " "+j.folder+string(filepath.Separator), " ")[1:]
}

func (j *job) note(message error) { j.stderr.Printf("solnotice: %s\n", message) }

// noteOnce notes something that is no failure, unless it is nil or has been said.
func (j *job) noteOnce(message error) {
	if message != nil && !j.isNoted[message.Error()] {
		j.isNoted[message.Error()] = true
		j.note(errors.New(j.shorten(message.Error())))
	}
}

// finish prints the result, then the problems, which make the exit status 2.
func (j *job) finish(result func(io.Writer) error) error {
	if err := printResult(result); err != nil {
		j.problem(err)
	}
	for _, problem := range j.problems {
		j.note(errors.New(problem))
	}
	if len(j.problems) > 0 {
		return exitFailed
	}
	return nil
}

func printResult(result func(io.Writer) error) error {
	if terminal.Is(os.Stdout) {
		return result(os.Stdout)
	}
	buffer := bufio.NewWriterSize(os.Stdout, 64<<10)
	if err := result(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

func printNothing(io.Writer) error { return nil }

func asJSON(value any) func(io.Writer) error {
	return func(out io.Writer) error { return report.JSON(out, value) }
}

// discover returns the files that the given paths stand for. A mistyped path must not look like a clean one, so a
// folder without any is a problem, as is having nothing to do. An exclude is the project's own wish, and only noted.
func (j *job) discover() []string {
	found := j.searchAndReadAhead()
	j.problem(found.Problems...)
	for _, skip := range found.Skipped {
		message := fmt.Errorf("skipped %s: %s", j.locator.Path(skip.Path), skip.Reason)
		if j.snapshot.Finder.RoleOf(skip.Path) != project.Excluded && (len(found.Files) == 0 || isFolder(skip.Path)) {
			j.problem(message)
		} else {
			j.note(message)
		}
	}
	return found.Files
}

// searchAndReadAhead gives a second core something to do during the search.
func (j *job) searchAndReadAhead() project.Discovery {
	met := make(chan string, 64)
	go func() {
		for path := range met {
			_, _ = j.snapshot.File(path) // the snapshot keeps any error
		}
	}()
	found := j.snapshot.Finder.DiscoverEach(j.given, func(path string) {
		select {
		case met <- path:
		default:
		}
	})
	close(met)
	for range met { // the rest is left to those who need it
	}
	return found
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// source is a file that could be read, with its settings.
type source struct {
	*syntax.File
	config config.Config
}

// A project with fewer files is read before anyone could see a bar.
const filesWorthABar = 500

// analyse reads files and calls work on each, in parallel. It returns the results of those that could be read, in order.
func analyse[T any](j *job, paths []string, work func(source) T) ([]source, []T) {
	type outcome struct {
		source source
		result T
		err    error
	}
	outcomes := make([]outcome, len(paths))
	bar := terminal.NewProgress(io.Discard, "", 0)
	if len(paths) >= filesWorthABar {
		bar = terminal.NewProgress(os.Stderr, "Reading", len(paths))
	}
	// All are read first, or a worker would often wait for an import that another is reading.
	inParallel(len(paths), func(i int) {
		outcomes[i].source, outcomes[i].err = j.read(paths[i])
		bar.Step()
	})
	inParallel(len(paths), func(i int) {
		if o := &outcomes[i]; o.err == nil {
			o.result = work(o.source)
		}
	})
	bar.Close()

	var sources []source
	var results []T
	for _, o := range outcomes {
		if o.err != nil {
			j.problem(o.err)
			continue
		}
		if len(o.source.Errors) > 0 {
			place := j.locator.At(o.source.File, o.source.Errors[0].Start, nil)
			j.note(fmt.Errorf("%s:%d:%d: syntax error; declarations near it may be missed", place.File, place.Line, place.Column))
		}
		sources, results = append(sources, o.source), append(results, o.result)
	}
	return sources, results
}

// inParallel has one goroutine for each core, since one for each item would grow a new stack each time.
func inParallel(items int, do func(i int)) {
	var workers sync.WaitGroup
	var taken atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < items; i = int(taken.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
}

func (j *job) read(path string) (source, error) {
	settings, err := j.snapshot.Finder.ConfigOf(path)
	if err != nil {
		return source{}, err
	}
	file, err := j.snapshot.File(path)
	return source{file, settings}, err
}

func pathsOf(sources []source) []string {
	paths := make([]string, len(sources))
	for i, s := range sources {
		paths[i] = s.Path
	}
	return paths
}
