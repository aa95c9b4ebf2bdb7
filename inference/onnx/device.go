package onnx

import (
	"errors"
	"fmt"

	ort "github.com/yalue/onnxruntime_go"
)

// Auto chooses a device and never fails for the lack of one.
const Auto = "auto"

// Devices lists the names that Options.Device takes.
var Devices = []string{Auto, "cpu", "webgpu", "cuda", "coreml", "directml"}

// resolve maps Auto to the CPU: the decoder's cache crosses to a GPU and back on every token,
// and no GPU has been measured to make up for that.
func resolve(device string) string {
	if device == Auto || device == "" {
		return "cpu"
	}
	return device
}

func useDevice(options *ort.SessionOptions, device string) error {
	var err error
	switch device {
	case "cpu":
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
		err = errors.Join(options.SetMemPattern(false), options.AppendExecutionProviderDirectML(0))
	default:
		return fmt.Errorf("unknown device %q", device)
	}
	if err != nil {
		return fmt.Errorf("device %s is not available: use --device auto, or check its driver and that %s names a runtime built for it (%w)",
			device, LibraryVariable, err)
	}
	return nil
}
