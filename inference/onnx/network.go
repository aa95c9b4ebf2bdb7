package onnx

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	ort "github.com/yalue/onnxruntime_go"

	"solnotice/models"
)

// Options says where and how the network runs.
type Options struct {
	Device  string
	Threads int    // for one matrix product; 0 chooses
	Profile string // a folder that receives the runtime's profiles on Close
}

// maxThreads is where matrices this small stop gaining, and leaves a large machine to its user.
const maxThreads = 4

// Network is a loaded model. It is safe for concurrent use.
type Network struct {
	Device   string
	Manifest models.Manifest

	encoder, decoder *ort.DynamicAdvancedSession
}

func cacheNames(kind string, layers int) []string {
	var names []string
	for i := range layers {
		names = append(names, kind+"_keys_"+strconv.Itoa(i), kind+"_values_"+strconv.Itoa(i))
	}
	return names
}

// Load starts the runtime if need be, and loads a model on a device.
func Load(model *models.Model, options Options) (*Network, error) {
	if _, err := Start(); err != nil {
		return nil, err
	}
	manifest, err := model.Verify()
	if err != nil {
		return nil, err
	}
	options.Device = resolve(options.Device)
	n := &Network{Device: options.Device, Manifest: manifest}
	layers := manifest.Config.DecoderLayers
	memory := slices.Concat([]string{"mask", "pointer_keys"}, cacheNames("source", layers), []string{"source_ids", "source_rows"})
	if n.encoder, err = session("encoder", model.Encoder, []string{"source"}, memory, options); err != nil {
		return nil, err
	}
	inputs := slices.Concat([]string{"tokens", "parents"}, cacheNames("past", layers), memory)
	outputs := append([]string{"generate", "copy"}, cacheNames("present", layers)...)
	if n.decoder, err = session("decoder", model.Decoder, inputs, outputs, options); err != nil {
		return nil, errors.Join(err, n.encoder.Destroy())
	}
	return n, nil
}

func session(name string, graph []byte, inputs, outputs []string, options Options) (*ort.DynamicAdvancedSession, error) {
	settings, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = settings.Destroy() }()
	if options.Threads == 0 {
		options.Threads = min(runtime.GOMAXPROCS(0), maxThreads)
	}
	err = errors.Join(
		settings.SetIntraOpNumThreads(options.Threads),
		settings.SetMemPattern(false), // shapes never repeat, so the patterns would only pile up
		settings.AddSessionConfigEntry("session.intra_op.allow_spinning", "0"),
		useDevice(settings, options.Device),
	)
	if err == nil && options.Profile != "" {
		err = settings.EnableProfiling(filepath.Join(options.Profile, name))
	}
	if err != nil {
		return nil, err
	}
	s, err := ort.NewDynamicAdvancedSessionWithONNXData(graph, inputs, outputs, settings)
	if err != nil {
		return nil, fmt.Errorf("cannot load the model's %s on device %s: %w", name, options.Device, err)
	}
	return s, nil
}

// Close frees the network. No decoding may be under way.
func (n *Network) Close() { _, _ = n.encoder.Destroy(), n.decoder.Destroy() }
