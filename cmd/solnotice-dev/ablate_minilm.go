package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	ort "github.com/yalue/onnxruntime_go"

	"solnotice/inference/onnx"
	"solnotice/inference/tokens"
)

// miniLM is the sentence-transformer that our own encoder is compared with.
type miniLM struct {
	session *ort.DynamicAdvancedSession
	ids     map[string]int64
}

func loadMiniLM(folder string) (*miniLM, error) {
	vocabulary, err := os.ReadFile(filepath.Join(folder, "vocab.txt"))
	if err != nil {
		return nil, err
	}
	m := &miniLM{ids: map[string]int64{}}
	for id, piece := range strings.Split(string(vocabulary), "\n") {
		m.ids[piece] = int64(id)
	}
	if _, err := onnx.Start(); err != nil {
		return nil, err
	}
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }()
	if err := options.SetIntraOpNumThreads(1); err != nil {
		return nil, err
	}
	m.session, err = ort.NewDynamicAdvancedSession(filepath.Join(folder, "onnx", "model.onnx"),
		[]string{"input_ids", "attention_mask", "token_type_ids"}, []string{"last_hidden_state"}, options)
	return m, err
}

func (m *miniLM) close() { _ = m.session.Destroy() }

// encode is WordPiece: the longest known piece each time. Our own marks, such as <p0>, mean nothing to this model.
func (m *miniLM) encode(words []string) []int64 {
	ids := []int64{m.ids["[CLS]"]}
	for _, word := range words {
		if len(word) > 2 && word[0] == '<' {
			continue
		}
		for mark := ""; word != ""; mark = "##" {
			end := len(word)
			for end > 1 && m.ids[mark+word[:end]] == 0 {
				end--
			}
			ids, word = append(ids, m.ids[mark+word[:end]]), word[end:]
		}
	}
	return append(ids[:min(len(ids), tokens.MaxSource)], m.ids["[SEP]"])
}

func (m *miniLM) embed(_ context.Context, functions [][]string) ([][]float32, error) {
	vectors := make([][]float32, len(functions))
	for i, words := range functions {
		var err error
		if vectors[i], err = m.run(m.encode(words)); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

func (m *miniLM) run(ids []int64) (vector []float32, err error) {
	var inputs []ort.Value
	for _, data := range [][]int64{ids, slices.Repeat([]int64{1}, len(ids)), make([]int64, len(ids))} {
		tensor, tensorErr := ort.NewTensor(ort.Shape{1, int64(len(ids))}, data)
		if tensorErr != nil {
			return nil, tensorErr
		}
		defer func() { err = errors.Join(err, tensor.Destroy()) }()
		inputs = append(inputs, tensor)
	}
	outputs := []ort.Value{nil}
	if err := m.session.Run(inputs, outputs); err != nil {
		return nil, err
	}
	states := outputs[0].(*ort.Tensor[float32]).GetData()
	vector = onnx.MeanRow(states, len(states)/len(ids))
	return vector, outputs[0].Destroy()
}
