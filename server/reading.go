package server

import (
	"slices"
	"sync"

	"solnotice/analysis/rules"
	"solnotice/analysis/workspace"
)

// reading is what has been worked out for one view. Diagnostics, background work and quick requests share it, so a
// keystroke costs one check. Commands take a snapshot of their own, which sees even what no watcher has reported.
type reading struct {
	once     sync.Once
	snapshot *workspace.Snapshot
	checks   sync.Map // from a path to its func() ([]rules.Finding, error)
	menus    sync.Map // from menuKey to rpc.Encoded
}

func (s *server) read(v *view) *reading {
	v.reading.once.Do(func() { v.reading.snapshot = s.snapshot(v) })
	return v.reading
}

// findings are shared, so the caller must not change them.
func (r *reading) findings(path string) ([]rules.Finding, error) {
	check, ok := r.checks.Load(path)
	if !ok {
		check, _ = r.checks.LoadOrStore(path, sync.OnceValues(func() ([]rules.Finding, error) { return findings(r.snapshot, path) }))
	}
	return check.(func() ([]rules.Finding, error))()
}

func (r *reading) missingNotices(path string) []rules.Finding {
	found, _ := r.findings(path) // its diagnostic says why there are none
	return slices.DeleteFunc(slices.Clone(found), func(f rules.Finding) bool { return !lacksNotice(f) })
}
