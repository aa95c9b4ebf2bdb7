package onnx

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"solnotice/inference/beam"
	"solnotice/inference/tokens"
	"solnotice/models"
)

// Node is one step of a graph, as the runtime's profile records it.
type Node struct {
	Operator string `json:"op_name"`
	Provider string `json:"provider"`
}

// ReadProfile lists the nodes that ran, once a network with Options.Profile has been closed.
// graph is "encoder", "decoder" or "keeper".
func ReadProfile(folder, graph string) ([]Node, error) {
	files, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if !strings.HasPrefix(file.Name(), graph) {
			continue
		}
		data, err := os.ReadFile(filepath.Join(folder, file.Name()))
		if err != nil {
			return nil, err
		}
		var events []struct{ Args Node }
		if err := json.Unmarshal(data, &events); err != nil {
			return nil, err
		}
		var nodes []Node
		for _, event := range events {
			if event.Args.Provider != "" {
				nodes = append(nodes, event.Args)
			}
		}
		return nodes, nil
	}
	return nil, fmt.Errorf("the runtime wrote no profile of the %s in %s", graph, folder)
}

// Providers drafts once on a device, and counts the nodes that each execution provider ran.
// The runtime leaves to the CPU, silently, whatever a device does not take.
func Providers(ctx context.Context, model *models.Model, device string) (map[string]int, error) {
	folder, err := os.MkdirTemp("", "solnotice-profile")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	network, err := Load(model, Options{Device: device, Profile: folder})
	if err != nil {
		return nil, err
	}
	err = network.Try(ctx)
	if network.Close(); err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for _, graph := range []string{"encoder", "decoder"} {
		nodes, err := ReadProfile(folder, graph)
		if err != nil {
			return nil, err
		}
		for _, node := range nodes {
			counts[node.Provider]++
		}
	}
	return counts, nil
}

// Try runs the encoder and one step of the decoder.
func (n *Network) Try(ctx context.Context) error {
	_, err := n.Search(ctx, []beam.Query{{Source: []int{tokens.End}, Forced: []int{tokens.End}}}, 1)
	return err
}
