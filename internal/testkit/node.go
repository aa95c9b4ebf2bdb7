package testkit

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os/exec"
	"sync"
)

//go:embed solc.js
var solcScript string

// compilerProcess is a node process that holds one solc. It ends when the test binary does, as its stdin closes.
type compilerProcess struct {
	mu      sync.Mutex
	command *exec.Cmd
	inputs  *json.Encoder
	outputs *json.Decoder
	stderr  bytes.Buffer
}

var compilerProcesses sync.Map // package folder → *compilerProcess

// runSolc sends standard JSON to the solc-js package in dir and decodes its answer into output.
func runSolc(node, dir string, input, output any) error {
	stored, _ := compilerProcesses.LoadOrStore(dir, &compilerProcess{})
	p := stored.(*compilerProcess)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.command == nil {
		if err := p.start(node, dir); err != nil {
			return err
		}
	}
	err := p.inputs.Encode(input)
	if err == nil {
		err = p.outputs.Decode(output)
	}
	if err != nil {
		_ = p.command.Process.Kill() // it has usually died already
		_ = p.command.Wait()
		p.command = nil
		return fmt.Errorf("running %s: %w\n%.2000s", dir, err, p.stderr.String())
	}
	return nil
}

func (p *compilerProcess) start(node, dir string) error {
	command := exec.Command(node, "--eval", solcScript, dir)
	p.stderr.Reset()
	command.Stderr = &p.stderr
	stdin, err := command.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	p.command, p.inputs, p.outputs = command, json.NewEncoder(stdin), json.NewDecoder(stdout)
	return nil
}
