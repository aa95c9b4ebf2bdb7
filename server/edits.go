package server

import (
	"context"
	"encoding/json"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"solnotice/analysis/edit"
)

var errTextChanged = jsonrpc2.NewError(protocol.CodeContentModified, "the file has changed: ask for the fix again")

// pendingEdit is what a listed action holds in place of its edit. Even an edit that is ready waits for resolve, where
// the text is compared once more: some editors ignore versions, and Neovim ignores a buffer's first.
type pendingEdit struct {
	URI       string      `json:"uri"`
	Digest    string      `json:"digest"` // of the text that it was offered for
	Edits     []edit.Edit `json:"edits,omitempty"`
	WholeFile bool        `json:"wholeFile,omitempty"`
}

// action turns an offer into a code action, unless it turns out to have no sound edit.
func (s *server) action(ctx context.Context, v *view, b *buffer, o offer) (*protocol.CodeAction, bool) {
	action := &protocol.CodeAction{Title: inert(o.fix.Title), Kind: &o.kind}
	if o.finding != nil {
		action.Diagnostics = []protocol.Diagnostic{s.diagnostic(*o.finding, b.mapper)}
	}
	if o.fix.Safe {
		action.IsPreferred = new(true)
	}
	edits := o.fix.Edits
	if s.client.resolvesEdits {
		// Strings and numbers always encode.
		action.Data, _ = json.Marshal(pendingEdit{URI: string(b.uri), Digest: b.digest(), Edits: edits, WholeFile: o.wholeFile})
		return action, true
	}

	var err error
	if o.wholeFile {
		if edits, _, err = s.documentFile(ctx, v, b); err != nil {
			s.draftingFailed(ctx, err)
			return nil, false
		}
	}
	if action.Edit, err = s.workspaceEdit(b, edits); err != nil {
		s.log.Error("a fix was withheld", zap.String("title", action.Title), zap.Error(err))
	}
	return action, err == nil && len(edits) > 0
}

func (s *server) resolveAction(ctx context.Context, v *view, action *protocol.CodeAction) (any, error) {
	if action.Edit != nil {
		return action, nil
	}
	var pending pendingEdit
	if err := json.Unmarshal(action.Data, &pending); err != nil || pending.Digest == "" {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "this is not one of solnotice's actions")
	}
	b := v.find(uri.URI(pending.URI))
	if b == nil || b.digest() != pending.Digest {
		return nil, errTextChanged
	}
	var passedOver, err error
	if pending.WholeFile {
		if pending.Edits, passedOver, err = s.documentFile(ctx, v, b); err != nil {
			return nil, failed(err)
		}
	}
	if action.Edit, err = s.workspaceEdit(b, pending.Edits); err != nil {
		return nil, failed(err)
	}
	if s.view.Load().buffers[b.path] != b {
		return nil, errTextChanged
	}
	if passedOver != nil {
		s.show(ctx, protocol.MessageTypeWarning, "passed over "+passedOver.Error())
	}
	return action, nil
}

// failed makes an error that the editor shows to the user who chose the action.
func failed(err error) error {
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), unlinked(inert(err.Error())))
}

// workspaceEdit is the only way out for an edit. It refuses one that would change anything but comments.
func (s *server) workspaceEdit(b *buffer, edits []edit.Edit) (*protocol.WorkspaceEdit, error) {
	if _, err := edit.Apply(b.text, edits); err != nil {
		return nil, err
	}
	plain := make([]protocol.TextEdit, len(edits))
	versioned := &protocol.TextDocumentEdit{Edits: make([]protocol.TextDocumentEditElement, len(edits))}
	versioned.TextDocument.URI, versioned.TextDocument.Version = b.uri, &b.version
	for i, e := range edits {
		plain[i] = protocol.TextEdit{Range: b.mapper.Range(e.Span), NewText: e.Text}
		versioned.Edits[i] = &plain[i]
	}
	if s.client.versionedEdits {
		return &protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{versioned}}, nil
	}
	return &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{b.uri: plain}}, nil
}
