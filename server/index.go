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

// refreshIndex indexes the current sources, and watches them all, since any may hold a look-alike.
func (s *server) refreshIndex(ctx context.Context, v *view) error {
	select {
	case <-time.After(indexPause):
	case <-ctx.Done():
	}
	return s.lane.Do(ctx, func(ctx context.Context) error {
		snapshot := s.read(v).snapshot
		paths, _ := v.sources(snapshot) // what cannot be read is the business of the diagnostics
		s.watch("indexed", v, snapshot, paths)
		err := s.drafter.Index(ctx, snapshot, slices.AppendSeq(slices.Clone(v.roots(snapshot)), maps.Keys(v.buffers)), nil)
		if err == nil {
			s.indexed.Add(1)
		}
		return err
	})
}

// similarFix offers the notice of a near-identical documented function, if the index has one by now.
func (s *server) similarFix(ctx context.Context, subject subject) (edit.Fix, bool) {
	draft, ok := s.drafter.Similar(ctx, subject.program, subject.source)
	if !ok {
		return edit.Fix{}, false
	}
	return s.fixFor(subject, "Add notice from "+draft.OriginName(), draft)
}
