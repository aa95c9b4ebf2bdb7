package llm

import (
	"context"
	"errors"
	"strings"
)

// Answer is what came of asking about one function.
type Answer struct {
	Summary string // it passed the check; empty if Failure is set
	Failure string // why there is no summary this time
}

// Ask gets a summary that passes check, with one more try that gives the reason for a rejection.
// An error means that asking again would not help: the settings are wrong, or ctx has ended.
func (c *Client) Ask(ctx context.Context, prompt Prompt, check func(sentence string) error) (Answer, error) {
	for {
		sentence, err := c.Complete(ctx, prompt)
		if errors.Is(err, errTooLong) {
			var shrunk bool
			if prompt, shrunk = prompt.shorter(); shrunk {
				continue
			}
		}
		if failure, passing := errors.AsType[passingError](err); passing {
			return Answer{Failure: failure.Error()}, nil
		} else if err != nil {
			return Answer{}, err
		}
		if err = CheckStyle(sentence); err == nil {
			err = check(sentence)
		}
		if err == nil {
			return Answer{Summary: sentence}, nil
		}
		reason := strings.ReplaceAll(err.Error(), "\n", "; ")
		if prompt.Reason != "" {
			return Answer{Failure: "the LLM's reply was rejected twice: " + c.quote(reason)}, nil
		}
		prompt.Rejected, prompt.Reason = sentence, reason
	}
}
