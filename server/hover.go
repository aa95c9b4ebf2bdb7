package server

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"solnotice/analysis/program"
	"solnotice/analysis/render"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
)

// hover shows how a declaration's notice reads with example values, or a call's with its own arguments. It is plain
// text in every editor, so that a file cannot put a link or an image in it.
func (s *server) hover(ctx context.Context, v *view, params *protocol.HoverParams) (any, error) {
	b, snapshot, file := s.parsed(v, params.TextDocument.URI)
	if file == nil {
		return nil, nil
	}
	call, isExample, ok := callAt(snapshot.Program, file, b.mapper.Offset(params.Position))
	if !ok {
		return nil, nil
	}
	paragraphs := s.describe(ctx, snapshot, call, isExample)
	if selector, ok := render.Selector(snapshot.Program, call.Callee); ok && isExample {
		paragraphs = append(paragraphs, "Selector: "+selector)
	}
	if len(paragraphs) == 0 {
		return nil, ctx.Err()
	}
	for i, paragraph := range paragraphs {
		paragraphs[i] = inert(paragraph)
	}
	return &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(paragraphs, "\n\n")},
		Range:    new(b.mapper.Range(call.NameSpan)),
	}, ctx.Err()
}

// callAt returns the call whose name is under the cursor, or an example of one for a declaration's name.
func callAt(p *program.Program, file *syntax.File, offset int) (call render.Call, isExample, ok bool) {
	for decl := range file.All() {
		if !decl.NameSpan.Empty() && decl.NameSpan.Contains(offset) {
			return render.Call{Callee: decl, NameSpan: decl.NameSpan, Arguments: render.Examples(p, decl)}, true, true
		}
	}
	call, ok = render.CallAt(p, file, offset)
	return call, false, ok
}

// describe returns the notice or a draft of one, then what a reader should know about it.
func (s *server) describe(ctx context.Context, snapshot *workspace.Snapshot, call render.Call, isExample bool) (paragraphs []string) {
	decl := call.Callee
	heading, notice := "Notice", render.Notice(snapshot.Program, decl, call.Arguments)
	var notes []string
	switch {
	case notice.Text != "":
		if notice.From != decl {
			notes = append(notes, "Inherited from "+notice.From.Parent.Name+".")
		}
		if notice.Unreviewed {
			notes = append(notes, "This is a draft that nobody has reviewed.")
		}
	case !draftable(snapshot, decl):
		return nil
	case notice.Unknown:
		return []string{"It may inherit a notice from a base that cannot be found."}
	default:
		defer s.lane.Claim()()
		drafts, err := s.drafter.Draft(ctx, snapshot.Program, subjectOf(snapshot, missingNotice(decl)).source)
		if err != nil {
			s.draftingFailed(ctx, err)
		}
		if len(drafts) == 0 {
			return []string{"It has no notice."}
		}
		heading, notice = confidence("Draft", drafts[0]), render.Fill(snapshot.Program, decl, drafts[0].Notice, call.Arguments)
		notes = []string{"It has no notice, so a wallet shows none."}
	}
	paragraphs = []string{heading + ": " + notice.Text}
	if isExample && slices.ContainsFunc(notice.Parts, func(part render.Part) bool { return part.Kind == render.Filled }) {
		paragraphs = append(paragraphs, "The values are examples.")
	}
	return append(paragraphs, notes...)
}
