package inference

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/inference/beam"
	"solnotice/inference/tokens"
)

// Continue returns drafts whose Summary and Notice start with exactly what the user has typed. There may be none.
// It always uses the local model.
func (d *Drafter) Continue(ctx context.Context, p *program.Program, decl *syntax.Decl, typed string) ([]Draft, error) {
	s, err := d.subject(p, decl)
	if err != nil {
		return nil, err
	}
	vocabulary, input := s.vocabulary, s.input
	source := vocabulary.Source(input.Words)
	decode := func(query beam.Query) (sentences []beam.Hypothesis, err error) {
		if decl.Kind == syntax.Function {
			err = d.engine.decode(ctx, []beam.Query{query}, func(_ int, found []beam.Hypothesis) { sentences = found })
		}
		return sentences, err
	}

	// While the user types along a draft, it stays put and costs nothing.
	sentences, err := decode(beam.Query{Source: source})
	if err != nil {
		return nil, err
	}
	if drafts := s.continuing(typed, choose(s, sentences)); len(drafts) > 0 {
		return drafts, nil
	}
	query, ok := forcing(typed, vocabulary, input, source)
	if !ok {
		return nil, nil
	}
	if sentences, err = decode(query); err != nil {
		return nil, err
	}
	s.input.Words = slices.Concat(input.Words, tokens.Lower(typed)) // the user's words are not the model's inventions
	return s.continuing(typed, s.fromModel(sentences)), nil
}

var lastWord = regexp.MustCompile(`[A-Za-z0-9]*$`)

// forcing makes the decoder start with the typed words, and finish a word that is half typed.
func forcing(typed string, vocabulary *tokens.Vocabulary, input tokens.Input, source []int) (beam.Query, bool) {
	half := lastWord.FindString(typed)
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
