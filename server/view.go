package server

import (
	"net/url"
	"path/filepath"
	"sync"
	"sync/atomic"

	"go.lsp.dev/uri"

	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/server/location"
)

// view is everything that the editor has said, at one moment. It is immutable, and any change, on disk too, makes a new one.
type view struct {
	settings settings
	folders  []string
	buffers  map[string]*buffer // by path
	latest   string             // the path of the buffer that changed last
	reported map[string]bool    // the files in which the last check before deploy found something
	reading  *reading
}

// state holds the current view.
type state struct {
	view     atomic.Pointer[view]
	updating sync.Mutex
}

// update replaces the view with a changed copy. The copy shares its maps and slices, so change must clone them first.
func (s *state) update(change func(*view)) {
	s.updating.Lock()
	defer s.updating.Unlock()
	next := *s.view.Load()
	next.reading = &reading{}
	change(&next)
	s.view.Store(&next)
}

// pushes reports whether a file's diagnostics are published, in which case no pull repeats them.
func (v *view) pushes(path string) bool { return v.buffers[path] != nil || v.reported[path] }

// find returns the open buffer of a URI, or nil if there is none or its text is lost.
func (v *view) find(named uri.URI) *buffer {
	if b := v.lookUp(named); b != nil && b.lost == nil {
		return b
	}
	return nil
}

// lookUp returns the open buffer of a URI, however it is spelled, or nil.
func (v *view) lookUp(named uri.URI) *buffer {
	if path, ok := location.Path(named); ok {
		return v.buffers[path]
	}
	for _, b := range v.buffers {
		if filepath.Base(b.path) == untitledName(named) {
			return b
		}
	}
	return nil
}

// pathFor returns the path under which a new buffer is analysed. One with no file is placed in the first workspace
// folder, so that its imports and settings are that project's.
func (v *view) pathFor(named uri.URI) string {
	if path, ok := location.Path(named); ok {
		return path
	}
	folder, _ := filepath.Abs("/untitled")
	if len(v.folders) > 0 {
		folder = v.folders[0]
	}
	return filepath.Join(folder, untitledName(named))
}

func untitledName(named uri.URI) string {
	if canonical, err := uri.Parse(string(named)); err == nil {
		named = canonical
	}
	return url.QueryEscape(string(named)) + ".sol"
}

func (v *view) overlay() map[string]string {
	texts := make(map[string]string, len(v.buffers))
	for path, b := range v.buffers {
		if b.lost == nil {
			texts[path] = b.text
		}
	}
	return texts
}

// snapshot lays a view's buffers over the disk as it is now.
func (s *server) snapshot(v *view) *workspace.Snapshot { return s.workspace.Snapshot(v.overlay()) }

// parsed returns an open buffer with its declarations. The file is nil if it is not open, or its diagnostic says why.
func (s *server) parsed(v *view, named uri.URI) (*buffer, *workspace.Snapshot, *syntax.File) {
	b := v.find(named)
	if b == nil {
		return nil, nil, nil
	}
	snapshot := s.read(v).snapshot
	file, _ := snapshot.File(b.path)
	return b, snapshot, file
}

// supposing reads the workspace as if a buffer held some text. The file is nil if that cannot be parsed.
func (s *server) supposing(v *view, b *buffer, text string) (*workspace.Snapshot, *syntax.File) {
	overlay := v.overlay()
	overlay[b.path] = text
	snapshot := s.workspace.Snapshot(overlay)
	file, _ := snapshot.File(b.path)
	return snapshot, file
}
