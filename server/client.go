package server

import (
	"context"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"solnotice/server/location"
)

const (
	// askPatience is how long an unanswered request to the editor holds back the next of its kind.
	askPatience = 10 * time.Second
	// maxTold is how many problems are remembered as shown.
	maxTold = 4096
)

// client is what the editor can do.
type client struct {
	encoding       protocol.PositionEncodingKind
	versionedEdits bool
	resolvesEdits  bool
	watchesFiles   bool
	refreshesPulls bool

	appliesEdits         bool
	confirmsEdits        bool
	answersConfiguration bool
	refreshesHints       bool
	showsProgress        bool
	showsGhostText       bool
	ghostNeedsLF         bool // Neovim would leave a CR in the line, whatever the file's format
	expandsSnippets      bool
}

// initializeParams holds only what the server uses, so that a capability it has no use for cannot fail initialize.
type initializeParams struct {
	ProcessID        int32                      `json:"processId"`
	RootURI          uri.URI                    `json:"rootUri"`
	WorkspaceFolders []protocol.WorkspaceFolder `json:"workspaceFolders"`
	Options          protocol.LSPAny            `json:"initializationOptions"`
	ClientInfo       struct {
		Name string `json:"name"`
	} `json:"clientInfo"`
	Capabilities struct {
		Window struct {
			WorkDoneProgress bool `json:"workDoneProgress"`
		} `json:"window"`
		General struct {
			PositionEncodings []protocol.PositionEncodingKind `json:"positionEncodings"`
		} `json:"general"`
		Workspace struct {
			ApplyEdit     bool `json:"applyEdit"`
			Configuration bool `json:"configuration"`
			InlayHint     struct {
				RefreshSupport bool `json:"refreshSupport"`
			} `json:"inlayHint"`
			WorkspaceEdit struct {
				DocumentChanges         bool      `json:"documentChanges"`
				ChangeAnnotationSupport *struct{} `json:"changeAnnotationSupport"`
			} `json:"workspaceEdit"`
			DidChangeWatchedFiles struct {
				DynamicRegistration bool `json:"dynamicRegistration"`
			} `json:"didChangeWatchedFiles"`
			Diagnostics struct {
				RefreshSupport bool `json:"refreshSupport"`
			} `json:"diagnostics"`
		} `json:"workspace"`
		TextDocument struct {
			InlineCompletion *struct{} `json:"inlineCompletion"`
			Completion       struct {
				CompletionItem struct {
					SnippetSupport bool `json:"snippetSupport"`
				} `json:"completionItem"`
			} `json:"completion"`
			CodeAction struct {
				DataSupport    bool                                    `json:"dataSupport"`
				ResolveSupport protocol.ClientCodeActionResolveOptions `json:"resolveSupport"`
			} `json:"codeAction"`
		} `json:"textDocument"`
	} `json:"capabilities"`
}

func (p *initializeParams) client() client {
	workspace, actions := p.Capabilities.Workspace, p.Capabilities.TextDocument.CodeAction
	c := client{
		encoding:       protocol.PositionEncodingKindUTF16,
		versionedEdits: workspace.WorkspaceEdit.DocumentChanges,
		resolvesEdits:  actions.DataSupport && slices.Contains(actions.ResolveSupport.Properties, "edit"),
		watchesFiles:   workspace.DidChangeWatchedFiles.DynamicRegistration,
		refreshesPulls: workspace.Diagnostics.RefreshSupport,

		appliesEdits:         workspace.ApplyEdit,
		confirmsEdits:        workspace.WorkspaceEdit.ChangeAnnotationSupport != nil,
		answersConfiguration: workspace.Configuration,
		refreshesHints:       workspace.InlayHint.RefreshSupport,
		showsProgress:        p.Capabilities.Window.WorkDoneProgress,
		showsGhostText:       p.Capabilities.TextDocument.InlineCompletion != nil,
		ghostNeedsLF:         p.ClientInfo.Name == "Neovim",
		expandsSnippets:      p.Capabilities.TextDocument.Completion.CompletionItem.SnippetSupport,
	}
	for _, encoding := range p.Capabilities.General.PositionEncodings {
		if encoding == protocol.PositionEncodingKindUTF8 || encoding == protocol.PositionEncodingKindUTF16 {
			c.encoding = encoding
			break
		}
	}
	return c
}

func (p *initializeParams) folders() []string {
	if len(p.WorkspaceFolders) == 0 {
		return folderPaths([]protocol.WorkspaceFolder{{URI: p.RootURI}})
	}
	return folderPaths(p.WorkspaceFolders)
}

func folderPaths(folders []protocol.WorkspaceFolder) (paths []string) {
	for _, folder := range folders {
		if path, ok := location.Path(folder.URI); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

// ask sends the editor a request whose answer is of no use, without waiting for it.
func (s *server) ask(method string, params any) {
	s.errand(method, func() {
		ctx, cancel := context.WithTimeout(s.ctx, askPatience)
		defer cancel()
		if err := s.conn.Call(ctx, method, params, nil); err != nil && s.ctx.Err() == nil {
			s.log.Warn("the editor did not accept a request", zap.String("method", method), zap.Error(err))
		}
	})
}

func (s *server) show(ctx context.Context, kind protocol.MessageType, message string) {
	s.conn.Notify(ctx, protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: unlinked(inert(name + ": " + message))})
}

// tellOnce shows a problem the first time that it comes up.
func (s *server) tellOnce(problem string) {
	if told, _ := s.told.ContainsOrAdd(problem, struct{}{}); !told {
		s.show(s.ctx, protocol.MessageTypeError, problem)
	}
}
