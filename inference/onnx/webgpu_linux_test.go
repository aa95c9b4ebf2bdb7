package onnx_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"solnotice/inference/beam"
	"solnotice/inference/onnx"
	"solnotice/internal/testkit"
	"solnotice/models"
)

// rounding is how far the CPU's 8-bit activations may move a sentence's log probability: about 0.1 is usual.
const rounding = 0.5

func TestWebGPUGivesTheCPUsSentences(t *testing.T) {
	if !testkit.InChild(t, testkit.SoftwareGPU(t)...) {
		return
	}
	profiles, sources := t.TempDir(), samples(t)[2:]
	cpu := load(t, models.Shipped(), onnx.Options{Device: onnx.CPU})
	gpu := load(t, models.Shipped(), onnx.Options{Device: "webgpu", Profile: profiles})
	want, got := search(t, cpu, 4, sources...), search(t, gpu, 4, sources...)
	cpu.Close()
	gpu.Close()
	for i := range sources {
		// The same best sentence, unless the CPU itself finds two as good as each other.
		best := got[i][0]
		j := slices.IndexFunc(want[i], func(h beam.Hypothesis) bool { return slices.Equal(h.Tokens, best.Tokens) })
		if j < 0 || math.Abs(best.LogProb-want[i][j].LogProb) > rounding || want[i][0].LogProb-want[i][j].LogProb > rounding {
			t.Errorf("WebGPU wrote %v, the CPU %v", best, want[i])
		}
	}

	count := func(graph, operator string) map[string]int {
		nodes, err := onnx.ReadProfile(profiles, graph)
		if err != nil {
			t.Fatal(err)
		}
		counts := map[string]int{}
		for _, node := range nodes {
			if strings.Contains(node.Operator, operator) {
				counts[node.Provider]++
			}
		}
		return counts
	}
	for graph, operator := range map[string]string{"encoder": "MatMul", "decoder": "MatMul", "keeper": "Gather"} {
		if counts := count(graph, operator); len(counts) != 1 || counts["WebGpuExecutionProvider"] == 0 {
			t.Errorf("the %s's %s ran on %v", graph, operator, counts)
		}
	}
	if copies := count("decoder", "MemcpyToHost"); len(copies) > 0 {
		t.Errorf("a step left the device in its middle: %v", copies)
	}
}
