//go:build unix

package process

import (
	"context"
	"syscall"
	"time"
)

const pollInterval = 3 * time.Second

// isOurs sends the null signal, which only checks that the process exists and could be signalled.
func isOurs(pid int) bool { return syscall.Kill(pid, 0) == nil }

func poller(pid int) func(context.Context) bool {
	return func(ctx context.Context) bool {
		for isOurs(pid) {
			select {
			case <-time.After(pollInterval):
			case <-ctx.Done():
				return false
			}
		}
		return true
	}
}
