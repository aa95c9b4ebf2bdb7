package server

import (
	"context"
	"maps"
	"slices"
	"time"

	"solnotice/analysis/edit"
)

// indexPause keeps the index, which reads the whole workspace, out of the short pauses in which ghost text is drafted.
const indexPause = time.Second

// refreshIndex hands the drafter's index the current sources, and watches them all, since any may hold a look-alike.
func (s *server) refreshIndex(ctx context.Context, v *view) error {
	select {
	case <-time.After(indexPause):
	case <-ctx.Done():
	}
	return s.lane.Do(ctx, func(context.Context) error {
		snapshot := s.snapshot(v)
		paths, _ := v.sources(snapshot) // what cannot be read is the business of the diagnostics
		s.watch("indexed", v, snapshot, paths)
		s.drafter.Index(snapshot, slices.AppendSeq(slices.Clone(v.roots(snapshot)), maps.Keys(v.buffers)))
		return nil
	})
}

// similarFix offers the notice of a near-identical documented function, if the index has one by now.
func (s *server) similarFix(ctx context.Context, subject subject) (edit.Fix, bool) {
	defer s.lane.Claim()()
	draft, ok := s.drafter.Similar(ctx, subject.program, subject.source)
	if !ok {
		return edit.Fix{}, false
	}
	return s.fixFor(subject, "Add notice from "+draft.OriginName(), draft)
}
