// Package review asks a person about drafts, one at a time, each beside its code.
package review

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"solnotice/analysis/edit"
	"solnotice/analysis/syntax"
	"solnotice/cmd/solnotice/terminal"
)

// Item is one notice to decide on.
type Item struct {
	Code    *syntax.Decl // what to show
	Where   string       // the file and line of Code
	Remark  string       // anything else to know; may be empty
	Choices func() ([]Choice, error)
	// Accept saves a text at once, so that however the review ends, nothing accepted is lost.
	Accept func(text string) error
}

// Choice is one text on offer.
type Choice struct {
	Text          string
	Origin        string
	LowConfidence bool
}

// Run reviews items on a terminal until they run out, the person quits or ctx ends. It stops with the error of an item
// that has no choices.
func Run(ctx context.Context, in, out *os.File, items []Item) (err error) {
	keys, err := openConsole(in, out)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, keys.close()) }()
	s := &session{console: keys, out: terminal.NewPrinter(out).To(keys.lines)}
	for i, item := range items {
		if err = s.review(ctx, item, i+1, len(items)); err != nil {
			break
		}
	}
	if errors.Is(err, io.EOF) || ctx.Err() != nil {
		err = nil
	}
	return err
}

type session struct {
	*console
	out *terminal.Printer
}

const question = "[a]ccept, [e]dit, [n]ext draft, [s]kip, [q]uit? "

// review returns io.EOF when the person quits.
func (s *session) review(ctx context.Context, item Item, number, total int) error {
	var choices []Choice
	var whyNoMore error
	if err := s.interruptibly(func() { choices, whyNoMore = item.Choices() }); err != nil || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	if len(choices) == 0 {
		return whyNoMore
	}
	s.showItem(item, number, total)
	shown := 0
	s.showChoice(choices, shown)
	for {
		answer, err := s.ask(ctx, question, "")
		if err != nil {
			return err
		}
		switch strings.ToLower(strings.TrimSpace(answer)) {
		case "a", "accept", "y", "yes":
			s.accept(item, choices[shown].Text)
			return nil
		case "e", "edit":
			text, err := s.edit(ctx, choices[shown].Text)
			if err != nil {
				return err
			}
			if text != "" {
				s.accept(item, text)
				return nil
			}
		case "n", "next":
			switch {
			case whyNoMore != nil:
				s.out.Printf("No other draft: %s\n", whyNoMore)
			case len(choices) == 1:
				s.out.Printf("There is no other draft.\n")
			default:
				shown = (shown + 1) % len(choices)
				s.showChoice(choices, shown)
			}
		case "s", "skip":
			return nil
		case "q", "quit":
			return io.EOF
		default:
			s.out.Printf("Type a, e, n, s or q, then Enter. What you accept is saved at once.\n")
		}
	}
}

// edit returns a text that can stand as a notice, or "" to go back to the question.
func (s *session) edit(ctx context.Context, text string) (string, error) {
	s.out.Printf("Enter accepts. Ctrl-U clears the line, and an empty line goes back.\n")
	for {
		typed, err := s.ask(ctx, "@notice ", text)
		if err != nil || strings.TrimSpace(typed) == "" {
			return "", err
		}
		notice, err := edit.CleanNotice(typed)
		if err == nil {
			return notice, nil
		}
		s.out.Printf("%s %s\n", terminal.Red.Paint("Not accepted:"), err)
		text = typed
	}
}

func (s *session) accept(item Item, text string) {
	if err := item.Accept(text); err != nil {
		s.out.Printf("%s %s\nThe notice was: %s\n", terminal.Red.Paint("Not saved:"), err, text)
		return
	}
	s.out.Printf("%s\n", terminal.Green.Paint("Saved."))
}
