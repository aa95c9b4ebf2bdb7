package server

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/server/typing"
)

func (s *server) inlineCompletion(ctx context.Context, v *view, params *protocol.InlineCompletionParams) (any, error) {
	items := []protocol.InlineCompletionItem{}
	at := s.typingAt(v, params.TextDocumentPositionParams)
	if at == nil || !v.settings.GhostText {
		return items, nil
	}
	lineBreak := at.buffer.lineBreak()
	if s.client.ghostNeedsLF {
		lineBreak = "\n"
	}
	for _, c := range s.continuations(ctx, v, at) {
		items = append(items, protocol.InlineCompletionItem{InsertText: protocol.String(c.Text(lineBreak)), Range: new(at.buffer.mapper.Range(c.Span))})
	}
	return items, ctx.Err()
}

func (s *server) completion(ctx context.Context, v *view, params *protocol.CompletionParams) (any, error) {
	list := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	at := s.typingAt(v, params.TextDocumentPositionParams)
	if at == nil {
		return list, nil
	}
	list.Items = append(list.Items, nameItems(at)...)
	// A list that opens by itself would cover the ghost text, or be just what the user turned off.
	unasked := params.Context.TriggerKind == protocol.CompletionTriggerKindTriggerCharacter
	if !unasked || v.settings.GhostText && !s.client.showsGhostText {
		list.IsIncomplete = true // every letter may change the drafts
		for _, c := range s.continuations(ctx, v, at) {
			list.Items = append(list.Items, s.draftItem(at, c))
		}
	}
	for i := range list.Items {
		list.Items[i].SortText.Set(fmt.Sprintf("%03d", i))
	}
	return list, ctx.Err()
}

// completionTriggers includes the space after @notice only where no ghost text appears there.
func (c client) completionTriggers() []string {
	if c.showsGhostText {
		return []string{"`"}
	}
	return []string{"`", "/", "*", " "}
}

// nameItems lists the parameters and named return values after a backtick.
func nameItems(at *typingPlace) (items []protocol.CompletionItem) {
	span, closer, ok := at.cursor.Name()
	if !ok {
		return nil
	}
	for _, param := range slices.Concat(program.Params(at.decl), at.decl.Returns) {
		if param.Name == "" {
			continue
		}
		item := protocol.CompletionItem{
			Label:    param.Name,
			Kind:     protocol.CompletionItemKindVariable,
			TextEdit: &protocol.TextEdit{Range: at.buffer.mapper.Range(span), NewText: param.Name + closer},
		}
		if param.Type != nil {
			item.Detail.Set(inert(param.Type.Text))
		}
		items = append(items, item)
	}
	return items
}

var snippetEscaper = strings.NewReplacer(`\`, `\\`, `$`, `\$`, `}`, `\}`)

// draftItem starts at the word being typed, which is what editors filter by.
func (s *server) draftItem(at *typingPlace, c continuation) protocol.CompletionItem {
	word := at.cursor.Word()
	edit := &protocol.TextEdit{
		Range:   at.buffer.mapper.Range(syntax.Span{Start: c.Span.Start - len(word), End: c.Span.End}),
		NewText: word + c.Text(at.buffer.lineBreak()),
	}
	item := protocol.CompletionItem{Label: inert(c.label), Kind: protocol.CompletionItemKindText, TextEdit: edit}
	item.FilterText.Set(word + c.Lines[0])
	item.Detail.Set(c.detail)
	item.InsertTextMode = protocol.InsertTextModeAsIs
	// Neovim keeps only the first line of plain text. Every editor indents a snippet's lines itself.
	if len(c.Lines) > 1 && s.client.expandsSnippets {
		edit.NewText = snippetEscaper.Replace(word + typing.Insertion{Lines: c.Lines}.Text("\n"))
		item.InsertTextFormat, item.InsertTextMode = protocol.InsertTextFormatSnippet, protocol.InsertTextModeAdjustIndentation
	}
	return item
}
