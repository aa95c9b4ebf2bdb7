package main

import (
	"context"
	"os"
	"os/exec"
	"time"

	"solnotice/cmd/solnotice/report"
	"solnotice/cmd/solnotice/terminal"
	"solnotice/inference"
)

const (
	timeDevicesFlag = "time-devices"
	// A smaller job is over on the CPU before a timing would be.
	worthTimingDevices = 2000
	longestTiming      = time.Minute
)

func runTimeDevices(ctx context.Context, format string) error {
	timings, err := inference.TimeDevices(ctx)
	if err != nil {
		return err
	}
	if format == formatJSON {
		return printResult(asJSON(map[string]any{"timings": timings}))
	}
	return printResult(report.Timings(timings).Text)
}

// timeDevicesAside keeps a driver's warnings, memory and crashes out of this process. If it fails, auto is the CPU.
func timeDevicesAside(ctx context.Context) {
	binary, err := os.Executable()
	if err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, longestTiming)
	defer cancel()
	bar := terminal.NewProgress(os.Stderr, "Timing devices", 1)
	defer bar.Close()
	_ = exec.CommandContext(ctx, binary, "doctor", "--"+timeDevicesFlag).Run()
}
