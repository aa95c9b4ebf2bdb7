package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"solnotice/inference"
	"solnotice/internal/testkit"
	"solnotice/models"
)

type devicesJSON struct {
	Device    string
	Providers map[string]int
	Timings   []inference.Timing
}

func TestASoftwareGPURunsWhenNamedAndLosesTheTiming(t *testing.T) {
	many := header + "contract Many {\n" + strings.Repeat("    function pause() external {}\n", worthTimingDevices) + "}\n"
	s := newShell(t, testkit.Sources{"Vault.sol": vault, "Many.sol": many}).with(testkit.SoftwareGPU(t)...).with("XDG_CACHE_HOME=" + t.TempDir())
	doctor := func(args ...string) devicesJSON {
		return decode[devicesJSON](t, s.run(0, append([]string{"doctor", "Vault.sol", "--format", "json"}, args...)...))
	}
	equal(t, "a small job's noise", s.run(0, "suggest", "Vault.sol", "--format", "json").stderr, "")
	named := doctor("--device", "webgpu")
	if named.Device != "webgpu" || named.Providers["WebGpuExecutionProvider"] <= named.Providers["CPUExecutionProvider"] || named.Timings != nil {
		t.Errorf("got %+v", named)
	}

	equal(t, "a large job's noise", s.run(0, "suggest", "Many.sol", "--format", "json").stderr, "")
	auto := doctor()
	if auto.Device != "cpu" || len(auto.Providers) != 1 || auto.Providers["CPUExecutionProvider"] == 0 || len(auto.Timings) == 0 {
		t.Errorf("got %+v", auto)
	}
	s.run(0, "suggest", "Many.sol")
	equal(t, "timings after another large job", doctor().Timings, auto.Timings)
}

func TestTimingAMachineWithNoGPU(t *testing.T) {
	s := newShell(t, nil).with(testkit.NoGPU(t)...).with("XDG_CACHE_HOME=" + t.TempDir())
	contains(t, s.run(0, "doctor").stdout, "CPUExecutionProvider", "--time-devices")
	contains(t, s.run(0, "doctor", "--time-devices").stdout, "no GPU")
	contains(t, s.run(0, "doctor").stdout, "no GPU")
}

// oldRuntime answers as ONNX Runtime 1.16 does: with its version, and with no newer API.
const oldRuntime = `
static const void *api(unsigned version) { return 0; }
static const char *version(void) { return "1.16.3"; }
static const void *base[] = {api, version};
const void *OrtGetApiBase(void) { return base; }
`

func TestARuntimeThatCannotServeNamesTheCureAndFindingsGoOn(t *testing.T) {
	s := newShell(t, testkit.Sources{"Vault.sol": vault, "old.c": oldRuntime, "other.c": "int other;"})
	for _, name := range []string{"old", "other"} {
		s.pipe(0, "", testkit.Tool(t, "cc"), "-shared", "-fPIC", "-o", name+".so", name+".c")
	}
	for library, fault := range map[string]string{
		"old.so": "ONNX Runtime 1.16.3 at", "other.so": "cannot load ONNX Runtime", "old.c": "cannot load ONNX Runtime", "none.so": "is not at",
	} {
		s := s.with("SOLNOTICE_ORT_LIBRARY=" + s.path(library))
		for _, command := range []string{"suggest", "doctor"} {
			contains(t, s.run(2, command).stderr, fault, library, "make build", "SOLNOTICE_ORT_LIBRARY", "1.24 or later")
		}
		equal(t, "findings", s.findings(1), vaultFindings("Vault.sol"))
	}
}

func TestOneWrongBitInTheModelNamesTheCureAndFindingsGoOn(t *testing.T) {
	binary, err := os.ReadFile(testkit.Binary(t))
	must(t, err)
	weights := models.Shipped().Weights
	binary[bytes.Index(binary, weights[:1024])+len(weights)/2] ^= 1
	damaged := filepath.Join(t.TempDir(), "solnotice")
	must(t, os.WriteFile(damaged, binary, 0o700))

	s := newShell(t, testkit.Sources{"Vault.sol": vault})
	for _, command := range []string{"suggest", "doctor"} {
		contains(t, s.pipe(2, "", damaged, command).stderr, "weights.bin is damaged", "install solnotice again")
	}
	equal(t, "findings", s.pipe(1, "", damaged, "check").stdout, s.run(1, "check").stdout)
}
