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

// Model is the files of one exported model.
type Model struct {
	ManifestJSON, Vocabulary, Encoder, Decoder []byte
}

// As byte slices, the weights stay in the binary's pages and cost nothing until they are read.
var (
	//go:embed weights/manifest.json
	manifest []byte
	//go:embed weights/vocabulary.json
	vocabulary []byte
	//go:embed weights/encoder.onnx
	encoder []byte
	//go:embed weights/decoder.onnx
	decoder []byte
)

// Shipped returns the embedded model.
func Shipped() *Model { return &Model{manifest, vocabulary, encoder, decoder} }

func (m *Model) files() map[string]*[]byte {
	return map[string]*[]byte{
		"manifest.json": &m.ManifestJSON, "vocabulary.json": &m.Vocabulary, "encoder.onnx": &m.Encoder, "decoder.onnx": &m.Decoder,
	}
}

// Read loads a model that train/export.py wrote to a folder.
func Read(folder string) (*Model, error) {
	m := &Model{}
	for name, data := range m.files() {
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
		Heads         int
		HeadWidth     int `json:"head_width"`
		DecoderLayers int `json:"decoder_layers"`
	}
	SHA256 map[string]string
}

// Verify returns the manifest, once the other files are seen to match it.
func (m *Model) Verify() (Manifest, error) {
	const cure = "restore models/weights from git and run `make build`"
	var manifest Manifest
	if err := json.Unmarshal(m.ManifestJSON, &manifest); err != nil {
		return manifest, fmt.Errorf("the model's manifest is damaged (%w): %s", err, cure)
	}
	for name, data := range m.files() {
		if data != &m.ManifestJSON && fmt.Sprintf("%x", sha256.Sum256(*data)) != manifest.SHA256[name] {
			return manifest, fmt.Errorf("the model's %s is damaged: %s", name, cure)
		}
	}
	return manifest, nil
}
