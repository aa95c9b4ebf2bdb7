package server

import (
	"context"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"solnotice/inference"
	"solnotice/server/idle"
	"solnotice/server/rpc"
)

const (
	// typingPause is how long nothing must change before background work starts.
	typingPause = 250 * time.Millisecond
	// hintsPerRefresh is how many new drafts of one file are worth showing before the rest.
	hintsPerRefresh = 8
	// maxPrepared stays below what the drafter's cache holds.
	maxPrepared = 2048
)

// preparer drafts for the open files ahead of need. The drafter keeps the sentences, by content.
type preparer struct {
	lane        idle.Lane
	prepared    *lru.Cache[string, struct{}] // the fingerprints of sources that are quick to draft again
	indexed     atomic.Int64                 // how often the index has been brought up to date
	prepareWake chan struct{}
}

// keepPrepared starts a pass after each pause in the changes, and abandons it at the next change. In between it sleeps.
func (s *server) keepPrepared(ctx context.Context) {
	var paused <-chan time.Time
	abandon := func() {}
	defer func() { abandon() }()
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.prepareWake:
			abandon()
			paused = time.After(typingPause)
		case <-paused:
			abandon = s.startPass(ctx)
		}
	}
}

func (s *server) startPass(ctx context.Context) context.CancelFunc {
	ctx, abandon := context.WithCancel(ctx)
	s.background.Go(func() {
		v := s.view.Load()
		for _, step := range []func(context.Context, *view) error{s.prepareAll, s.refreshIndex, s.prepareMenus} {
			if err := rpc.Guard(s.log, func() error { return step(ctx, v) }); err != nil {
				if ctx.Err() == nil {
					s.log.Warn("background work failed", zap.Error(err))
				}
				return
			}
		}
	})
	return abandon
}

func (s *server) prepareAll(ctx context.Context, v *view) error {
	for _, path := range v.pushedPaths() {
		b := v.buffers[path]
		if b == nil || b.lost != nil {
			continue
		}
		if err := s.prepareFile(ctx, s.read(v), b); err != nil {
			s.draftingFailed(ctx, err)
			return err
		}
	}
	// An edit to one file may have changed the hints of another, which the editor cannot know.
	s.refreshHints()
	return nil
}

func (s *server) prepareFile(ctx context.Context, r *reading, b *buffer) error {
	found := b.nearestFirst(r.missingNotices(b.path))
	drafted := 0
	for _, subject := range subjectsOf(r.snapshot, found[:min(len(found), maxPrepared)]) {
		if s.isPrepared(subject) {
			continue
		}
		if _, err := s.prepare(ctx, subject); err != nil {
			return err
		}
		if drafted++; drafted%hintsPerRefresh == 0 {
			s.refreshHints()
		}
	}
	return ctx.Err()
}

// prepare drafts when no user is waiting for the model.
func (s *server) prepare(ctx context.Context, subject subject) (drafts []inference.Draft, err error) {
	err = s.lane.Do(ctx, func(ctx context.Context) (err error) {
		drafts, err = s.drafter.Draft(ctx, subject.program, subject.source)
		return err
	})
	if err == nil {
		s.prepared.Add(fingerprint(subject.source), struct{}{})
	}
	return drafts, err
}

func (s *server) isPrepared(subject subject) bool {
	_, ok := s.prepared.Get(fingerprint(subject.source))
	return ok
}

func (s *server) refreshHints() {
	if s.client.refreshesHints && s.view.Load().settings.InlayHints {
		s.ask(protocol.MethodWorkspaceInlayHintRefresh, nil)
	}
}
