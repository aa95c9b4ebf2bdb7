// Package idle runs work that nobody is waiting for, only while no other work needs the processor.
package idle

import (
	"context"
	"sync"
)

// Lane runs one idle job at a time. The zero value is ready, and it is safe for concurrent use.
type Lane struct {
	mu        sync.Mutex
	urgent    int                // how many have claimed the lane
	interrupt context.CancelFunc // of the running job, or nil
	freed     chan struct{}      // closed when a claim or a job ends; nil while nobody waits
}

// Claim interrupts the running job without waiting for it, and holds back all jobs until release is called.
func (l *Lane) Claim() (release func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.urgent++
	if l.interrupt != nil {
		l.interrupt()
	}
	return func() { l.free(func() { l.urgent-- }) }
}

// Do runs a job when the lane is free, and again for as long as it fails because it was interrupted.
func (l *Lane) Do(ctx context.Context, job func(context.Context) error) error {
	for ctx.Err() == nil {
		if done, err := l.try(ctx, job); done {
			return err
		}
	}
	return ctx.Err()
}

// try runs the job, or else waits for the lane to change.
func (l *Lane) try(ctx context.Context, job func(context.Context) error) (done bool, err error) {
	turn, interrupt := context.WithCancel(ctx)
	defer interrupt()
	if freed := l.enter(interrupt); freed != nil {
		select {
		case <-freed:
		case <-ctx.Done():
		}
		return false, nil
	}
	defer l.free(func() { l.interrupt = nil })
	err = job(turn)
	return err == nil || turn.Err() == nil, err
}

// enter takes the lane, or returns a channel to wait on.
func (l *Lane) enter(interrupt context.CancelFunc) <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.urgent == 0 && l.interrupt == nil {
		l.interrupt = interrupt
		return nil
	}
	if l.freed == nil {
		l.freed = make(chan struct{})
	}
	return l.freed
}

func (l *Lane) free(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
	if l.freed != nil {
		close(l.freed)
		l.freed = nil
	}
}
