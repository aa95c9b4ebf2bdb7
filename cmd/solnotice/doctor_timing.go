package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"solnotice/cmd/solnotice/report"
	"solnotice/cmd/solnotice/terminal"
	"solnotice/inference"
	"solnotice/inference/onnx"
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

// worthTiming is false for the other generators, which give the model one function at a time.
func worthTiming(options inference.Options, functions int) bool {
	return options.Device == inference.Auto && options.Generator == inference.ByModel && functions >= worthTimingDevices && inference.Timings() == nil
}

// timeDevicesAside keeps a driver's warnings, memory and crashes out of this process. If it fails, auto is the CPU.
func timeDevicesAside(ctx context.Context) {
	binary, err := os.Executable()
	library, libraryErr := onnx.Library()
	if err != nil || libraryErr != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, longestTiming)
	defer cancel()
	bar := terminal.NewProgress(os.Stderr, "Timing devices", 1)
	defer bar.Close()
	child := exec.CommandContext(ctx, binary, "doctor", "--"+timeDevicesFlag)
	// A system may look for a missing driver in the working folder, where a repository could have put one.
	child.Dir = filepath.Dir(binary)
	child.Env = append(child.Environ(), onnx.LibraryVariable+"="+library)
	_ = child.Run()
}
