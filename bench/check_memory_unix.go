//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakResident is in MiB. Linux starts a child's count at its parent's size, so it can overstate a small process.
func peakResident(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak / (1 << 20)
	}
	return peak / (1 << 10)
}
