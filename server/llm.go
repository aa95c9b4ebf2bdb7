package server

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solnotice/analysis/edit"
	"solnotice/analysis/rules"
)

// llmOffer is a command, so that nothing is sent until the user chooses it.
func llmOffer(b *buffer, lack *rules.Finding, model string) offer {
	title := "Draft with " + inert(model)
	return offer{
		fix: edit.Fix{Title: title}, kind: protocol.CodeActionKindQuickFix, finding: lack,
		command: newCommand(title, draftWithLLMCommand, string(b.uri), fingerprint(lack.Decl)),
	}
}

// draftWithLLM takes a URI and a declaration's fingerprint. The user goes on working meanwhile, so the reply is written
// wherever that declaration then is. Nobody has read it, so it is marked as a draft.
func (s *server) draftWithLLM(ctx context.Context, v *view, given arguments, _ reporter) (any, error) {
	var named, wanted string
	if err := given.decode(&named, &wanted); err != nil {
		return nil, err
	}
	_, asked, ok := s.findLack(v, uri.URI(named), wanted)
	if !ok {
		return nil, failed("the function has changed: ask again")
	}
	draft, err := s.drafter.DraftWithLLM(ctx, asked.program, asked.source)
	if err != nil {
		return nil, failed(err.Error())
	}
	b, now, ok := s.findLack(s.view.Load(), uri.URI(named), wanted)
	if !ok || fingerprint(now.source) != fingerprint(asked.source) {
		return nil, failed("the function changed in the meantime, so this was not written: " + draft.Notice)
	}
	written, err := now.write(draft.Notice, true)
	if err != nil {
		return nil, failed(err.Error())
	}
	if draft.Fallback != "" {
		s.show(ctx, protocol.MessageTypeWarning, "this is the local draft, not one by "+s.drafter.LLMModel()+": "+draft.Fallback)
	}
	_, err = s.apply(ctx, "Add notice", false, fileEdits{buffer: b, edits: []edit.Edit{written}})
	return nil, err
}

// findLack finds a declaration by its fingerprint, if it still needs a notice.
func (s *server) findLack(v *view, named uri.URI, wanted string) (*buffer, subject, bool) {
	b := v.find(named)
	if b == nil {
		return nil, subject{}, false
	}
	snapshot := s.snapshot(v)
	found, _ := findings(snapshot, b.path) // its diagnostic says why there are none
	i := slices.IndexFunc(found, func(f rules.Finding) bool { return needsDraft(&f) && fingerprint(f.Decl) == wanted })
	if i < 0 {
		return nil, subject{}, false
	}
	return b, subjectOf(snapshot, found[i]), true
}
