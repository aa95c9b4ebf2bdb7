package server

import (
	"cmp"
	"context"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"solnotice/analysis/rules"
	"solnotice/server/rpc"
)

const (
	// menuBudget bounds the work spent after a pause on quick fixes that nobody has asked for yet.
	menuBudget = 3 * time.Second
	// maxKeptFindings is how many findings a menu that is kept may cover. More is a selection, which seldom repeats.
	maxKeptFindings = 8
)

// menuKey is all that a list of quick fixes depends on, within one view.
type menuKey struct {
	findings [maxKeptFindings]*rules.Finding
	indexed  int64
}

// menuKey reports false for findings whose menu is not kept.
func (s *server) menuKey(found []*rules.Finding) (menuKey, bool) {
	key := menuKey{indexed: s.indexed.Load()}
	return key, copy(key.findings[:], found) == len(found)
}

func (s *server) keptMenu(r *reading, found []*rules.Finding) (rpc.Encoded, bool) {
	key, keep := s.menuKey(found)
	kept, ok := r.menus.Load(key)
	if !ok || !keep {
		return nil, false
	}
	return kept.(rpc.Encoded), true
}

// menu lists the quick fixes for some findings, ready to send, and keeps the list.
func (s *server) menu(ctx context.Context, r *reading, b *buffer, found []*rules.Finding) (rpc.Encoded, error) {
	key, keep := s.menuKey(found)
	offers, whole := s.quickFixes(ctx, r.snapshot, b, found)
	encoded, err := protocol.Marshal(s.actions(b, offers))
	if err = cmp.Or(err, ctx.Err()); err == nil && whole && keep {
		r.menus.Store(key, rpc.Encoded(encoded))
	}
	return encoded, err
}

// prepareMenus lists the quick fixes of the drafted declarations in the latest buffer, the nearest to its last edit first.
func (s *server) prepareMenus(ctx context.Context, v *view) error {
	b := v.buffers[v.latest]
	if b == nil || b.lost != nil {
		return nil
	}
	r := s.read(v)
	found, _ := r.findings(b.path) // its diagnostic says why there are none
	var spent time.Duration
	for _, lack := range b.nearestFirst(r.missingNotices(b.path)) {
		here := findingsAt(found, b, b.mapper.Range(lack.Span))
		if _, kept := s.keptMenu(r, here); kept {
			continue
		}
		err := s.lane.Do(ctx, func(ctx context.Context) error {
			defer func(start time.Time) { spent += time.Since(start) }(time.Now())
			_, err := s.menu(ctx, r, b, here)
			return err
		})
		if err != nil || spent > menuBudget {
			return err
		}
	}
	return nil
}

// nearestFirst sorts findings by their distance from the last edit, where the user most likely is.
func (b *buffer) nearestFirst(found []rules.Finding) []rules.Finding {
	edited := b.mapper.Offset(b.edited)
	distance := func(f rules.Finding) int { return max(f.Decl.Span.Start-edited, edited-f.Decl.Span.End, 0) }
	slices.SortStableFunc(found, func(x, y rules.Finding) int { return distance(x) - distance(y) })
	return found
}
