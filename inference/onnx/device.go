package onnx

import (
	"errors"
	"fmt"

	ort "github.com/yalue/onnxruntime_go"
)

// CPU is the device that is always there.
const CPU = "cpu"

// GPUs lists the other devices.
var GPUs = []string{"webgpu", "cuda", "coreml", "directml"}

// ErrUnavailable is the error of a device that this machine or this runtime lacks.
var ErrUnavailable = errors.New("is not available")

func useDevice(options *ort.SessionOptions, device string) error {
	var err error
	switch device {
	case CPU:
		return options.AddSessionConfigEntry("session.use_env_allocators", "1") // the one of useHugePages
	case "webgpu":
		err = options.AppendExecutionProvider("WebGPU", nil)
	case "cuda":
		var cuda *ort.CUDAProviderOptions
		if cuda, err = ort.NewCUDAProviderOptions(); err == nil {
			err = errors.Join(options.AppendExecutionProviderCUDA(cuda), cuda.Destroy())
		}
	case "coreml":
		err = options.AppendExecutionProviderCoreMLV2(nil)
	case "directml":
		err = options.AppendExecutionProviderDirectML(0)
	default:
		return fmt.Errorf("unknown device %q", device)
	}
	if err != nil {
		return fmt.Errorf("device %s %w: use --device auto, or check its driver and that %s names a runtime built for it (%w)",
			device, ErrUnavailable, LibraryVariable, err)
	}
	return nil
}
