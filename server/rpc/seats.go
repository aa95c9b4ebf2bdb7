package rpc

import (
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

const (
	// MaxCalls is how many calls may be at work at once. Each may hold its own version of every open file.
	MaxCalls = 32
	// seatPatience is how long reading stops for a call that finds no seat. It cannot stop for good, since the calls
	// under way may be waiting for a message that comes later.
	seatPatience = time.Second
)

var errBusy = jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesServerCancelled), "too many requests are under way: ask again")

// seats bounds the calls at work. Only the handler whose turn it is may take one.
type seats struct {
	taken chan struct{}
	stuck bool // the last call waited in vain, so the next does not wait
}

func (s *seats) take() error {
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
	return nil
}

func (s *seats) leave() { <-s.taken }
