package server

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solnotice/server/position"
	"solnotice/server/rpc"
)

// buffer is one version of an open document. It is immutable.
type buffer struct {
	uri     uri.URI // as the editor spelled it, since some compare URIs as strings
	path    string
	version int32
	lost    error // why we lack the editor's text. If it is set, the fields below are not.

	text   string
	mapper *position.Mapper
	digest func() string
	edited protocol.Position // where it last changed
}

func (b buffer) with(mapper *position.Mapper) *buffer {
	b.text, b.mapper, b.lost = mapper.Text(), mapper, nil
	b.digest = sync.OnceValue(func() string { return digest([]byte(mapper.Text())) })
	return &b
}

// digest is a short name for some content.
func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:8])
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
		URI        string    `json:"uri"`
		LanguageID string    `json:"languageId"`
		Version    int32     `json:"version"`
		Text       *verbatim `json:"text"`
	} `json:"textDocument"`
}

// isSolidity is false for "file://": Neovim calls every unnamed buffer that, and would put what we send there in a new one.
func isSolidity(named uri.URI, language string) bool {
	return named != "" && named != "file://" && (strings.EqualFold(language, "solidity") || strings.HasSuffix(string(named), ".sol"))
}

func (s *server) didOpen(_ context.Context, request *rpc.Request) (any, error) {
	var params didOpenParams
	err := request.Decode(&params)
	item := params.TextDocument
	if err == nil && item.Text == nil {
		err = errors.New("the document has no text")
	}
	if err != nil {
		s.textLost(request.Params, true, err)
		return nil, err
	}
	if named := uri.URI(item.URI); isSolidity(named, item.LanguageID) {
		opened := buffer{uri: named, path: s.view.Load().pathFor(named), version: item.Version}
		s.setBuffer(opened.path, opened.with(position.ForBuffer(string(*item.Text), s.client.encoding)))
	}
	return nil, nil
}

// didChangeParams differs from the library's in that a change with a bad range cannot pass for the whole text.
type didChangeParams struct {
	TextDocument   protocol.VersionedTextDocumentIdentifier `json:"textDocument"`
	ContentChanges []struct {
		Range *protocol.Range `json:"range"`
		Text  *verbatim       `json:"text"`
	} `json:"contentChanges"`
}

func (p *didChangeParams) changes() (changes []position.Change, err error) {
	if p.ContentChanges == nil {
		return nil, errors.New("a change has no contentChanges")
	}
	for _, change := range p.ContentChanges {
		if change.Text == nil {
			return nil, errors.New("a change has no text")
		}
		changes = append(changes, position.Change{Range: change.Range, Text: string(*change.Text)})
	}
	return changes, nil
}

func (s *server) didChange(_ context.Context, request *rpc.Request) (any, error) {
	var params didChangeParams
	var changes []position.Change
	err := request.Decode(&params)
	if err == nil {
		changes, err = params.changes()
	}
	if err != nil {
		s.textLost(request.Params, false, err)
		return nil, err
	}
	if old := s.view.Load().lookUp(params.TextDocument.URI); old != nil {
		s.setBuffer(old.path, old.changed(params.TextDocument.Version, changes, s.client.encoding))
	}
	return nil, nil
}

// changed returns a later version. A lost text stays lost, unless a change has the whole of it.
func (b buffer) changed(version int32, changes []position.Change, encoding protocol.PositionEncodingKind) *buffer {
	b.version = version
	for _, change := range changes {
		if change.Range != nil {
			b.edited = change.Range.Start
		} else if b.mapper == nil {
			b.mapper = position.ForBuffer("", encoding) // whatever came before this change is replaced by it
		}
	}
	if b.mapper == nil {
		return &b
	}
	return b.with(b.mapper.Changed(changes))
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	if b := s.view.Load().lookUp(params.TextDocument.URI); b != nil {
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
