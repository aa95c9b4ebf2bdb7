package server

import (
	"os"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"

	"solnotice/analysis/config"
	"solnotice/analysis/workspace"
	"solnotice/server/watch"
)

// diskChanged outdates every answer that was read from disk.
func (s *server) diskChanged() {
	s.update(func(*view) {})
	signal(s.diskWake)
	signal(s.prepareWake)
}

func (s *server) editorSawDiskChange(*unread) { s.diskChanged() }

// askEditorToWatch adds the editor's watcher to our own. It may see what ours cannot, as on a network share.
func (s *server) askEditorToWatch() {
	var options protocol.DidChangeWatchedFilesRegistrationOptions
	for _, pattern := range watch.Patterns {
		options.Watchers = append(options.Watchers, protocol.FileSystemWatcher{GlobPattern: protocol.Pattern("**/" + pattern)})
	}
	encoded, _ := protocol.Marshal(&options) // strings always encode
	s.ask(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: []protocol.Registration{
		{ID: name + ".files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: encoded},
	}})
}

// watch watches the folders that a snapshot read to check some files, and those where it looked in vain for an import.
func (s *server) watch(set string, v *view, snapshot *workspace.Snapshot, checked []string) {
	consulted := snapshot.Finder.Consulted()
	above := foldersAboveProjects(v, snapshot, checked)
	var folders []string
	for _, folder := range consulted {
		if folder = nearestExisting(folder); !above[folder] || holdsAny(folder, ".git", "package.json", config.FileName) {
			folders = append(folders, folder)
		}
	}
	if s.watcher.Watch(set, folders) {
		s.diskChanged()
	}
}

// foldersAboveProjects returns those, such as the home folder, that are busy with other things than Solidity.
func foldersAboveProjects(v *view, snapshot *workspace.Snapshot, checked []string) map[string]bool {
	roots := map[string]bool{}
	for _, folder := range v.folders {
		roots[folder] = true
	}
	for _, path := range checked {
		owner, _ := snapshot.Finder.ProjectOf(path) // broken settings still have a root
		roots[owner.Root] = true
	}
	above := map[string]bool{}
	for root := range roots {
		var line []string
		for folder := root; folder != filepath.Dir(folder); {
			folder = filepath.Dir(folder)
			if line = append(line, folder); roots[folder] {
				line = nil // these are inside another root
			}
		}
		for _, folder := range line {
			above[folder] = true
		}
	}
	return above
}

func nearestExisting(folder string) string {
	for !holdsAny(folder, ".") && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	return folder
}

func holdsAny(folder string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err == nil
	})
}
