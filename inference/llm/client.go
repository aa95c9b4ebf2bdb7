package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"solnotice/inference/retrieval"
)

const (
	answerTokens   = 64 // a small model rambles on for as long as it may
	thinkingTokens = 8192
	maxResponse    = 4 << 20
	connectTimeout = 10 * time.Second
	maxAttempts    = 4
	// After this many failures in a row, the server is left alone for a while, so that a long run does not wait for each.
	maxFailures = 3
	restingTime = 30 * time.Second
)

// Client talks to one endpoint. It is safe for concurrent use.
type Client struct {
	settings Settings
	endpoint *url.URL
	http     *http.Client
	slots    chan struct{}
	cache    cache

	// What the server's answers have shown.
	thinks    atomic.Bool // the model reasons before it answers
	strict    atomic.Bool // it refuses max_tokens and temperature, as OpenAI's reasoning models do
	failures  atomic.Int32
	busyUntil atomic.Int64 // Unix time in nanoseconds, before which nothing is sent
	restUntil atomic.Int64 // the same, but requests fail and do not wait
}

// New checks the settings. It sends nothing.
func New(settings Settings) (*Client, error) {
	endpoint, err := settings.endpoint()
	if err != nil {
		return nil, err
	}
	settings.Timeout, settings.Concurrency = cmp.Or(settings.Timeout, Defaults().Timeout), cmp.Or(settings.Concurrency, Defaults().Concurrency)
	replies, err := lru.New[string, reply](cachedReplies)
	return &Client{
		settings: settings, endpoint: endpoint, slots: make(chan struct{}, settings.Concurrency),
		cache: cache{folder: settings.CacheDir, replies: replies},
		// With no proxy and no redirects, the key and the code reach only the host that the user named.
		http: &http.Client{
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
			Transport: &http.Transport{
				DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
				TLSHandshakeTimeout: connectTimeout,
				DisableKeepAlives:   true, // a POST on a connection that the server has just closed would fail
			},
		},
	}, err
}

// Endpoint returns the URL that requests go to, without its query, which may hold a secret.
func (c *Client) Endpoint() string {
	return c.endpoint.Scheme + "://" + c.endpoint.Host + c.endpoint.EscapedPath()
}

// Concurrency returns how many requests may be under way at once.
func (c *Client) Concurrency() int { return c.settings.Concurrency }

// reply is what a model wrote.
type reply struct {
	Text string
	Cut  bool // it ran out of tokens
}

// Complete returns the sentence in the reply to a prompt, unchecked.
func (c *Client) Complete(ctx context.Context, prompt Prompt) (string, error) {
	messages := prompt.Messages()
	r, err := c.cache.get(ctx, []any{c.endpoint.String(), c.settings.Model, messages}, func() (reply, error) {
		select {
		case c.slots <- struct{}{}:
			defer func() { <-c.slots }()
		case <-ctx.Done():
			return reply{}, ctx.Err()
		}
		if time.Now().UnixNano() < c.restUntil.Load() {
			return reply{}, passingError("the LLM server keeps failing, so it was not asked")
		}
		r, err := c.persist(ctx, messages)
		if _, passing := errors.AsType[passingError](err); !passing || errors.Is(err, errTooLong) {
			c.failures.Store(0)
		} else if c.failures.Add(1) >= maxFailures {
			c.restUntil.Store(time.Now().Add(restingTime).UnixNano())
		}
		return r, err
	})
	return retrieval.QuoteParams(sentenceIn(r.Text, !r.Cut), prompt.Decl), err
}

// persist repeats a request while the server is busy, or while the answer shows how to ask better.
func (c *Client) persist(ctx context.Context, messages []Message) (reply, error) {
	for attempt := 1; ; {
		if err := c.waitOutBusyTime(ctx); err != nil {
			return reply{}, err
		}
		thinks, strict := c.thinks.Load(), c.strict.Load()
		r, err := c.post(ctx, c.request(messages, thinks, strict))
		busy, isBusy := errors.AsType[busyError](err)
		switch {
		case errors.Is(err, errParameter) && !strict:
			c.strict.Store(true)
		case err == nil && r.Cut && !thinks && afterThought(r.Text) == "":
			c.thinks.Store(true)
		case isBusy:
			c.busyUntil.Store(time.Now().Add(busy.delay(attempt)).UnixNano())
			if attempt++; attempt > maxAttempts {
				return reply{}, passingError(busy.message)
			}
		default:
			return r, err
		}
	}
}

func (c *Client) waitOutBusyTime(ctx context.Context) error {
	delay := time.Until(time.Unix(0, c.busyUntil.Load()))
	if delay > c.settings.Timeout {
		return passingError(fmt.Sprintf("the LLM server asks for a pause of %v", delay.Round(time.Second)))
	}
	select {
	case <-time.After(delay):
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (c *Client) request(messages []Message, thinks, strict bool) map[string]any {
	request := map[string]any{"model": c.settings.Model, "messages": messages, "stream": false}
	switch {
	case strict:
		request["max_completion_tokens"] = thinkingTokens
	case thinks:
		request["max_tokens"], request["temperature"] = thinkingTokens, 0
	default:
		request["max_tokens"], request["temperature"] = answerTokens, 0
	}
	return request
}

func (c *Client) post(ctx context.Context, payload any) (reply, error) {
	body, err := json.Marshal(payload)
	if err != nil {
		return reply{}, err
	}
	limited, cancel := context.WithTimeout(ctx, c.settings.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, http.MethodPost, c.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return reply{}, c.unreachable(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if c.settings.Key != "" {
		request.Header.Set("Authorization", "Bearer "+string(c.settings.Key))
	}
	response, err := c.http.Do(request)
	if err == nil {
		defer func() { _ = response.Body.Close() }()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxResponse))
	}
	switch {
	case ctx.Err() != nil:
		return reply{}, ctx.Err()
	case err == nil:
		return c.read(response, body)
	case limited.Err() != nil:
		return reply{}, passingError(fmt.Sprintf("the LLM did not answer within %v", c.settings.Timeout))
	}
	return reply{}, c.unreachable(err)
}
