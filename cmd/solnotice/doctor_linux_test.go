package main

import (
	"bytes"
	"io/fs"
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

func (s shell) devices(args ...string) devicesJSON {
	s.t.Helper()
	return decode[devicesJSON](s.t, s.run(0, append([]string{"doctor", "--format", "json"}, args...)...))
}

func largeAndSmallJob(t *testing.T, device []string) shell {
	many := header + "contract Many {\n" + strings.Repeat("    function pause() external {}\n", worthTimingDevices) + "}\n"
	return newShell(t, testkit.Sources{"Vault.sol": vault, "Many.sol": many}).with(device...).with("XDG_CACHE_HOME=" + t.TempDir())
}

func TestASoftwareGPURunsWhenNamedAndLosesTheTiming(t *testing.T) {
	s := largeAndSmallJob(t, testkit.SoftwareGPU(t))
	named := s.devices("--device", "webgpu")
	if named.Device != "webgpu" || named.Providers["WebGpuExecutionProvider"] <= named.Providers["CPUExecutionProvider"] || named.Timings != nil {
		t.Errorf("got %+v", named)
	}

	s.run(0, "doctor", "--time-devices") // unlike a large job's timing, it cannot run out of time
	auto := s.devices()
	if auto.Device != "cpu" || len(auto.Providers) != 1 || auto.Providers["CPUExecutionProvider"] == 0 || len(auto.Timings) == 0 {
		t.Errorf("got %+v", auto)
	}
	equal(t, "a large job's noise", s.run(0, "suggest", "Many.sol", "--format", "json").stderr, "")
	equal(t, "timings after it", s.devices().Timings, auto.Timings)
}

func TestOnlyALargeJobOfTheModelsTimesTheDevices(t *testing.T) {
	s := largeAndSmallJob(t, testkit.NoGPU(t))
	s.run(0, "suggest", "Vault.sol")
	s.run(0, "suggest", "Many.sol", "--device", "cpu")
	s.run(0, "suggest", "Many.sol", "--generator", "retrieval")
	contains(t, s.run(0, "doctor").stdout, "CPUExecutionProvider", "--time-devices")
	equal(t, "a large job's noise", s.run(0, "suggest", "Many.sol", "--format", "json").stderr, "")
	contains(t, s.run(0, "doctor").stdout, "no GPU")
}

func TestTimingsThatCannotBeReadOrSavedLeaveTheCPU(t *testing.T) {
	s := largeAndSmallJob(t, testkit.NoGPU(t))
	s = s.with("XDG_CACHE_HOME=" + s.path("cache"))
	contains(t, s.run(0, "doctor", "--time-devices").stdout, "no GPU")
	saved, err := fs.Glob(os.DirFS(s.dir), "cache/solnotice/devices-*.json")
	must(t, err)
	s.write(saved[0], `[{"device": "web`)
	if auto := s.devices(); auto.Device != "cpu" || auto.Timings != nil {
		t.Errorf("got %+v", auto)
	}

	s = s.with("XDG_CACHE_HOME=" + s.path("Vault.sol")) // not even root can make a folder there
	contains(t, s.run(2, "doctor", "--time-devices").stderr, "Vault.sol", "not a directory")
	equal(t, "a large job's noise", s.run(0, "suggest", "Many.sol", "--format", "json").stderr, "")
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
	binary[bytes.Index(binary, weights)+len(weights)/2] ^= 1
	damaged := filepath.Join(t.TempDir(), "solnotice")
	must(t, os.WriteFile(damaged, binary, 0o700))

	s := newShell(t, testkit.Sources{"Vault.sol": vault})
	for _, command := range []string{"suggest", "doctor"} {
		contains(t, s.pipe(2, "", damaged, command).stderr, "weights.bin is damaged", "install solnotice again")
	}
	equal(t, "findings", s.pipe(1, "", damaged, "check").stdout, s.run(1, "check").stdout)
}
