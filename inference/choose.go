package inference

import (
	"cmp"
	"slices"
	"strings"

	"solnotice/analysis/facts"
	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/inference/beam"
	"solnotice/inference/confidence"
	"solnotice/inference/template"
	"solnotice/inference/tokens"
	"solnotice/inference/verify"
	"solnotice/internal/lazy"
)

const maxDrafts = 3

// subject is a declaration with all that is needed to word and check sentences about it.
type subject struct {
	program    *program.Program
	decl       *syntax.Decl
	facts      *facts.Facts
	verifier   *verify.Verifier
	vocabulary *tokens.Vocabulary
	input      tokens.Input
}

func newSubject(p *program.Program, decl *syntax.Decl, vocabulary *tokens.Vocabulary, input tokens.Input) subject {
	f := facts.Of(p, decl)
	return subject{p, decl, f, verify.New(decl, f), vocabulary, input}
}

func (s subject) spell(words []string) string { return s.vocabulary.Spell(words, s.input) }

// verified keeps the drafts that pass the verifier. It is the only way to a Notice.
func (s subject) verified(drafts ...Draft) []Draft {
	var kept []Draft
	for _, draft := range drafts {
		if s.verifier.Check(draft.Summary) == nil {
			draft.Notice = strings.Join(append([]string{draft.Summary}, s.facts.Sentences()...), " ")
			kept = append(kept, draft)
		}
	}
	return kept
}

func (s subject) candidates(sentences []beam.Hypothesis) []confidence.Candidate {
	var candidates []confidence.Candidate
	for _, h := range sentences {
		candidates = append(candidates, confidence.Candidate{Hypothesis: h, Words: s.vocabulary.Words(h.Tokens)})
	}
	return candidates
}

func (s subject) function() confidence.Function {
	// It has no words where it names a parameter past the last slot.
	words, _ := tokens.SentenceWords(template.Sentences(s.decl, s.facts, s.spell)[0], s.input.Params)
	return confidence.Function{Decl: s.decl, Input: s.input, Template: words}
}

// fromModel ranks the model's sentences by their expected rating.
func (s subject) fromModel(sentences []beam.Hypothesis) []Draft {
	f, all := s.function(), s.candidates(sentences)
	return s.ranked(all, func(c confidence.Candidate) confidence.Signals { return f.Measure(c, all) })
}

// fromSignature ranks sentences that were written without the body. However likely, they are marked as doubtful.
func (s subject) fromSignature(sentences, withBody []beam.Hypothesis) []Draft {
	f, all, informed := s.function(), s.candidates(sentences), s.candidates(withBody)
	drafts := s.ranked(all, func(c confidence.Candidate) confidence.Signals { return f.MeasureWithoutBody(c, all, informed) })
	for i := range drafts {
		drafts[i].LowConfidence = true
	}
	return drafts
}

func (s subject) ranked(candidates []confidence.Candidate, measure func(confidence.Candidate) confidence.Signals) []Draft {
	var drafts []Draft
	for _, c := range candidates {
		if s.vocabulary.Garbled(c.Words, s.input) {
			continue
		}
		text, signals := s.spell(c.Words), measure(c)
		score := signals.Estimate()
		drafts = append(drafts, Draft{
			Summary: strings.ToUpper(text[:1]) + text[1:], Source: FromModel, LowConfidence: confidence.Low(score), Score: score, Signals: signals,
		})
	}
	slices.SortStableFunc(drafts, bestFirst)
	return s.verified(drafts...)
}

func bestFirst(a, b Draft) int { return cmp.Compare(b.Score, a.Score) }

func (s subject) fromAuthor() []Draft {
	if text, ok := authorSentence(s.program, s.decl); ok {
		return s.verified(Draft{Summary: text, Source: FromAuthor})
	}
	return nil
}

func (s subject) fromTemplate() []Draft {
	var drafts []Draft
	for _, text := range template.Sentences(s.decl, s.facts, s.spell) {
		drafts = append(drafts, Draft{Summary: text, Source: FromTemplate, LowConfidence: !s.facts.AlwaysReverts})
	}
	drafts = s.verified(drafts...)
	return drafts[:min(len(drafts), 1)]
}

// choose puts the model's best sentence first if the model is sure of it, and otherwise a person's or a modest one.
func choose(s subject, model []Draft) []Draft {
	slices.SortStableFunc(model, bestFirst)
	var ranked []Draft
	if len(model) > 0 && !confidence.Low(model[0].Score) {
		ranked = slices.Concat(model[:1], s.fromAuthor(), model[1:])
	} else {
		ranked = slices.Concat(s.fromAuthor(), s.fromTemplate(), model)
	}
	var drafts []Draft
	for _, draft := range ranked {
		if len(drafts) < maxDrafts && !slices.ContainsFunc(drafts, func(d Draft) bool { return gist(d) == gist(draft) }) {
			drafts = append(drafts, draft)
		}
	}
	return drafts
}

var trivia = lazy.Pattern(`\b(the|an?) |s\b|[,.']`)

// gist is the same for drafts that differ only in case, articles, plurals and punctuation, which is no real choice.
func gist(d Draft) string { return trivia().ReplaceAllString(strings.ToLower(d.Summary), "") }
