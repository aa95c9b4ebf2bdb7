package server

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"solnotice/server/rpc"
)

// settleTime gathers the many changes of a branch switch or an install into few passes. Edits do not wait for it.
const settleTime = 100 * time.Millisecond

// publisher keeps the pushed diagnostics current. They are pushed even to editors that can pull, since those pull only
// after an edit to the same file, or when asked in a way that Neovim does not apply to open files.
type publisher struct {
	wake, diskWake chan struct{}

	passing   sync.Mutex
	published map[string]publication // by path
}

type publication struct {
	uri         uri.URI
	buffer      *buffer // nil for a file on disk
	diagnostics []protocol.Diagnostic
}

// signal leaves one wake-up call, however often it is called before that is taken.
func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (s *server) keepPublished(ctx context.Context) {
	var settled <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.diskWake:
			if settled == nil {
				settled = time.After(settleTime)
			}
			continue
		case <-settled:
			settled = nil
			s.askEditorToPull()
		case <-s.wake:
		}
		outdated := func() bool { return len(s.wake) > 0 }
		if err := rpc.Guard(s.log, func() error { return s.publishAll(ctx, outdated) }); err != nil && ctx.Err() == nil {
			s.log.Error("diagnostics were not published", zap.Error(err))
		}
	}
}

// publishAll checks every pushed file, since an edit to one can change the findings of any that imports it.
// The one being edited comes first, and the rest are left to the next pass when this one is outdated.
func (s *server) publishAll(ctx context.Context, outdated func() bool) error {
	s.passing.Lock()
	defer s.passing.Unlock()
	v := s.view.Load()
	for path, old := range s.published {
		if !v.pushes(path) {
			s.publish(ctx, path, publication{uri: old.uri, diagnostics: []protocol.Diagnostic{}})
			delete(s.published, path)
		}
	}

	snapshot := s.read(v).snapshot
	paths := v.pushedPaths()
	for _, path := range paths {
		next := publication{uri: uri.File(path), buffer: v.buffers[path], diagnostics: s.diagnose(v, snapshot, path)}
		if next.buffer != nil {
			next.uri = next.buffer.uri
		}
		if s.view.Load().buffers[path] == next.buffer {
			s.publish(ctx, path, next)
		}
		if outdated() || ctx.Err() != nil {
			return ctx.Err()
		}
	}
	s.watch("pushed", v, snapshot, paths)
	return nil
}

// pushedPaths lists the pushed files, the most urgent first.
func (v *view) pushedPaths() (paths []string) {
	seen := map[string]bool{}
	for _, path := range slices.Concat([]string{v.latest}, slices.Sorted(maps.Keys(v.buffers)), slices.Sorted(maps.Keys(v.reported))) {
		if v.pushes(path) && !seen[path] {
			seen[path] = true
			paths = append(paths, path)
		}
	}
	return paths
}

// publish sends diagnostics once for each version of a buffer, and again whenever they change.
func (s *server) publish(ctx context.Context, path string, next publication) {
	if old, ok := s.published[path]; ok && old.buffer == next.buffer && reflect.DeepEqual(old.diagnostics, next.diagnostics) {
		return
	}
	params := &protocol.PublishDiagnosticsParams{URI: next.uri, Diagnostics: next.diagnostics}
	if next.buffer != nil {
		params.Version.Set(next.buffer.version)
	}
	s.conn.Notify(ctx, protocol.MethodTextDocumentPublishDiagnostics, params)
	if ctx.Err() == nil {
		s.published[path] = next
	}
}
