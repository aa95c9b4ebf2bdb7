// Package models embeds the shipped model. README.md in this folder is its card.
package models

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Model is the files of one exported model. The ONNX graphs are small, and share the weights.
type Model struct {
	ManifestJSON, Vocabulary, Weights []byte
	CPU, GPU                          Graphs
	Keeper                            []byte // the graph that drops finished sources from a batch
}

// Graphs is the network, written for one kind of device.
type Graphs struct{ Encoder, Decoder []byte }

// As byte slices, the files stay in the binary's pages and cost nothing until they are read.
var (
	//go:embed weights/manifest.json
	manifest []byte
	//go:embed weights/vocabulary.json
	vocabulary []byte
	//go:embed weights/weights.bin
	weights []byte
	//go:embed weights/encoder.cpu.onnx
	cpuEncoder []byte
	//go:embed weights/decoder.cpu.onnx
	cpuDecoder []byte
	//go:embed weights/encoder.gpu.onnx
	gpuEncoder []byte
	//go:embed weights/decoder.gpu.onnx
	gpuDecoder []byte
	//go:embed weights/keeper.onnx
	keeper []byte
)

// Shipped returns the embedded model.
func Shipped() *Model {
	return &Model{manifest, vocabulary, weights, Graphs{cpuEncoder, cpuDecoder}, Graphs{gpuEncoder, gpuDecoder}, keeper}
}

// WeightsFile is the name by which the graphs and the manifest know the weights.
const WeightsFile = "weights.bin"

// Files gives each part by the name of its file.
func (m *Model) Files() map[string]*[]byte {
	return map[string]*[]byte{
		"manifest.json": &m.ManifestJSON, "vocabulary.json": &m.Vocabulary, WeightsFile: &m.Weights, "keeper.onnx": &m.Keeper,
		"encoder.cpu.onnx": &m.CPU.Encoder, "decoder.cpu.onnx": &m.CPU.Decoder,
		"encoder.gpu.onnx": &m.GPU.Encoder, "decoder.gpu.onnx": &m.GPU.Decoder,
	}
}

// Read loads a model that train/export.py wrote to a folder.
func Read(folder string) (*Model, error) {
	m := &Model{}
	for name, data := range m.Files() {
		var err error
		if *data, err = os.ReadFile(filepath.Join(folder, name)); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Manifest describes a model.
type Manifest struct {
	Name       string
	Parameters int
	Config     struct {
		Generated     int // how many of the first tokens the generator can write
		Width         int
		DecoderLayers int `json:"decoder_layers"`
	}
	SHA256 map[string]string
}

// Verify returns the manifest, once the other files are seen to match it.
func (m *Model) Verify() (Manifest, error) {
	const cure = "install solnotice again, or in its source folder restore models/weights from git and run `make build`"
	var manifest Manifest
	if err := json.Unmarshal(m.ManifestJSON, &manifest); err != nil {
		return manifest, fmt.Errorf("the model's manifest.json is damaged (%w): %s", err, cure)
	}
	for name, data := range m.Files() {
		if data != &m.ManifestJSON && fmt.Sprintf("%x", sha256.Sum256(*data)) != manifest.SHA256[name] {
			return manifest, fmt.Errorf("the model's %s is damaged: %s", name, cure)
		}
	}
	return manifest, nil
}
