package server

import (
	"context"
	"encoding/json"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

const (
	checkCommand             = name + ".checkBeforeDeploy"
	documentFileCommand      = name + ".documentFile"
	documentWorkspaceCommand = name + ".documentWorkspace"
	draftWithLLMCommand      = name + ".draftWithLLM"
)

// command is long work that the user has asked for.
type command struct {
	title string
	edits bool
	run   func(ctx context.Context, v *view, given arguments, report reporter) (any, error)
}

func (s *server) commands() map[string]command {
	commands := map[string]command{
		checkCommand:             {"Checking notices", false, s.checkBeforeDeploy},
		documentFileCommand:      {"Documenting the file", true, s.documentFile},
		documentWorkspaceCommand: {"Documenting the workspace", true, s.documentWorkspace},
	}
	if model := s.drafter.LLMModel(); model != "" {
		commands[draftWithLLMCommand] = command{"Drafting with " + model, true, s.draftWithLLM}
	}
	return commands
}

func (s *server) executeCommand(ctx context.Context, v *view, params *protocol.ExecuteCommandParams) (any, error) {
	c, ok := s.commands()[params.Command]
	if !ok {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "unknown command %q", params.Command)
	}
	if c.edits && !s.client.appliesEdits {
		return nil, failed("this editor does not take edits from a server (workspace/applyEdit)")
	}
	return s.withProgress(ctx, params.WorkDoneToken, c.title, func(ctx context.Context, report reporter) (any, error) {
		return c.run(ctx, v, params.Arguments, report)
	})
}

type arguments []protocol.LSPAny

func newCommand(title, command string, values ...any) protocol.Command {
	c := protocol.Command{Title: title, Command: command}
	for _, value := range values {
		encoded, _ := json.Marshal(value) // strings and booleans always encode
		c.Arguments = append(c.Arguments, encoded)
	}
	return c
}

// decode reads the arguments in order. Those that are left out keep their values.
func (a arguments) decode(values ...any) error {
	for i, value := range values[:min(len(a), len(values))] {
		if err := json.Unmarshal(a[i], value); err != nil {
			return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "invalid argument %d: %v", i+1, err)
		}
	}
	return nil
}
