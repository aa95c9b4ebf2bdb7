package main

import (
	"fmt"
	"slices"
	"time"
)

// percentile takes a share such as 0.5 or 0.95.
func percentile(times []time.Duration, share float64) time.Duration {
	return slices.Sorted(slices.Values(times))[min(int(share*float64(len(times))), len(times)-1)]
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

func milliseconds(d time.Duration) string {
	if d >= 100*time.Millisecond {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.3g ms", ratio(d, time.Millisecond))
}
