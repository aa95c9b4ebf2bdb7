package process

import (
	"context"
	"os"

	"golang.org/x/sys/unix"
)

// waiter sleeps on a pidfd, which becomes readable when its process ends. Kernels before 5.10 are polled.
func waiter(pid int) (gone func(context.Context) bool, ok bool) {
	if !isOurs(pid) {
		return nil, false
	}
	fd, err := unix.PidfdOpen(pid, unix.PIDFD_NONBLOCK)
	if err != nil {
		return poller(pid), true
	}
	return func(ctx context.Context) bool {
		file := os.NewFile(uintptr(fd), "pidfd")
		context.AfterFunc(ctx, func() { _ = file.Close() })
		raw, err := file.SyscallConn()
		return err == nil && raw.Read(func(fd uintptr) bool {
			ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
			return ready > 0
		}) == nil
	}, true
}
