package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func vulkan(driver string) []string {
	return []string{"VK_ICD_FILENAMES=" + driver, "LD_LIBRARY_PATH=" + filepath.Join(Root(), ".tools", "env", "lib")}
}

// SoftwareGPU returns the environment in which WebGPU runs on Mesa's software Vulkan device.
func SoftwareGPU(t testing.TB) []string {
	t.Helper()
	drivers, _ := filepath.Glob(filepath.Join(Root(), ".tools", "env", "share", "vulkan", "icd.d", "lvp_icd*.json"))
	if len(drivers) == 0 {
		t.Fatal("the software Vulkan device is not installed: run make test")
	}
	return vulkan(drivers[0])
}

// NoGPU returns the environment in which WebGPU finds no adapter.
func NoGPU(t testing.TB) []string { return vulkan(filepath.Join(t.TempDir(), "none.json")) }

// InChild runs the test again in a process with more in its environment, since libraries read theirs once.
// It reports whether this is that process.
func InChild(t *testing.T, environment ...string) bool {
	t.Helper()
	const mark = "SOLNOTICE_TEST_CHILD"
	if os.Getenv(mark) != "" {
		return true
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = slices.Concat(os.Environ(), environment, []string{mark + "=1"})
	if output, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return false
}
