package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"solnotice/internal/lazy"
)

// passingError is a fault of one request or one moment. A local draft stands in.
type passingError string

func (e passingError) Error() string { return string(e) }

const errTooLong passingError = "the function is too long for the LLM's context"

var errParameter = errors.New("the LLM server refuses a parameter of the request")

// busyError is a fault after which the same request is worth sending again.
type busyError struct{ message, retryAfter string }

func (e busyError) Error() string { return e.message }

// delay obeys Retry-After, in seconds or as a date, and otherwise doubles with each attempt.
func (e busyError) delay(attempt int) time.Duration {
	if seconds, err := strconv.ParseFloat(e.retryAfter, 64); err == nil {
		return time.Duration(min(seconds, 24*time.Hour.Seconds()) * float64(time.Second))
	}
	if date, err := http.ParseTime(e.retryAfter); err == nil {
		return time.Until(date)
	}
	return time.Second << attempt / 2
}

// completion is a response's body. The error is an object for OpenAI and llama.cpp, and may be a string for Ollama.
type completion struct {
	Choices []struct {
		Message      struct{ Content content }
		FinishReason string `json:"finish_reason"`
	}
	Error   json.RawMessage
	Message string
}

func (c completion) complaint() string {
	var object struct{ Message string }
	var text string
	_, _ = json.Unmarshal(c.Error, &object), json.Unmarshal(c.Error, &text) // one of the two shapes fits
	return cmp.Or(object.Message, text, c.Message)
}

// content is a string, null, or a list of parts of which the text counts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Type, Text string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	for _, part := range parts {
		if part.Type == "text" {
			*c += content(part.Text)
		}
	}
	return nil
}

var (
	tooLong     = lazy.Pattern(`(?i)context[ _](length|size|window)|prompt is too long`)
	unsupported = lazy.Pattern(`(?i)max_completion_tokens|unsupported.*temperature`)
)

// read turns a response into a reply, or into the kind of error that says what to do next.
func (c *Client) read(response *http.Response, body []byte) (reply, error) {
	var parsed completion
	malformed := json.Unmarshal(body, &parsed) != nil
	status := response.StatusCode
	said := strings.TrimSuffix(fmt.Sprintf("%d %s: %s", status, http.StatusText(status), c.quote(parsed.complaint())), ": ")
	complains := func(pattern *regexp.Regexp) bool {
		return pattern.Match(parsed.Error) || pattern.MatchString(parsed.Message)
	}
	switch {
	case status == http.StatusOK && len(parsed.Choices) > 0 && !malformed:
		return reply{string(parsed.Choices[0].Message.Content), parsed.Choices[0].FinishReason == "length"}, nil
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		// The server's words are left out, since they may quote part of the key.
		if c.settings.Key == "" {
			return reply{}, fmt.Errorf("%s wants a key (HTTP %d): set %s, and %s to this URL or to nothing", c.Endpoint(), status, KeyVariable, URLVariable)
		}
		return reply{}, fmt.Errorf("%s refused the key in %s (HTTP %d)", c.Endpoint(), KeyVariable, status)
	case status/100 == 3:
		return reply{}, fmt.Errorf("%s redirects (HTTP %d), and redirects are not followed: give the final URL in --llm-url", c.Endpoint(), status)
	case status == http.StatusRequestEntityTooLarge || complains(tooLong()):
		return reply{}, errTooLong
	case status == http.StatusBadRequest && complains(unsupported()):
		return reply{}, fmt.Errorf("%w: %s", errParameter, said)
	case strings.Contains(string(parsed.Error), "insufficient_quota") || strings.Contains(parsed.complaint(), "image input"):
		return reply{}, fmt.Errorf("%s answered %s", c.Endpoint(), said)
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= 500 && status != http.StatusNotImplemented,
		status == http.StatusOK && parsed.complaint() != "":
		return reply{}, busyError{"the LLM server answered " + said, response.Header.Get("Retry-After")}
	case status == http.StatusOK && (malformed || parsed.Choices == nil):
		return reply{}, fmt.Errorf("%s did not answer as an OpenAI-compatible chat endpoint: check --llm-url", c.Endpoint())
	case status == http.StatusOK:
		return reply{}, nil
	}
	return reply{}, fmt.Errorf("%s answered %s; check --llm-url and --llm-model", c.Endpoint(), said)
}

// unreachable tells a connection that broke from one that could not be made.
func (c *Client) unreachable(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // without the URL and its query
	}
	network, _ := errors.AsType[*net.OpError](err)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || network != nil && (network.Op == "read" || network.Op == "write") {
		return busyError{message: "the connection to the LLM server broke"}
	}
	return fmt.Errorf("cannot reach the LLM at %s: %s; check --llm-url", c.Endpoint(), c.quote(err.Error()))
}

const maxQuoted = 240

// quote makes a server's words fit for a terminal or a log: one short line, with no secret.
func (c *Client) quote(text string) string {
	for _, secret := range []string{string(c.settings.Key), c.endpoint.RawQuery} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	return strings.ToValidUTF8(text[:min(len(text), maxQuoted)], "")
}
