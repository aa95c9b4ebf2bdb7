package rpc

import (
	"context"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

const (
	// MaxCalls is how many calls may be under way at once. Each may hold its own version of every open file.
	MaxCalls = 32
	// seatPatience is how long reading stops for a call that finds no seat. It cannot stop for good, since the calls
	// under way may be waiting for a message that comes later.
	seatPatience = time.Second
)

var errBusy = jsonrpc2.Errorf(jsonrpc2.Code(protocol.LSPErrorCodesServerCancelled), "%d requests are under way already: ask again", MaxCalls)

// seats bounds the calls under way. Only the handler whose turn it is may use it.
type seats struct {
	taken chan struct{}
	stuck bool // the last call waited in vain, so the next does not wait
}

// take holds a seat until ctx ends.
func (s *seats) take(ctx context.Context) error {
	select {
	case s.taken <- struct{}{}:
	default:
		if s.stuck {
			return errBusy
		}
		select {
		case s.taken <- struct{}{}:
		case <-time.After(seatPatience):
			s.stuck = true
			return errBusy
		}
	}
	s.stuck = false
	context.AfterFunc(ctx, func() { <-s.taken })
	return nil
}
