package inference

import (
	"context"
	"slices"
	"strings"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/inference/beam"
	"solnotice/inference/tokens"
	"solnotice/internal/lazy"
)

// Continue returns drafts whose Summary and Notice start with exactly what the user has typed. There may be none.
// It always uses the local model.
func (d *Drafter) Continue(ctx context.Context, p *program.Program, decl *syntax.Decl, typed string) ([]Draft, error) {
	var s subject
	var model []Draft
	// While the user types along a draft, it stays put and costs nothing.
	err := d.consultModel(ctx, p, []*syntax.Decl{decl}, func(_ int, found subject, drafts []Draft) { s, model = found, drafts })
	if err != nil {
		return nil, err
	}
	if drafts := s.continuing(typed, choose(s, model)); len(drafts) > 0 || decl.Kind != syntax.Function {
		return drafts, nil
	}
	query, ok := forcing(typed, s.vocabulary, s.input, s.vocabulary.Source(s.input.Words))
	if !ok {
		return nil, nil
	}
	var sentences []beam.Hypothesis
	if err := d.engine.decode(ctx, []beam.Query{query}, func(_ int, found []beam.Hypothesis) { sentences = found }); err != nil {
		return nil, err
	}
	s.input.Words = slices.Concat(s.input.Words, tokens.Lower(typed)) // the user's words are not the model's inventions
	return s.continuing(typed, s.fromModel(sentences)), nil
}

var lastWord = lazy.Pattern(`[A-Za-z0-9]*$`)

// forcing makes the decoder start with the typed words, and finish a word that is half typed.
func forcing(typed string, vocabulary *tokens.Vocabulary, input tokens.Input, source []int) (beam.Query, bool) {
	half := lastWord().FindString(typed)
	if strings.Count(typed, "`")%2 == 1 {
		half = typed[strings.LastIndex(typed, "`"):]
	}
	query := beam.Query{Source: source}
	if half != "" {
		if query.Next = vocabulary.Starting(half, input, source); len(query.Next) > 0 {
			typed = strings.TrimSuffix(typed, half)
		}
	}
	words, err := tokens.SentenceWords(typed, input.Params)
	forced := vocabulary.Target(words, source)
	query.Forced = forced[:len(forced)-1]
	return query, err == nil && len(forced) < tokens.MaxTarget && !slices.Contains(forced, tokens.Unknown)
}

// continuing keeps the drafts that go on from typed, in the user's own case and spacing.
func (s subject) continuing(typed string, drafts []Draft) []Draft {
	var going []Draft
	for _, draft := range drafts {
		if rest, ok := after(typed, draft.Summary); ok && rest != "" && len(going) < maxDrafts {
			draft.Summary = typed + rest
			going = append(going, draft)
		}
	}
	return s.verified(going...)
}

func after(typed, sentence string) (rest string, ok bool) {
	rest = sentence
	for _, c := range []byte(strings.ReplaceAll(typed, " ", "")) {
		if rest = strings.TrimLeft(rest, " "); rest == "" || !strings.EqualFold(rest[:1], string(c)) {
			return "", false
		}
		rest = rest[1:]
	}
	if strings.HasSuffix(typed, " ") && strings.TrimSpace(typed) != "" {
		return strings.CutPrefix(rest, " ")
	}
	return rest, true
}
