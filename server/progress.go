package server

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"go.lsp.dev/protocol"
)

// tasks knows the long work under way.
type tasks struct {
	lastToken atomic.Int64
	cancels   sync.Map // from protocol.ProgressToken to context.CancelFunc
}

// reporter hears how far some work is.
type reporter func(done, total int)

func unreported(int, int) {}

// withProgress runs work that the editor shows and the user can cancel. The token is the request's own, or nil.
func (s *server) withProgress(ctx context.Context, token protocol.ProgressToken, title string, work func(context.Context, reporter) (any, error)) (any, error) {
	if token == nil && s.client.showsProgress {
		token = protocol.String(fmt.Sprint(name, "/", s.lastToken.Add(1)))
		if s.conn.Call(ctx, protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: token}, nil) != nil {
			token = nil
		}
	}
	if token == nil {
		return work(ctx, unreported)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.cancels.Store(token, cancel)
	defer s.cancels.Delete(token)

	send := func(value any) {
		encoded, _ := protocol.Marshal(value) // strings and numbers always encode
		s.conn.Notify(s.ctx, protocol.MethodProgress, &protocol.ProgressParams{Token: token, Value: encoded})
	}
	send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: unlinked(inert(title)), Cancellable: new(true), Percentage: new(uint32(0))})
	defer send(&protocol.WorkDoneProgressEnd{Kind: "end"})
	var shown uint32
	result, err := work(ctx, func(done, total int) {
		if percent := uint32(100 * done / total); percent > shown {
			shown = percent
			send(&protocol.WorkDoneProgressReport{Kind: "report", Message: new(fmt.Sprint(done, " of ", total)), Percentage: &percent})
		}
	})
	if err != nil && ctx.Err() != nil {
		return nil, protocol.ErrRequestCancelled
	}
	return result, err
}

func (s *server) cancelProgress(params *protocol.WorkDoneProgressCancelParams) {
	if cancel, ok := s.cancels.Load(params.Token); ok {
		cancel.(context.CancelFunc)()
	}
}
