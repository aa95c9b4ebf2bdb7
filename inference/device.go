package inference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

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
	e, device := d.engine, cmp.Or(device, d.options.Device)
	e.inUse.RLock()
	unchanged := e.options.Device == device
	e.inUse.RUnlock()
	if unchanged {
		return nil
	}
	e.inUse.Lock()
	defer e.inUse.Unlock()
	if e.network != nil {
		e.network.Close()
	}
	e.network, e.options.Device = nil, device
	return nil
}
