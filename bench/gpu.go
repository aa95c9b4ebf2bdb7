package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"runtime"
	"slices"
	"time"

	"solnotice/inference"
	"solnotice/inference/onnx"
)

func init() { groups["gpu"] = measureDevices }

const (
	// patience spares a software adapter the large batches, which would take it many minutes.
	patience = 250 * time.Millisecond
	// A GPU is measured against this many cores, whatever the machine has.
	baselineCores = 2
)

func measureDevices(ctx context.Context) ([]row, error) {
	if err := useBuiltRuntime(); err != nil {
		return nil, err
	}
	cores := min(runtime.GOMAXPROCS(0), baselineCores)
	all := runtime.GOMAXPROCS(cores)
	cpu, err := inference.TimeDevice(ctx, onnx.CPU, time.Hour)
	if runtime.GOMAXPROCS(all); err != nil {
		return nil, err
	}
	var gpus []inference.Timing
	for _, device := range onnx.GPUs {
		gpu, err := inference.TimeDevice(ctx, device, patience)
		if errors.Is(err, onnx.ErrUnavailable) {
			log.Printf("%s is not available", device)
			continue
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", device, err)
		}
		gpus = append(gpus, gpu)
	}
	if len(gpus) == 0 {
		gpus = []inference.Timing{{Device: "no GPU"}}
	}
	var rows []row
	for _, gpu := range gpus {
		for _, size := range inference.TimedJobs {
			r := row{
				work: fmt.Sprintf("%s, batch %d", gpu.Device, size), beside: fmt.Sprintf("%d CPU cores", cores), goal: "faster",
				measured: fmt.Sprintf("%s; the CPU takes %s a draft", cmp.Or(gpu.Problem, "not run"), milliseconds(cpu.Draft[size])),
			}
			goal := 1.0
			if size == slices.Max(inference.TimedJobs) {
				goal, r.goal = 10, "10× the rate"
			}
			if took, ok := gpu.Draft[size]; ok {
				gain := ratio(cpu.Draft[size], took)
				r.measured = fmt.Sprintf("%s a draft against %s: %.2f× the rate", milliseconds(took), milliseconds(cpu.Draft[size]), gain)
				r.met = gain >= goal
			}
			rows = append(rows, r)
		}
	}
	return rows, nil
}
