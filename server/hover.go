package server

import (
	"context"

	"go.lsp.dev/protocol"

	"solnotice/analysis/edit"
)

// hover shows the notice of the declaration whose name is under the cursor. It is plain text in every editor, so that
// a file cannot put a link or an image in it.
func (s *server) hover(_ context.Context, v *view, params *protocol.HoverParams) (any, error) {
	b := v.find(params.TextDocument.URI)
	if b == nil {
		return nil, nil
	}
	snapshot := s.snapshot(v)
	file, err := snapshot.File(b.path)
	if err != nil {
		return nil, nil // its diagnostic says why
	}
	offset := b.mapper.Offset(params.Position)
	for decl := range file.All() {
		if decl.NameSpan.Empty() || !decl.NameSpan.Contains(offset) {
			continue
		}
		notice := snapshot.Program.Notice(decl)
		if notice.Text == "" {
			break
		}
		text := "Notice: " + inert(notice.Text)
		if notice.From != decl {
			text += "\n\nInherited from " + inert(notice.From.Parent.Name) + "."
		}
		if _, marked := edit.FindMarker(notice.From); marked {
			text += "\n\nThis is a draft that nobody has reviewed."
		}
		return &protocol.Hover{
			Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: text},
			Range:    new(b.mapper.Range(decl.NameSpan)),
		}, nil
	}
	return nil, nil
}
