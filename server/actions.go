package server

import (
	"context"
	"math"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"solnotice/analysis/document"
	"solnotice/analysis/edit"
	"solnotice/analysis/rules"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
)

// documentFileKind is not under source.fixAll, which editors run on save.
const documentFileKind protocol.CodeActionKind = "source." + name + ".documentFile"

// offer is a code action before it is put in the protocol's terms.
type offer struct {
	fix     edit.Fix
	kind    protocol.CodeActionKind
	finding *rules.Finding   // what it resolves, if it is one thing
	command protocol.Command // in place of edits, for slow work that starts only once it is chosen
}

func quickFix(finding *rules.Finding, fix edit.Fix) offer {
	return offer{fix: fix, kind: protocol.CodeActionKindQuickFix, finding: finding}
}

func documentFileOffer(b *buffer, kind protocol.CodeActionKind) offer {
	const title = "Document the whole file (drafts are marked for review)"
	return offer{fix: edit.Fix{Title: title}, kind: kind, command: newCommand(title, documentFileCommand, string(b.uri), false)}
}

func (s *server) codeActions(ctx context.Context, v *view, params *protocol.CodeActionParams) (any, error) {
	b := v.find(params.TextDocument.URI)
	if b == nil {
		return s.actions(b, nil), nil
	}
	r, only := s.read(v), params.Context.Only
	found, _ := r.findings(b.path) // its diagnostic says why there are none
	var here []*rules.Finding
	if len(only) == 0 || asksFor(only, protocol.CodeActionKindQuickFix) {
		here = findingsAt(found, b, params.Range)
	}
	wholeFile := asksFor(only, documentFileKind) && slices.ContainsFunc(found, lacksNotice)
	// Editors ask at every move of the cursor, so a list that is ready must not interrupt the background work.
	if kept, ok := s.keptMenu(r, here); ok && !wholeFile {
		return s.unlessChanged(b, kept)
	}
	if slices.ContainsFunc(here, needsDraft) {
		defer s.lane.Claim()()
	}
	var answer any
	var err error
	if wholeFile {
		offers, _ := s.quickFixes(ctx, r.snapshot, b, here)
		offers = slices.DeleteFunc(offers, func(o offer) bool { return o.command.Command == documentFileCommand })
		answer, err = s.actions(b, append(offers, documentFileOffer(b, documentFileKind))), ctx.Err()
	} else {
		answer, err = s.menu(ctx, r, b, here)
	}
	if err != nil {
		return nil, err
	}
	return s.unlessChanged(b, answer)
}

// asksFor reports whether a filter names a kind or one above it.
func asksFor(only []protocol.CodeActionKind, kind protocol.CodeActionKind) bool {
	return slices.ContainsFunc(only, func(asked protocol.CodeActionKind) bool {
		return asked == "" || strings.HasPrefix(string(kind)+".", string(asked)+".")
	})
}

func lacksNotice(finding rules.Finding) bool { return finding.Rule == rules.MissingNotice }

func needsDraft(finding *rules.Finding) bool {
	return lacksNotice(*finding) || finding.Rule == rules.PlaceholderNotice
}

// findingsAt returns the findings that share a line with a range, or whose declaration's comments or signature do.
// Those that the range touches come first.
func findingsAt(found []rules.Finding, b *buffer, at protocol.Range) []*rules.Finding {
	span := b.mapper.Span(at)
	at = b.mapper.Range(span)
	at.Start.Character, at.End.Character = 0, math.MaxUint32
	lines := b.mapper.Span(at)
	var touched, near []*rules.Finding
	for i := range found {
		whole := extent(&found[i])
		switch {
		case whole.Start <= span.End && span.Start <= whole.End:
			touched = append(touched, &found[i])
		case whole.Start <= lines.End && lines.Start <= whole.End:
			near = append(near, &found[i])
		}
	}
	return append(touched, near...)
}

// extent widens a finding to its declaration, from the comments above it to its body.
func extent(finding *rules.Finding) syntax.Span {
	decl, span := finding.Decl, finding.Span
	if decl == nil {
		return span
	}
	start, end := top(decl), decl.Span.End
	if !decl.Body.Empty() {
		end = decl.Body.Start
	} else if len(decl.Members) > 0 {
		end = decl.NameSpan.End
	}
	return syntax.Span{Start: min(start, span.Start), End: max(end, span.End)}
}

// quickFixes puts people's words before the model's. Only one declaration is drafted, however much is selected.
// They are not whole if drafting failed.
func (s *server) quickFixes(ctx context.Context, snapshot *workspace.Snapshot, b *buffer, found []*rules.Finding) (offers []offer, whole bool) {
	var lack *rules.Finding
	if i := slices.IndexFunc(found, needsDraft); i >= 0 {
		lack = found[i]
		if fix, ok := document.Inherit(snapshot, lack.Decl); ok {
			offers = append(offers, quickFix(lack, fix))
		}
	}
	for _, finding := range found {
		offers = withFixes(offers, finding, document.Fixes(snapshot, *finding))
	}
	if lack == nil || !draftable(snapshot, lack.Decl) {
		return offers, true
	}
	drafted, whole := s.draftOffers(ctx, b, lack, subjectOf(snapshot, *lack))
	return append(offers, drafted...), whole
}

// draftOffers ends with the slow actions. The LLM may serve even where the local model does not work.
func (s *server) draftOffers(ctx context.Context, b *buffer, lack *rules.Finding, subject subject) (offers []offer, whole bool) {
	if fix, ok := s.similarFix(ctx, subject); ok {
		offers = append(offers, quickFix(lack, fix))
	}
	fixes, err := s.draftFixes(ctx, subject)
	if err != nil {
		s.draftingFailed(ctx, err)
	}
	offers = withFixes(offers, lack, fixes)
	if model := s.drafter.LLMModel(); model != "" {
		offers = append(offers, llmOffer(b, lack, model))
	}
	if err == nil && lacksNotice(*lack) {
		offers = append(offers, documentFileOffer(b, protocol.CodeActionKindQuickFix))
	}
	return offers, err == nil
}

// withFixes adds the fixes whose edits are not on offer yet.
func withFixes(offers []offer, finding *rules.Finding, fixes []edit.Fix) []offer {
	for _, fix := range fixes {
		if !slices.ContainsFunc(offers, func(o offer) bool { return slices.Equal(o.fix.Edits, fix.Edits) }) {
			offers = append(offers, quickFix(finding, fix))
		}
	}
	return offers
}
