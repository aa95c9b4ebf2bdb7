package server

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solnotice/analysis/document"
	"solnotice/analysis/edit"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/server/position"
)

// mayEdit says why the editor must not be asked to change a file.
func (v *view) mayEdit(snapshot *workspace.Snapshot, path string) error {
	if b := v.buffers[path]; b != nil {
		return b.lost
	}
	if _, err := snapshot.Finder.EditTarget(path, nil); err != nil {
		return err
	}
	file, err := snapshot.File(path)
	if err == nil && !utf8.ValidString(file.Text) {
		return fmt.Errorf("%s: it is not UTF-8, so open it first or use `solnotice fix`", path)
	}
	return err
}

// applyChanges asks the editor to make changes, unless a text is no longer the one that they were made for.
func (s *server) applyChanges(ctx context.Context, label string, changes []document.Change, confirm bool) (applied bool, err error) {
	v := s.view.Load()
	snapshot := s.snapshot(v)
	var files []fileEdits
	for _, change := range changes {
		b := v.buffers[change.Path]
		if file, err := snapshot.File(change.Path); err != nil || file.Text != change.Old || b != nil && b.lost != nil {
			return false, failed(change.Path + " changed in the meantime, so nothing was written: run the command again")
		}
		file := fileEdits{buffer: b}
		if file.buffer == nil {
			// The editor will hide the byte order mark when it opens the file.
			change.Old, change.New = strings.TrimPrefix(change.Old, "\ufeff"), strings.TrimPrefix(change.New, "\ufeff")
			file.buffer, file.onDisk = buffer{uri: uri.File(change.Path), path: change.Path}.with(position.ForBuffer(change.Old, s.client.encoding)), true
		}
		for _, e := range udiff.Lines(change.Old, change.New) {
			file.edits = append(file.edits, edit.Edit{Span: syntax.Span{Start: e.Start, End: e.End}, Text: e.New})
		}
		files = append(files, file)
	}
	return s.apply(ctx, label, confirm, files...)
}

func (s *server) apply(ctx context.Context, label string, confirm bool, files ...fileEdits) (applied bool, err error) {
	changes, err := s.workspaceEdit(confirm, files...)
	if err != nil {
		return false, failed(err.Error())
	}
	if err := ctx.Err(); err != nil {
		return false, err
	}
	now := s.view.Load()
	if slices.ContainsFunc(files, func(file fileEdits) bool { return !file.isCurrent(now) }) {
		return false, failed("the text changed in the meantime, so nothing was written: run the command again")
	}
	var answer protocol.ApplyWorkspaceEditResult
	err = s.conn.Call(ctx, protocol.MethodWorkspaceApplyEdit, &protocol.ApplyWorkspaceEditParams{Label: &label, Edit: *changes}, &answer)
	return answer.Applied, err
}
