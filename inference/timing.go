package inference

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/inference/beam"
	"solnotice/inference/features"
	"solnotice/inference/onnx"
	"solnotice/inference/tokens"
	"solnotice/models"
)

// TimedJobs lists how many functions are drafted at once in a timing.
var TimedJobs = []int{1, 32, 512}

// Timing is how fast one device drafts.
type Timing struct {
	Device string `json:"device"`
	// Start is the time to load the model and write one token, which compiles a GPU's programs.
	Start time.Duration `json:"start_ns"`
	// Draft is the time for each draft, by the size of the job. A slow device lacks the larger jobs.
	Draft   map[int]time.Duration `json:"draft_ns"`
	Problem string                `json:"problem"`
}

// estimate takes the rate of the largest timed job that is no larger than this one.
// Single drafts come from an editor, which loads the model once for many.
func (t Timing) estimate(inputs int) (time.Duration, bool) {
	for _, size := range slices.Backward(slices.Sorted(maps.Keys(t.Draft))) {
		if inputs == 1 && size == 1 {
			return t.Draft[1], true
		} else if size <= inputs {
			return t.Start + time.Duration(inputs)*t.Draft[size], true
		}
	}
	return 0, false
}

// fastest leaves the CPU only for a clear gain, since a timing is taken once and may have been disturbed.
func fastest(timings []Timing, inputs int) string {
	const clearGain = 0.8
	best, least := onnx.CPU, time.Duration(0)
	for _, t := range timings {
		if t.Device == onnx.CPU {
			estimate, _ := t.estimate(inputs)
			least = time.Duration(clearGain * float64(estimate))
		}
	}
	for _, t := range timings {
		if estimate, ok := t.estimate(inputs); ok && t.Problem == "" && estimate < least {
			best, least = t.Device, estimate
		}
	}
	return best
}

//go:embed timing.sol
var timingSample string

func sampleQueries(e *engine, count int) ([]beam.Query, error) {
	vocabulary, err := e.vocabulary()
	if err != nil {
		return nil, err
	}
	file, err := syntax.Parse("timing.sol", timingSample)
	if err != nil {
		return nil, err
	}
	var queries []beam.Query
	p := program.Single(file)
	for decl := range file.All() {
		if decl.Kind == syntax.Function {
			input, _ := features.Extract(p, decl)
			queries = append(queries, beam.Query{Source: vocabulary.Source(input.Words)})
		}
	}
	return slices.Repeat(queries, count/len(queries)+1)[:count], nil
}

// TimeDevice drafts sample functions with the shipped model, as a job of each size would, and with nothing remembered.
// It tries no larger job once a draft has taken longer than patience. A device that is not there is onnx.ErrUnavailable.
func TimeDevice(ctx context.Context, device string, patience time.Duration) (Timing, error) {
	const leastTimed = 8 // single drafts, one of each sample
	timing := Timing{Device: device, Draft: map[int]time.Duration{}}
	e, err := newEngine(models.Shipped(), device, false)
	if err != nil {
		return timing, err
	}
	defer e.close()
	e.noFallback = true
	queries, err := sampleQueries(e, slices.Max(TimedJobs))
	if err != nil {
		return timing, err
	}
	draft := func(queries []beam.Query, size int) (time.Duration, error) {
		began := time.Now()
		for job := range slices.Chunk(queries, size) {
			if err := e.search(ctx, job, func(int, []beam.Hypothesis) {}); err != nil {
				return 0, err
			}
		}
		return time.Since(began) / time.Duration(len(queries)), nil
	}
	// One token first, which is all that a software adapter gets.
	probe := []beam.Query{{Source: queries[0].Source, Forced: []int{tokens.End}}}
	var warm time.Duration
	for _, took := range []*time.Duration{&timing.Start, &warm} {
		if *took, err = draft(probe, 1); err != nil {
			return timing, err
		}
	}
	if warm > patience {
		timing.Problem = fmt.Sprintf("too slow: %v for a draft's first token", warm.Round(time.Millisecond))
		return timing, nil
	}
	for _, size := range TimedJobs {
		// The better of two, since the first meets new shapes.
		first, err := draft(queries[:max(size, leastTimed)], size)
		second, errAgain := draft(queries[:max(size, leastTimed)], size)
		if err := errors.Join(err, errAgain); err != nil {
			return timing, err
		}
		if timing.Draft[size] = min(first, second); timing.Draft[size] > patience {
			break
		}
	}
	return timing, nil
}

// TimeDevices times each GPU that is there, and the CPU if one of them could beat it, and saves the timings for Auto.
// Drivers may print warnings, take much memory or crash, so it wants a process of its own.
func TimeDevices(ctx context.Context) ([]Timing, error) {
	const patience = 250 * time.Millisecond // many times what a CPU takes, and less than a software adapter does
	if _, err := onnx.Start(); err != nil {
		return nil, err
	}
	// If a driver ends the process, the CPU is chosen and the timing is not tried again unasked.
	timings := []Timing{}
	if err := saveTimings(timings); err != nil {
		return nil, err
	}
	for _, device := range slices.Concat(onnx.GPUs, []string{onnx.CPU}) {
		if device == onnx.CPU && !slices.ContainsFunc(timings, func(t Timing) bool { return t.Problem == "" }) {
			break
		}
		timing, err := TimeDevice(ctx, device, patience)
		if errors.Is(err, onnx.ErrUnavailable) {
			continue
		} else if err != nil {
			timing.Problem = oneLine(err)
		}
		timings = append(timings, timing)
	}
	return timings, saveTimings(timings)
}

// timingsFile is named for all that a timing depends on, but for the GPU and its driver, which only loading them shows.
func timingsFile(model *models.Model) (string, error) {
	folder, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	library, err := onnx.Library()
	if err != nil {
		return "", err
	}
	info, err := os.Stat(library)
	if err != nil {
		return "", err
	}
	host, _ := os.Hostname()
	key := sha256.Sum256(fmt.Append(nil, host, runtime.NumCPU(), library, info.Size(), string(model.ManifestJSON)))
	return filepath.Join(folder, "solnotice", fmt.Sprintf("devices-%x.json", key[:8])), nil
}

func saveTimings(timings []Timing) error {
	path, err := timingsFile(models.Shipped())
	if err != nil {
		return err
	}
	data, err := json.Marshal(timings)
	return errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
}

// savedTimings is nil if none have been taken, or they cannot be read.
func savedTimings(model *models.Model) []Timing {
	path, err := timingsFile(model)
	if err != nil {
		return nil
	}
	var timings []Timing
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &timings) != nil {
		return nil
	}
	return timings
}

// Timings returns what TimeDevices saved. It is nil before that, and empty on a machine with no GPU.
func Timings() []Timing { return savedTimings(models.Shipped()) }
