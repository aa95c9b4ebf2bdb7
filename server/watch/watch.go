// Package watch learns from the operating system when Solidity sources or their settings change. It never polls.
package watch

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
	"go.uber.org/zap"
)

// Patterns match the names of the files on which findings and the layout of fixes depend.
var Patterns = []string{
	"*.sol", "*.toml", "remappings.txt", "package.json", ".gitignore", "hardhat.config.*", "truffle*.js",
	".editorconfig", ".prettierrc*", "prettier.config.*",
}

// Watcher watches sets of folders, without their subfolders. It is safe for concurrent use.
// Where the system refuses to watch, it logs why and reports nothing.
type Watcher struct {
	system  *fsnotify.Watcher // nil if refused
	log     *zap.Logger
	reading sync.WaitGroup

	// The reader of events must never wait for mu: on Windows, adding a folder waits until they have been read.
	mu      sync.Mutex
	sets    map[string]map[string]fs.FileInfo
	watched sync.Map // from a folder to its fs.FileInfo
}

// New returns a watcher that calls changed after each change.
func New(changed func(), log *zap.Logger) *Watcher {
	w := &Watcher{log: log, sets: map[string]map[string]fs.FileInfo{}}
	system, err := fsnotify.NewWatcher()
	if err != nil {
		log.Warn("cannot watch files: changes on disk will show at the next edit or save", zap.Error(err))
		return w
	}
	w.system = system
	w.reading.Go(func() {
		for event := range system.Events {
			if w.matters(event) {
				changed()
			}
		}
	})
	w.reading.Go(func() {
		for err := range system.Errors {
			log.Warn("file events were lost", zap.Error(err))
			changed()
		}
	})
	return w
}

// Close stops the watcher, and returns after its last call of changed.
func (w *Watcher) Close() {
	if w.system != nil {
		_ = w.system.Close() // nothing was written, so nothing can be lost
	}
	w.reading.Wait()
}

// Watch replaces the named set of folders. It reports whether any was not watched before, and so may have changed
// unseen since the caller read it.
func (w *Watcher) Watch(set string, folders []string) (grew bool) {
	if w.system == nil {
		return false
	}
	found := map[string]fs.FileInfo{}
	for _, folder := range folders {
		// The system keeps one watch for a folder, however many links lead to it.
		if folder, err := filepath.EvalSymlinks(folder); err == nil {
			if info, err := os.Stat(folder); err == nil {
				found[folder] = info
			}
		}
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	w.sets[set] = found
	wanted := map[string]fs.FileInfo{}
	for _, other := range w.sets {
		maps.Copy(wanted, other)
	}
	maps.Copy(wanted, found)
	for key, value := range w.watched.Range {
		folder, info := key.(string), value.(fs.FileInfo)
		if now, ok := wanted[folder]; !ok || found[folder] != nil && !os.SameFile(info, now) {
			_ = w.system.Remove(folder) // fails if the watch went with its folder
			w.watched.Delete(folder)
		}
	}
	for folder, info := range found {
		// One that is refused stays listed, so that it is logged once.
		if _, listed := w.watched.LoadOrStore(folder, info); listed {
			continue
		}
		if err := w.system.Add(folder); err != nil {
			w.log.Warn("cannot watch a folder", zap.String("folder", folder), zap.Error(err))
		}
		grew = true
	}
	return grew
}

func (w *Watcher) matters(event fsnotify.Event) bool {
	if event.Has(fsnotify.Remove | fsnotify.Rename) {
		// Whatever its name, it may have been a folder or a link to one. One made in its place needs a new watch.
		w.watched.Delete(event.Name)
		return true
	}
	if event.Has(fsnotify.Create) {
		if info, err := os.Stat(event.Name); err == nil && info.IsDir() {
			return true
		}
	}
	return event.Op != fsnotify.Chmod && slices.ContainsFunc(Patterns, func(pattern string) bool {
		matched, _ := filepath.Match(pattern, filepath.Base(event.Name))
		return matched
	})
}
