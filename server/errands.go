package server

import "sync"

// errands knows the background jobs that wait on the editor or the model. It holds one of each kind and the next.
type errands struct {
	queueing sync.Mutex
	next     map[string]func() // a kind is listed while a job of it runs
}

// errand runs a job in the background after the last of its kind, and in place of any that has not started.
func (s *server) errand(kind string, job func()) {
	s.queueing.Lock()
	defer s.queueing.Unlock()
	_, running := s.next[kind]
	if s.next[kind] = job; running {
		return
	}
	s.background.Go(func() {
		for job := s.takeErrand(kind); job != nil; job = s.takeErrand(kind) {
			job()
		}
	})
}

func (e *errands) takeErrand(kind string) func() {
	e.queueing.Lock()
	defer e.queueing.Unlock()
	job := e.next[kind]
	if e.next[kind] = nil; job == nil {
		delete(e.next, kind)
	}
	return job
}
