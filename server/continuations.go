package server

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"solnotice/analysis/document"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/inference"
	"solnotice/server/typing"
)

// typingPlace is a cursor in the comments of a declaration.
type typingPlace struct {
	buffer   *buffer
	cursor   *typing.Cursor
	snapshot *workspace.Snapshot // with the cursor's text
	decl     *syntax.Decl
}

// continuation is one way to finish the notice that is being typed.
type continuation struct {
	typing.Insertion
	label, detail string
}

// typingAt returns nil anywhere else.
func (s *server) typingAt(v *view, params protocol.TextDocumentPositionParams) *typingPlace {
	b, snapshot, file := s.parsed(v, params.TextDocument.URI)
	if file == nil {
		return nil
	}
	cursor, ok := typing.At(file, b.mapper.Offset(params.Position))
	if !ok {
		return nil
	}
	if cursor.Text != b.text {
		if snapshot, file = s.supposing(v, b, cursor.Text); file == nil {
			return nil
		}
	}
	if decl := cursor.Decl(file); decl != nil {
		return &typingPlace{b, cursor, snapshot, decl}
	}
	return nil
}

// continuations puts a base's notice before the model's, and drafts in place of an inherited one only once the user has
// begun a notice of their own. It works on the file without the half-typed notice, which already hides inherited docs.
func (s *server) continuations(ctx context.Context, v *view, at *typingPlace) (found []continuation) {
	if !draftable(at.snapshot, at.decl) || !at.snapshot.Program.IsOwn(at.decl.File) {
		return nil
	}
	notice, ok := at.cursor.Notice(at.decl, at.snapshot.Program.Version(at.decl.File))
	if !ok {
		return nil
	}
	snapshot, file := s.supposing(v, at.buffer, notice.Without)
	if file == nil {
		return nil
	}
	decl := slices.Collect(file.All())[slices.Index(slices.Collect(at.decl.File.All()), at.decl)]
	found = inheriting(snapshot, decl, notice)
	if inherited := snapshot.Program.Notice(decl); notice.Typed == "" && (inherited.Text != "" || inherited.Unknown) {
		return found
	}

	subject := subjectOf(snapshot, missingNotice(decl))
	drafts, err := s.continueDraft(ctx, subject, notice.Typed)
	if err != nil {
		s.draftingFailed(ctx, err)
	}
	for _, draft := range drafts {
		if written, err := subject.write(draft.Notice, false); err == nil {
			if insertion, ok := notice.Finish(written); ok {
				found = append(found, continuation{insertion, draft.Notice, confidence("draft", draft)})
			}
		}
	}
	return found
}

// inheriting offers the @inheritdoc that brings a base's notice, or that keeps one which comes by itself.
func inheriting(snapshot *workspace.Snapshot, decl *syntax.Decl, notice *typing.Notice) []continuation {
	fix, ok := document.Inherit(snapshot, decl)
	if inherited := snapshot.Program.Notice(decl); inherited.Text != "" && notice.Alone {
		var err error
		fix, err = document.Notice(snapshot, decl, "Any.", false) // only the tags that would come with a notice are used
		ok = err == nil
	}
	if ok {
		if insertion, ok := notice.Inherit(fix.Edits[0]); ok {
			return []continuation{{insertion, insertion.Lines[0], "inherits the notice"}}
		}
	}
	return nil
}

func (s *server) continueDraft(ctx context.Context, subject subject, typed string) ([]inference.Draft, error) {
	defer s.lane.Claim()()
	drafts, err := s.drafter.Draft(ctx, subject.program, subject.source)
	// Typing along a whole notice keeps it in place, even past the model's sentence.
	drafts = slices.DeleteFunc(slices.Clone(drafts), func(d inference.Draft) bool { return !strings.HasPrefix(d.Notice, typed) })
	if err != nil || len(drafts) > 0 || typed == "" {
		return drafts, err
	}
	return s.drafter.Continue(ctx, subject.program, subject.source, typed)
}
