//go:build unix && !linux

package process

import "context"

func waiter(pid int) (gone func(context.Context) bool, ok bool) { return poller(pid), isOurs(pid) }
