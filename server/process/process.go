// Package process learns when another process ends.
package process

import "context"

// Watch calls ended once a process is gone, unless ctx ends first. It reports false, and does nothing, if the number
// names no living process of this user: it then comes from another machine or container, and means nothing here.
func Watch(ctx context.Context, pid int, ended func()) bool {
	if pid <= 0 {
		return false
	}
	gone, ok := waiter(pid)
	if ok {
		go func() {
			if gone(ctx) && ctx.Err() == nil {
				ended()
			}
		}()
	}
	return ok
}
