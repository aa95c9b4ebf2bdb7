// Package rpc carries the protocol's messages: in order, cancellable, and with no message able to end the connection.
//
// It stands in for protocol.NewServer, which reorders notifications, and hangs up on an unknown one, an error or a panic.
package rpc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// Request is an incoming call or notification.
type Request struct {
	Method   string
	IsCall   bool
	Params   []byte
	wire     context.Context
	seats    *seats
	released bool
}

// Decode reads the parameters into v. Its error is the one to answer with.
func (r *Request) Decode(v any) error {
	if err := protocol.Unmarshal(r.Params, v); err != nil {
		return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "invalid parameters for %s: %v", r.Method, err)
	}
	return nil
}

// Release lets later messages be handled while this call goes on. Until then they wait, which keeps them in order.
// It fails when too many calls are at work. Its error is the one to answer with.
func (r *Request) Release() error {
	if err := r.seats.take(); err != nil {
		return err
	}
	r.released = true
	jsonrpc2.Async(r.wire)
	return nil
}

// Encoded is a result that is JSON already.
type Encoded []byte

// Refused hears, in its turn, of a message that could not be read. Of one that is too large only the ends remain.
type Refused func(remains []byte, why error)

// Handler answers a call or takes a notification. An error from a notification is only logged.
type Handler func(ctx context.Context, request *Request) (any, error)

// Conn is one end of a connection.
type Conn struct {
	wire  jsonrpc2.Conn
	log   *zap.Logger
	ended chan error
	seats seats

	mu       sync.Mutex
	calls    map[jsonrpc2.ID]context.CancelFunc
	stopped  bool
	handlers sync.WaitGroup
}

// New returns a connection that reads nothing until Run. It never closes in or out.
func New(in io.Reader, out io.Writer, log *zap.Logger, refused Refused) *Conn {
	c := &Conn{log: log, ended: make(chan error, 1), calls: map[jsonrpc2.ID]context.CancelFunc{}}
	c.seats.taken = make(chan struct{}, MaxCalls)
	c.wire = jsonrpc2.NewConn(newStream(in, out, func(err error) { c.ended <- err }, refused), jsonrpc2.WithCodec(codec{}))
	return c
}

// Run handles messages until the input or ctx ends, then cancels the handlers that are still at work.
func (c *Conn) Run(ctx context.Context, handle Handler) error {
	ctx, cancel := context.WithCancel(ctx)
	c.wire.Go(ctx, func(wire context.Context, r *jsonrpc2.Request) (any, error) {
		request := &Request{Method: strings.Clone(r.Method()), IsCall: r.IsCall(), Params: r.Params(), wire: wire, seats: &c.seats}
		return c.dispatch(ctx, r.ID(), request, handle)
	})
	var err error
	select {
	case err = <-c.ended:
	case <-ctx.Done():
	}
	c.mu.Lock()
	c.stopped = true
	c.mu.Unlock()
	cancel()
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// Wait waits for the handlers that Run has cancelled.
func (c *Conn) Wait() { c.handlers.Wait() }

// Notify sends a notification. One that cannot be sent is logged: the peer is gone, and Run is about to return.
func (c *Conn) Notify(ctx context.Context, method string, params any) {
	if err := c.wire.Notify(ctx, method, params); err != nil {
		c.log.Debug("notification not sent", zap.String("method", method), zap.Error(err))
	}
}

// Call sends a call and waits for its answer. A handler must Release before it calls.
func (c *Conn) Call(ctx context.Context, method string, params, result any) error {
	_, err := c.wire.Call(ctx, method, params, result)
	return err
}

func (c *Conn) dispatch(ctx context.Context, id jsonrpc2.ID, request *Request, handle Handler) (any, error) {
	if request.Method == protocol.MethodCancelRequest && !request.IsCall {
		c.cancel(request)
		return nil, nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if !c.begin(id, cancel) {
		return nil, nil
	}
	defer c.end(id)

	var result any
	err := Guard(c.log, func() (err error) {
		result, err = handle(ctx, request)
		return err
	})
	if request.released {
		c.seats.leave()
	}
	var coded *jsonrpc2.Error
	switch {
	case err == nil:
		return result, nil
	case !request.IsCall:
		c.log.Warn("notification ignored", zap.String("method", request.Method), zap.Error(err))
		return nil, nil
	case ctx.Err() != nil:
		return nil, protocol.ErrRequestCancelled
	case errors.As(err, &coded):
		return nil, err
	default:
		return nil, jsonrpc2.NewError(jsonrpc2.InternalError, err.Error())
	}
}

// begin records a handler at work, unless Run has ended.
func (c *Conn) begin(id jsonrpc2.ID, cancel context.CancelFunc) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stopped {
		return false
	}
	c.handlers.Add(1)
	if id.IsValid() {
		c.calls[id] = cancel
	}
	return true
}

func (c *Conn) end(id jsonrpc2.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.calls, id)
	c.handlers.Done()
}

func (c *Conn) cancel(request *Request) {
	var params struct {
		ID any `json:"id"`
	}
	if request.Decode(&params) != nil {
		return
	}
	var id jsonrpc2.ID
	switch value := params.ID.(type) {
	case float64:
		id = jsonrpc2.NewNumberID(int64(value))
	case string:
		id = jsonrpc2.NewStringID(value)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel, ok := c.calls[id]; ok {
		cancel()
	}
}

// Guard runs work, and turns a panic in it into an error, with the stack in the log.
func Guard(log *zap.Logger, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Error("panic", zap.Any("cause", cause), zap.Stack("stack"))
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}

// codec knows the protocol's union types, which the default one does not.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error) {
	if encoded, ok := v.(Encoded); ok {
		return encoded, nil
	}
	return protocol.Marshal(v)
}

func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
