package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	ort "github.com/yalue/onnxruntime_go"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/cpu"

	"solnotice/models"
)

// Options says where and how the network runs.
type Options struct {
	Device  string // CPU, which is the default, or one of GPUs
	Cores   int    // how many the load may use
	Profile string // a folder that receives the runtime's profiles on Close
}

// Network is a loaded model. On the CPU it is safe for concurrent use, and each call takes one core.
// A GPU takes one call at a time.
type Network struct {
	Device   string
	Manifest models.Manifest

	encoder, decoder, keeper *graph
}

func layered(prefix string, layers int) []string {
	var names []string
	for i := range layers {
		names = append(names, prefix+"keys_"+strconv.Itoa(i), prefix+"values_"+strconv.Itoa(i))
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
	n := &Network{Device: cmp.Or(options.Device, CPU), Manifest: manifest}
	load := func(name string, onnx []byte, writes []string, otherOutputs int) (*graph, error) {
		settings, err := ort.NewSessionOptions()
		if err != nil {
			return nil, err
		}
		defer func() { _ = settings.Destroy() }()
		if err := errors.Join(configure(settings, options.Profile, name), useDevice(settings, n.Device)); err != nil {
			return nil, err
		}
		g, err := loadGraph(onnx, model.Weights, writes, otherOutputs, settings)
		if err != nil {
			return nil, fmt.Errorf("cannot load the model's %s on device %s: %w", name, n.Device, err)
		}
		return g, nil
	}
	graphs := model.GPU
	if n.Device == CPU {
		graphs = model.CPU
	}
	cache := layered("", manifest.Config.DecoderLayers)
	all := slices.Concat([]string{"mask", "pointer_keys"}, layered("source_", manifest.Config.DecoderLayers), cache)
	var aside errgroup.Group
	loadEncoder := func() (err error) {
		n.encoder, err = load("encoder", graphs.Encoder, all, 0)
		return err
	}
	if n.Device == CPU && options.Cores > 1 {
		aside.Go(loadEncoder)
	} else if err := loadEncoder(); err != nil {
		return nil, err
	}
	if n.decoder, err = load("decoder", graphs.Decoder, cache, 2); err == nil {
		n.keeper, err = load("keeper", model.Keeper, all, 0)
	}
	if err := cmp.Or(aside.Wait(), err); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

func configure(settings *ort.SessionOptions, profiles, name string) error {
	err := errors.Join(
		// A product takes some microseconds, less than waking a thread does. Batches run side by side instead.
		settings.SetIntraOpNumThreads(1),
		settings.SetMemPattern(false), // shapes never repeat, so the patterns would only pile up
	)
	if err == nil && !cpu.X86.HasAVX512VNNI && !cpu.X86.HasAVXVNNI {
		// Without VNNI, x86's quick product of bytes overflows. The exact one takes twice as long. Others ignore this.
		err = settings.AddSessionConfigEntry("session.x64quantprecision", "1")
	}
	if err == nil && profiles != "" {
		err = settings.EnableProfiling(filepath.Join(profiles, name))
	}
	return err
}

// Close frees the network. No decoding may be open.
func (n *Network) Close() {
	for _, g := range []*graph{n.encoder, n.decoder, n.keeper} {
		if g != nil {
			_ = g.session.Destroy() // it cannot fail on a live session
		}
	}
}
