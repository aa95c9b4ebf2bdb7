package rpc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"

	"go.lsp.dev/jsonrpc2"

	"solnotice/internal/lazy"
)

const (
	// MaxMessage bounds the memory that one message can take.
	MaxMessage = 64 << 20
	// MaxUnread is how many messages may wait for the peer to read them before we stop reading its own. It leaves room
	// for a peer that writes a burst first.
	MaxUnread = 1024
	// keptEnds is how much of each end of a refused message is kept to tell what it was about.
	keptEnds = 8 << 10
	// maxHeader is how much of the end of a header line is read.
	maxHeader = 256
)

// lengthHeader is not anchored at the start, so that it is also found right after the rest of a damaged message.
var lengthHeader = lazy.Pattern(`(?i)content-length:[ \t]*(\d{1,10})\s*$`)

var (
	errTooLarge = jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "the message is larger than the limit of %d MiB", MaxMessage>>20)
	errNoLength = jsonrpc2.NewError(jsonrpc2.ParseError, "the header has no valid Content-Length")
)

// stream answers a message that cannot be read and goes on to the next, where the library's own stream hangs up.
type stream struct {
	jsonrpc2.Stream // writes

	in      *bufio.Reader
	unread  chan struct{}
	ended   func(error)
	refused Refused
}

func newStream(in io.Reader, out io.Writer, ended func(error), refused Refused) *stream {
	return &stream{
		Stream: jsonrpc2.NewHeaderStream(borrowed{in, out}), in: bufio.NewReader(in), unread: make(chan struct{}, MaxUnread),
		ended: ended, refused: refused,
	}
}

// borrowed is a pair of pipes that their owner will close.
type borrowed struct {
	io.Reader
	io.Writer
}

func (borrowed) Close() error { return nil }

func (s *stream) Write(ctx context.Context, message jsonrpc2.Message) (int64, error) {
	s.unread <- struct{}{}
	defer func() { <-s.unread }()
	return s.Stream.Write(ctx, message)
}

func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	s.unread <- struct{}{} // waits until there is room for an answer
	<-s.unread
	for {
		message, size, err := s.next(ctx)
		if err != nil {
			s.ended(err)
		}
		if err != nil || message != nil {
			return message, size, err
		}
	}
}

// next reads one message, which is nil if it was refused.
func (s *stream) next(ctx context.Context) (jsonrpc2.Message, int64, error) {
	size, err := s.header(ctx)
	if err != nil {
		return nil, 0, err
	}
	if size > MaxMessage {
		return nil, 0, s.skip(ctx, size)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(s.in, body); err != nil {
		return nil, 0, err
	}
	var refusal error = jsonrpc2.ErrParse
	if json.Valid(body) {
		if message, err := jsonrpc2.DecodeMessage(body); err == nil {
			return message, size, nil
		}
		refusal = jsonrpc2.ErrInvalidRequest
	}
	s.refused(body, refusal)
	return nil, 0, s.refuse(ctx, refusal)
}

func (s *stream) refuse(ctx context.Context, refusal error) error {
	_, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, refusal))
	return err
}

// skip refuses a message before it has arrived, and holds only its ends.
func (s *stream) skip(ctx context.Context, size int64) error {
	if err := s.refuse(ctx, errTooLarge); err != nil {
		return err
	}
	ends := make([]byte, 2*keptEnds)
	if _, err := io.ReadFull(s.in, ends[:keptEnds]); err != nil {
		return err
	}
	if _, err := io.CopyN(io.Discard, s.in, size-2*keptEnds); err != nil {
		return err
	}
	if _, err := io.ReadFull(s.in, ends[keptEnds:]); err != nil {
		return err
	}
	s.refused(ends, errTooLarge)
	return nil
}

// header skips to the end of the next header block that has a length, and returns that length. All that comes before
// such a block gets one refusal.
func (s *stream) header(ctx context.Context) (int64, error) {
	size, begun, refused := int64(-1), false, false
	for {
		line, err := s.endOfLine()
		if err != nil {
			return 0, err
		}
		switch {
		case len(bytes.TrimSpace(line)) > 0:
			if match := lengthHeader().FindSubmatch(line); match != nil {
				size, _ = strconv.ParseInt(string(match[1]), 10, 64) // 10 digits always fit
			}
			begun = true
		case size >= 0:
			return size, nil
		case begun && !refused:
			if err := s.refuse(ctx, errNoLength); err != nil {
				return 0, err
			}
			refused = true
		}
	}
}

// endOfLine reads a line of any length in bounded memory.
func (s *stream) endOfLine() (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		piece, err = s.in.ReadSlice('\n')
		line = append(line, piece[max(0, len(piece)-maxHeader):]...)
		line = slices.Delete(line, 0, max(0, len(line)-maxHeader))
	}
	return line, err
}
