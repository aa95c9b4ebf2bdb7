package inference

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"solnotice/inference/onnx"
	"solnotice/internal/testkit/snippet"
	"solnotice/models"
)

func TestAutoTakesTheDeviceThatEndsTheJobFirst(t *testing.T) {
	const ms = time.Millisecond
	cpu := Timing{Device: onnx.CPU, Start: 200 * ms, Draft: map[int]time.Duration{1: 15 * ms, 32: 5 * ms, 512: 5 * ms}}
	wide := Timing{Device: "cuda", Start: 2000 * ms, Draft: map[int]time.Duration{1: 40 * ms, 32: 2 * ms, 512: ms / 2}}
	quick := Timing{Device: "webgpu", Start: 2000 * ms, Draft: map[int]time.Duration{1: 8 * ms, 32: 2 * ms, 512: ms}}
	software := Timing{Device: "webgpu", Start: 5000 * ms, Draft: map[int]time.Duration{1: 900 * ms}}
	broken := quick
	broken.Problem = "lost"
	for _, c := range []struct {
		timings []Timing
		inputs  int
		want    string
	}{
		{nil, 5000, onnx.CPU},
		{[]Timing{quick}, 5000, onnx.CPU},
		{[]Timing{wide, cpu}, 1, onnx.CPU},
		{[]Timing{wide, cpu}, 100, onnx.CPU},
		{[]Timing{wide, cpu}, 5000, "cuda"},
		{[]Timing{quick, wide, cpu}, 1, "webgpu"},
		{[]Timing{quick, wide, cpu}, 5000, "cuda"},
		{[]Timing{software, cpu}, 1, onnx.CPU},
		{[]Timing{software, cpu}, 5000, onnx.CPU},
		{[]Timing{broken, cpu}, 5000, onnx.CPU},
	} {
		if got := fastest(c.timings, c.inputs); got != c.want {
			t.Errorf("%d inputs with %v: got %s, want %s", c.inputs, c.timings, got, c.want)
		}
	}
}

func TestEachDamagedFileOfTheModelNamesTheCure(t *testing.T) {
	p, decl := snippet.First(t, "function pause() external {}")
	for name := range models.Shipped().Files() {
		model := models.Shipped()
		data := model.Files()[name]
		*data = (*data)[:len(*data)/2]
		_, err := newTestDrafter(t, Options{Model: model}).Draft(t.Context(), p, decl)
		if err == nil || !strings.Contains(err.Error(), name+" is damaged") || !strings.Contains(err.Error(), "install solnotice again") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestBatchesHoldEachSourceOnceWithinTheirRoomAndShare(t *testing.T) {
	for _, c := range []struct {
		lengths     []int
		room, cores int
		want        [][]int
	}{
		{[]int{3, 200, 4, 5, 3, 4, 3}, 2 * (5 + sentenceRoom), 1, [][]int{{1}, {3, 2}, {5, 0}, {4, 6}}},
		{slices.Repeat([]int{3}, 11), cpuBatchRoom, 1, [][]int{{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}}},
		{slices.Repeat([]int{3}, 11), cpuBatchRoom, 2, [][]int{{0, 1, 2, 3, 4, 5}, {6, 7, 8, 9}, {10}}},
	} {
		var sources, got [][]int
		for _, length := range c.lengths {
			sources = append(sources, make([]int, length))
		}
		for q := newQueue(sources); !q.empty(); {
			batch, _ := q.take(c.room, c.cores)
			got = append(got, batch)
		}
		if !slices.EqualFunc(got, c.want, slices.Equal) {
			t.Errorf("%v on %d cores: got %v, want %v", c.lengths, c.cores, got, c.want)
		}
	}
}

func TestAPanicInParallelWorkReachesTheCaller(t *testing.T) {
	defer func() {
		if fault, _ := recover().(error); fault == nil || !strings.Contains(fault.Error(), "oops") {
			t.Errorf("recovered %v", fault)
		}
	}()
	_ = inParallel(t.Context(), 2, func(context.Context) error { panic("oops") })
}
