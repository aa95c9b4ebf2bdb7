// Package onnx runs the network through ONNX Runtime. It is the only package that knows the runtime.
package onnx

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/Masterminds/semver/v3"
	ort "github.com/yalue/onnxruntime_go"
)

// LibraryVariable names the environment variable that chooses another runtime library, such as a CUDA build.
const LibraryVariable = "SOLNOTICE_ORT_LIBRARY"

// Library returns the path of the runtime library. It is always absolute or the user's own choice,
// so that a repository cannot plant one in the working directory.
func Library() (string, error) {
	if path := os.Getenv(LibraryVariable); path != "" {
		return filepath.Abs(path)
	}
	binary, err := os.Executable()
	if err != nil {
		return "", err
	}
	if binary, err = filepath.EvalSymlinks(binary); err != nil {
		return "", err
	}
	name := "libonnxruntime.so"
	switch runtime.GOOS {
	case "darwin":
		name = "libonnxruntime.dylib"
	case "windows":
		name = "onnxruntime.dll"
	}
	return filepath.Join(filepath.Dir(binary), "..", "lib", "solnotice", name), nil
}

// apiVersion is the C API that the binding asks for. ONNX Runtime 1.N has the versions up to N.
const apiVersion = 24

var starting sync.Mutex

// Start loads the runtime library, once for the process, and returns its version. A failure can be tried again.
func Start() (string, error) {
	starting.Lock()
	defer starting.Unlock()
	if ort.IsInitialized() {
		return ort.GetVersion(), nil
	}
	cure := fmt.Sprintf("run `make build` in solnotice's source folder, or set %s to an ONNX Runtime library, 1.%d or later", LibraryVariable, apiVersion)
	path, err := Library()
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("drafting needs ONNX Runtime, which is not at %s: %s", path, cure)
	}
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return "", err
	}
	err = withLibrary(path, func(version string) error {
		if v, err := semver.NewVersion(version); err == nil && v.Major() == 1 && v.Minor() < apiVersion {
			return fmt.Errorf("ONNX Runtime %s at %s is too old", version, path)
		}
		ort.SetSharedLibraryPath(path)
		if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
			return fmt.Errorf("cannot load ONNX Runtime from %s (%w)", path, err)
		}
		return nil
	})
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, cure)
	}
	return ort.GetVersion(), errors.Join(ort.DisableTelemetry(), useHugePages())
}
