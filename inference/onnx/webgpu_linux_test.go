package onnx_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"solnotice/inference/onnx"
	"solnotice/internal/testkit"
	"solnotice/models"
)

func vulkan(driver string) []string {
	return []string{"VK_ICD_FILENAMES=" + driver, "LD_LIBRARY_PATH=" + filepath.Join(testkit.Root(), ".tools", "env", "lib")}
}

func TestWebGPUGivesTheCPUsSentence(t *testing.T) {
	drivers, _ := filepath.Glob(filepath.Join(testkit.Root(), ".tools", "env", "share", "vulkan", "icd.d", "lvp_icd*.json"))
	if len(drivers) == 0 {
		t.Fatal("the software Vulkan device is not installed: run make test")
	}
	if !inChild(t, vulkan(drivers[0])...) {
		return
	}
	profiles := t.TempDir()
	cpu := load(t, models.Shipped(), onnx.Options{Device: "cpu"})
	gpu := load(t, models.Shipped(), onnx.Options{Device: "webgpu", Profile: profiles})
	want, got := search(t, cpu, 2, setter(t))[0][0], search(t, gpu, 2, setter(t))[0][0]
	cpu.Close()
	gpu.Close()
	if !slices.Equal(got.Tokens, want.Tokens) || math.Abs(got.LogProb-want.LogProb) > 0.1 {
		t.Errorf("WebGPU wrote %v, the CPU %v", got, want)
	}

	for _, graph := range []string{"encoder", "decoder"} {
		paths, _ := filepath.Glob(filepath.Join(profiles, graph+"*"))
		if len(paths) != 1 {
			t.Fatalf("profiles of the %s: %v", graph, paths)
		}
		data, err := os.ReadFile(paths[0])
		if err != nil {
			t.Fatal(err)
		}
		var events []struct {
			Args struct {
				Operator string `json:"op_name"`
				Provider string
			}
		}
		if err := json.Unmarshal(data, &events); err != nil {
			t.Fatal(err)
		}
		products := map[string]int{}
		for _, event := range events {
			if strings.Contains(event.Args.Operator, "MatMul") && event.Args.Provider != "" {
				products[event.Args.Provider]++
			}
		}
		if len(products) != 1 || products["WebGpuExecutionProvider"] == 0 {
			t.Errorf("the %s's matrix products ran on %v", graph, products)
		}
	}
}

func TestWithNoAdapterWebGPUIsAnErrorAndAutoIsNot(t *testing.T) {
	if !inChild(t, vulkan(filepath.Join(t.TempDir(), "none.json"))...) {
		return
	}
	if _, err := onnx.Load(models.Shipped(), onnx.Options{Device: "webgpu"}); err == nil || !strings.Contains(err.Error(), "device webgpu is not available") {
		t.Errorf("got %v", err)
	}
	network := load(t, models.Shipped(), onnx.Options{})
	defer network.Close()
	if network.Device != "cpu" || len(search(t, network, 2, setter(t))[0]) == 0 {
		t.Errorf("auto chose %s, or wrote nothing", network.Device)
	}
}
