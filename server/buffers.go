package server

import (
	"maps"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solnotice/server/position"
)

// buffer is one version of an open document. It is immutable.
type buffer struct {
	uri     uri.URI // as the editor spelled it, since some compare URIs as strings
	path    string
	version int32
	text    string
	mapper  *position.Mapper
	digest  func() string
}

func (b buffer) withText(text string, encoding protocol.PositionEncodingKind) *buffer {
	b.text, b.mapper = text, position.ForBuffer(text, encoding)
	b.digest = sync.OnceValue(func() string { return digest([]byte(text)) })
	return &b
}

// lineBreak returns what ends the first line.
func (b *buffer) lineBreak() string {
	i := strings.IndexAny(b.text, "\r\n")
	switch {
	case i < 0:
		return "\n"
	case strings.HasPrefix(b.text[i:], "\r\n"):
		return "\r\n"
	}
	return b.text[i : i+1]
}

// didOpenParams differs from the library's in that it keeps the spelling of the URI.
type didOpenParams struct {
	TextDocument struct {
		URI        string `json:"uri"`
		LanguageID string `json:"languageId"`
		Version    int32  `json:"version"`
		Text       string `json:"text"`
	} `json:"textDocument"`
}

func (s *server) didOpen(params *didOpenParams) {
	item := params.TextDocument
	// Neovim calls every unnamed buffer "file://", and would put what we send there in a new one.
	if item.URI == "" || item.URI == "file://" || !strings.EqualFold(item.LanguageID, "solidity") && !strings.HasSuffix(item.URI, ".sol") {
		return
	}
	opened := buffer{uri: uri.URI(item.URI), path: s.view.Load().pathFor(uri.URI(item.URI)), version: item.Version}
	s.setBuffer(opened.path, opened.withText(item.Text, s.client.encoding))
}

// didChangeParams differs from the library's in that a change with a bad range cannot pass for the whole text.
type didChangeParams struct {
	TextDocument   protocol.VersionedTextDocumentIdentifier `json:"textDocument"`
	ContentChanges []struct {
		Range *protocol.Range `json:"range"`
		Text  *string         `json:"text"`
	} `json:"contentChanges"`
}

func (s *server) didChange(params *didChangeParams) {
	old := s.view.Load().find(params.TextDocument.URI)
	if old == nil {
		return
	}
	b := new(*old)
	b.version = params.TextDocument.Version
	for _, change := range params.ContentChanges {
		if change.Text == nil {
			return
		}
		text := *change.Text
		if change.Range != nil {
			span := b.mapper.Span(*change.Range)
			text = b.text[:span.Start] + text + b.text[span.End:]
		}
		b = b.withText(text, s.client.encoding)
	}
	s.setBuffer(b.path, b)
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	if b := s.view.Load().find(params.TextDocument.URI); b != nil {
		s.setBuffer(b.path, nil)
		s.diskChanged() // the saved text is back in force
	}
}

// setBuffer opens or replaces the buffer at a path, or with nil closes it.
func (s *server) setBuffer(path string, b *buffer) {
	s.update(func(v *view) {
		buffers := map[string]*buffer{}
		maps.Copy(buffers, v.buffers)
		if buffers[path] = b; b == nil {
			delete(buffers, path)
		}
		v.buffers, v.latest = buffers, path
	})
	signal(s.wake)
	signal(s.prepareWake)
}
