package server

import (
	"context"
	"encoding/json"
	"fmt"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"solnotice/analysis/edit"
	"solnotice/server/position"
)

const reviewAnnotation protocol.ChangeAnnotationIdentifier = name + ".review"

var errTextChanged = jsonrpc2.NewError(protocol.CodeContentModified, "the file has changed: ask again")

// pendingEdit is what a listed action holds in place of its edit. Even an edit that is ready waits for resolve, where
// the text is compared once more: some editors ignore versions, and Neovim ignores a buffer's first.
type pendingEdit struct {
	URI    string      `json:"uri"`
	Digest string      `json:"digest"` // of the text that it was offered for
	Edits  []edit.Edit `json:"edits"`
}

func (s *server) actions(b *buffer, offers []offer) []*protocol.CodeAction {
	actions := []*protocol.CodeAction{}
	for _, o := range offers {
		if action, ok := s.action(b, o); ok {
			actions = append(actions, action)
		}
	}
	return actions
}

// action turns an offer into a code action, unless it turns out to have no sound edit.
func (s *server) action(b *buffer, o offer) (*protocol.CodeAction, bool) {
	action := &protocol.CodeAction{Title: inert(o.fix.Title), Kind: &o.kind, Command: o.command}
	if o.finding != nil {
		action.Diagnostics = []protocol.Diagnostic{s.diagnostic(*o.finding, b.mapper)}
	}
	if o.fix.Safe {
		action.IsPreferred = new(true)
	}
	if o.command.Command != "" {
		return action, s.client.appliesEdits
	}
	if s.client.resolvesEdits {
		// Strings and numbers always encode.
		action.Data, _ = json.Marshal(pendingEdit{URI: string(b.uri), Digest: b.digest(), Edits: o.fix.Edits})
		return action, sendable(o.fix.Edits)
	}
	var err error
	if action.Edit, err = s.workspaceEdit(false, fileEdits{buffer: b, edits: o.fix.Edits}); err != nil {
		s.log.Error("a fix was withheld", zap.String("title", action.Title), zap.Error(err))
	}
	return action, err == nil
}

// resolveAction starts no work, since editors resolve an action merely to preview it.
func (s *server) resolveAction(_ context.Context, v *view, action *protocol.CodeAction) (any, error) {
	if action.Edit != nil || action.Command.Command != "" {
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
	var err error
	if action.Edit, err = s.workspaceEdit(false, fileEdits{buffer: b, edits: pending.Edits}); err != nil {
		return nil, failed(err.Error())
	}
	return s.unlessChanged(b, action)
}

// unlessChanged is the last step of a request whose answer holds edits to a buffer.
func (s *server) unlessChanged(b *buffer, answer any) (any, error) {
	if s.view.Load().buffers[b.path] != b {
		return nil, errTextChanged
	}
	return answer, nil
}

// failed makes an error that the editor shows to the user who asked.
func failed(problem string) error {
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), unlinked(inert(problem)))
}

// fileEdits is the edits to one text.
type fileEdits struct {
	buffer *buffer
	onDisk bool // the editor has not opened it, so it has no version
	edits  []edit.Edit
}

// isCurrent is false once the buffer has changed, or the file on disk has been opened.
func (f fileEdits) isCurrent(v *view) bool {
	open := v.buffers[f.buffer.path]
	return open == f.buffer || f.onDisk && open == nil
}

// workspaceEdit refuses edits that would change anything but comments. With confirm, an editor that can shows them first.
func (s *server) workspaceEdit(confirm bool, files ...fileEdits) (*protocol.WorkspaceEdit, error) {
	plain, versioned := &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{}}, &protocol.WorkspaceEdit{}
	if confirm = confirm && s.client.confirmsEdits; confirm {
		versioned.ChangeAnnotations = map[protocol.ChangeAnnotationIdentifier]protocol.ChangeAnnotation{
			reviewAnnotation: {Label: "Add notices", Description: new("drafts are marked for review"), NeedsConfirmation: new(true)},
		}
	}
	for _, file := range files {
		b, change := file.buffer, &protocol.TextDocumentEdit{}
		if _, err := edit.Apply(b.text, file.edits); err != nil {
			return nil, err
		}
		if !sendable(file.edits) {
			return nil, fmt.Errorf("%s: a line that would change is not UTF-8, so use `solnotice fix`", b.path)
		}
		if change.TextDocument.URI = b.uri; !file.onDisk {
			change.TextDocument.Version = &b.version
		}
		plain.Changes[b.uri] = textEdits(b.mapper, file.edits)
		for _, e := range plain.Changes[b.uri] {
			if confirm {
				change.Edits = append(change.Edits, &protocol.AnnotatedTextEdit{TextEdit: e, AnnotationID: reviewAnnotation})
			} else {
				change.Edits = append(change.Edits, &e)
			}
		}
		versioned.DocumentChanges = append(versioned.DocumentChanges, change)
	}
	if s.client.versionedEdits {
		return versioned, nil
	}
	return plain, nil
}

func textEdits(mapper *position.Mapper, edits []edit.Edit) []protocol.TextEdit {
	converted := make([]protocol.TextEdit, len(edits))
	for i, e := range edits {
		converted[i] = protocol.TextEdit{Range: mapper.Range(e.Span), NewText: e.Text}
	}
	return converted
}
