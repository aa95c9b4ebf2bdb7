package rpc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"regexp"
	"strconv"

	"go.lsp.dev/jsonrpc2"
)

// maxMessage bounds the memory that one message can take.
const maxMessage = 64 << 20

// lengthHeader is not anchored at the start, so that it is also found right after the rest of a damaged message.
var lengthHeader = regexp.MustCompile(`(?i)content-length:[ \t]*(\d{1,18})\s*$`)

// stream answers a message that cannot be read and goes on to the next, where the library's own stream hangs up.
type stream struct {
	jsonrpc2.Stream // writes

	in    *bufio.Reader
	ended func(error)
}

func newStream(in io.Reader, out io.Writer, ended func(error)) *stream {
	return &stream{Stream: jsonrpc2.NewHeaderStream(borrowed{in, out}), in: bufio.NewReader(in), ended: ended}
}

// borrowed is a pair of pipes that their owner will close.
type borrowed struct {
	io.Reader
	io.Writer
}

func (borrowed) Close() error { return nil }

func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, size, err := s.next()
		if refusal, ok := err.(*jsonrpc2.Error); ok {
			if _, err = s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, refusal)); err == nil {
				continue
			}
		}
		if err != nil {
			s.ended(err)
		}
		return message, size, err
	}
}

// next reads one message. After a *jsonrpc2.Error the stream is ready for another.
func (s *stream) next() (jsonrpc2.Message, int64, error) {
	size, err := s.header()
	if err != nil {
		return nil, 0, err
	}
	if size > maxMessage {
		if _, err := io.CopyN(io.Discard, s.in, size); err != nil {
			return nil, 0, err
		}
		return nil, 0, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "the message is larger than %d MiB", maxMessage>>20)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(s.in, body); err != nil {
		return nil, 0, err
	}
	if !json.Valid(body) {
		return nil, 0, jsonrpc2.ErrParse
	}
	message, err := jsonrpc2.DecodeMessage(body)
	if err != nil {
		return nil, 0, jsonrpc2.ErrInvalidRequest
	}
	return message, size, nil
}

// header skips to the end of the next header block that has a length, and returns that length.
func (s *stream) header() (int64, error) {
	size := int64(-1)
	for {
		line, err := s.in.ReadBytes('\n')
		if err != nil {
			return 0, err
		}
		if match := lengthHeader.FindSubmatch(line); match != nil {
			size, _ = strconv.ParseInt(string(match[1]), 10, 64) // 18 digits always fit
		} else if size >= 0 && len(bytes.TrimSpace(line)) == 0 {
			return size, nil
		}
	}
}
