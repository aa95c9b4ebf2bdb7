// Package server is the language server, and the only layer that knows the protocol.
//
// Notifications are handled one at a time, in order. A request takes a view of the buffers when its turn comes, and
// then runs beside later messages. Diagnostics have a goroutine of their own, which never calls the drafter.
// Another drafts ahead for the open files, and makes way whenever a request needs the model.
package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/inference"
	"solnotice/server/rpc"
	"solnotice/server/watch"
)

// name is the server's name, and the source of its diagnostics.
const name = "solnotice"

// Drafter writes notices, best first. *inference.Drafter is one. An error's text is shown to the user.
type Drafter interface {
	Draft(ctx context.Context, p *program.Program, decl *syntax.Decl) ([]inference.Draft, error)
	DraftAll(ctx context.Context, p *program.Program, decls []*syntax.Decl, progress func(done int)) ([][]inference.Draft, error)
	Continue(ctx context.Context, p *program.Program, decl *syntax.Decl, typed string) ([]inference.Draft, error)
	UseDevice(device string) error

	Index(ctx context.Context, snapshot *workspace.Snapshot, paths []string, progress func(done, total int)) error
	Similar(ctx context.Context, p *program.Program, decl *syntax.Decl) (inference.Draft, bool)

	// LLMModel is "" unless the user has set one up. DraftWithLLM is the only method that sends anything anywhere.
	LLMModel() string
	DraftWithLLM(ctx context.Context, p *program.Program, decl *syntax.Decl) (inference.Draft, error)
}

// Options configures a server. Only Drafter is required.
type Options struct {
	Drafter Drafter
	Logger  *zap.Logger
	Version string
}

// The ends for which the protocol asks for exit status 1.
var (
	ErrNoShutdown = errors.New("the editor sent exit without shutdown")
	ErrEditorGone = errors.New("the editor's process has ended")
)

// windDown is how long Serve waits for its work to stop. A write to a full pipe that nobody reads never does.
const windDown = 2 * time.Second

// Serve answers one editor until it sends exit or dies, in ends, or ctx is done.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, stop := context.WithCancelCause(ctx)
	log := cmp.Or(options.Logger, zap.NewNop())
	s := &server{
		ctx:       ctx,
		stop:      stop,
		log:       log,
		drafter:   options.Drafter,
		version:   options.Version,
		workspace: workspace.New(),
		reference: sync.OnceValue(func() uri.URI { return writeReference(log) }),
	}
	s.conn = rpc.New(in, out, log, s.refused)
	s.wake, s.diskWake, s.prepareWake = make(chan struct{}, 1), make(chan struct{}, 1), make(chan struct{}, 1)
	s.published, s.next = map[string]publication{}, map[string]func(){}
	s.prepared, _ = lru.New[string, struct{}](maxPrepared) // fails only for a size below 1
	s.told, _ = lru.New[string, struct{}](maxTold)
	s.view.Store(&view{reading: &reading{}})
	s.watcher = watch.New(s.diskChanged, log)
	s.routes = s.newRoutes()

	err := s.conn.Run(ctx, s.handle)
	stop(nil)
	s.awaitWork()
	if cause := context.Cause(ctx); errors.Is(cause, ErrNoShutdown) || errors.Is(cause, ErrEditorGone) {
		return cause
	}
	return err
}

func (s *server) awaitWork() {
	stopped := make(chan struct{})
	go func() {
		s.conn.Wait()
		s.background.Wait()
		s.watcher.Close()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-time.After(windDown):
	}
}

type server struct {
	ctx        context.Context // ends with Serve
	stop       context.CancelCauseFunc
	background sync.WaitGroup

	conn      *rpc.Conn
	log       *zap.Logger
	drafter   Drafter
	version   string
	workspace *workspace.Workspace
	watcher   *watch.Watcher
	reference func() uri.URI
	routes    map[string]route

	phase phase // only for the handler whose turn it is

	// Set by initialize.
	client      client
	stopWorkers context.CancelFunc

	state
	publisher
	puller
	preparer
	tasks
	configurer
	errands
	told *lru.Cache[string, struct{}] // the problems that the user has been shown
}

type route struct {
	isCall bool
	handle rpc.Handler
}

func (s *server) newRoutes() map[string]route {
	return map[string]route{
		protocol.MethodInitialized:                        notification(s.initialized),
		protocol.MethodTextDocumentDidOpen:                {handle: s.didOpen},
		protocol.MethodTextDocumentDidChange:              {handle: s.didChange},
		protocol.MethodTextDocumentDidClose:               notification(s.didClose),
		protocol.MethodTextDocumentDidSave:                notification(s.editorSawDiskChange),
		protocol.MethodWorkspaceDidChangeWatchedFiles:     notification(s.editorSawDiskChange),
		protocol.MethodWorkspaceDidChangeWorkspaceFolders: notification(s.didChangeFolders),
		protocol.MethodWorkspaceDidChangeConfiguration:    notification(s.didChangeConfiguration),
		protocol.MethodWindowWorkDoneProgressCancel:       notification(s.cancelProgress),

		protocol.MethodTextDocumentHover:            call(s, s.hover),
		protocol.MethodTextDocumentCompletion:       call(s, s.completion),
		protocol.MethodTextDocumentInlineCompletion: call(s, s.inlineCompletion),
		protocol.MethodTextDocumentInlayHint:        call(s, s.inlayHints),
		protocol.MethodTextDocumentCodeAction:       call(s, s.codeActions),
		protocol.MethodCodeActionResolve:            call(s, s.resolveAction),
		protocol.MethodTextDocumentDiagnostic:       call(s, s.pullDocument),
		protocol.MethodWorkspaceDiagnostic:          call(s, s.pullWorkspace),
		protocol.MethodWorkspaceExecuteCommand:      call(s, s.executeCommand),
		methodCoverage:                              call(s, s.coverage),
	}
}

func (s *server) dispatch(ctx context.Context, request *rpc.Request) (any, error) {
	if route, ok := s.routes[request.Method]; ok && route.isCall == request.IsCall {
		return route.handle(ctx, request)
	}
	if request.IsCall {
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "unknown method %q", request.Method)
	}
	return nil, nil
}

// unread stands for parameters that a handler has no use for, and that may be absent.
type unread struct{}

func notification[P any](handle func(*P)) route {
	return route{handle: func(_ context.Context, request *rpc.Request) (any, error) {
		params := new(P)
		if _, skip := any(params).(*unread); !skip {
			if err := request.Decode(params); err != nil {
				return nil, err
			}
		}
		handle(params)
		return nil, nil
	}}
}

func call[P any](s *server, handle func(context.Context, *view, *P) (any, error)) route {
	return route{isCall: true, handle: func(ctx context.Context, request *rpc.Request) (any, error) {
		params := new(P)
		if err := request.Decode(params); err != nil {
			return nil, err
		}
		v := s.view.Load()
		if err := request.Release(); err != nil {
			return nil, err
		}
		return handle(ctx, v, params)
	}}
}
