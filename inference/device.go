package inference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"solnotice/inference/onnx"
)

// Auto is the device that its timings say will end the job first. Without timings it is the CPU.
const Auto = "auto"

// Devices lists the values of Options.Device. The first is the default.
var Devices = slices.Concat([]string{Auto, onnx.CPU}, onnx.GPUs)

func checkDevice(device string) error {
	if device != "" && !slices.Contains(Devices, device) {
		return fmt.Errorf("unknown device %q: use one of %s", device, strings.Join(Devices, ", "))
	}
	return nil
}

// UseDevice moves the model, which loads there on next need. "" is the device that New was given.
// A change waits for the batches under way.
func (d *Drafter) UseDevice(device string) error {
	if err := checkDevice(device); err != nil {
		return err
	}
	e, device := d.engine, cmp.Or(device, d.options.Device, Auto)
	e.inUse.RLock()
	unchanged := e.device == device
	e.inUse.RUnlock()
	if unchanged {
		return nil
	}
	e.inUse.Lock()
	defer e.inUse.Unlock()
	e.unload()
	e.device, e.gpuFailed = device, false
	return nil
}
