package server

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"solnotice/server/process"
	"solnotice/server/rpc"
)

type phase uint8

const (
	starting phase = iota
	serving
	shutDown
)

// handle lets through what the protocol allows in each phase.
func (s *server) handle(ctx context.Context, request *rpc.Request) (any, error) {
	switch {
	case request.Method == protocol.MethodExit:
		if s.phase != shutDown {
			s.stop(ErrNoShutdown)
		}
		s.stop(nil)
		return nil, nil
	case s.phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shut down")
	case request.Method == protocol.MethodInitialize && request.IsCall:
		return s.initialize(request)
	case s.phase == starting:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "initialize must come first")
	case request.Method == protocol.MethodShutdown:
		s.phase = shutDown
		s.stopWorkers()
		return nil, nil
	}
	return s.dispatch(ctx, request)
}

func (s *server) initialize(request *rpc.Request) (any, error) {
	if s.phase != starting {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	}
	var params initializeParams
	if err := request.Decode(&params); err != nil {
		return nil, err
	}
	s.phase, s.client = serving, params.client()
	s.followEditor(params.ProcessID)
	var err error
	if s.initialSettings, err = defaultSettings.with(params.Options); err != nil {
		s.tellOnce(err.Error())
	}
	s.update(func(v *view) { v.folders, v.settings = params.folders(), s.initialSettings })
	s.useDevice()
	var working context.Context
	working, s.stopWorkers = context.WithCancel(s.ctx)
	s.background.Go(func() { s.keepPublished(working) })
	s.background.Go(func() { s.keepPrepared(working) })

	capabilities := protocol.ServerCapabilities{
		PositionEncoding: s.client.encoding,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true),
			Change:    new(protocol.TextDocumentSyncKindIncremental),
			Save:      protocol.Boolean(true),
		},
		HoverProvider:            protocol.Boolean(true),
		InlayHintProvider:        protocol.Boolean(true),
		InlineCompletionProvider: protocol.Boolean(true),
		CompletionProvider:       &protocol.CompletionOptions{TriggerCharacters: s.client.completionTriggers()},
		CodeActionProvider: &protocol.CodeActionOptions{
			CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, documentFileKind},
			ResolveProvider: new(true),
		},
		ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: slices.Sorted(maps.Keys(s.commands()))},
		DiagnosticProvider:     &protocol.DiagnosticOptions{Identifier: new(name), InterFileDependencies: true, WorkspaceDiagnostics: true},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: protocol.Boolean(true)},
		},
	}
	return &protocol.InitializeResult{
		Capabilities: capabilities,
		ServerInfo:   protocol.ServerInfo{Name: name, Version: protocol.NewOptional(s.version)},
	}, nil
}

// followEditor ends the server with the editor's process, whose other children may keep the input open.
func (s *server) followEditor(pid int32) {
	if pid != 0 && !process.Watch(s.ctx, int(pid), func() { s.stop(ErrEditorGone) }) {
		s.log.Info("the editor's process is not visible here, so only the end of the input will tell that it is gone", zap.Int32("processId", pid))
	}
}

func (s *server) initialized(*unread) {
	if s.client.watchesFiles {
		s.askEditorToWatch()
	}
	if s.client.answersConfiguration {
		s.askForSettings()
	}
}

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) {
	removed := folderPaths(params.Event.Removed)
	s.update(func(v *view) {
		v.folders = slices.DeleteFunc(slices.Clone(v.folders), func(folder string) bool { return slices.Contains(removed, folder) })
		v.folders = append(v.folders, folderPaths(params.Event.Added)...)
		v.reported = nil
	})
	s.diskChanged()
}
