// Package llm asks an OpenAI-compatible chat endpoint for a function's summary.
package llm

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
	"time"
	"unicode"
)

// The environment variables that set up the LLM. Nothing in a repository can.
const (
	URLVariable   = "SOLNOTICE_LLM_URL"
	ModelVariable = "SOLNOTICE_LLM_MODEL"
	KeyVariable   = "SOLNOTICE_LLM_KEY"
)

const maxConcurrency = 64

// Settings says whom to ask, and with what. Start from Defaults.
type Settings struct {
	URL, Model  string
	Key         Secret
	Examples    uint          // retrieved examples in a prompt
	Context     uint          // the budget for context, in tokens; 0 leaves it out
	Image       bool          // attach the call graph as a picture
	Timeout     time.Duration // for one request; 0 is the default
	Concurrency int           // 0 is the default
	CacheDir    string        // keeps replies from one run to the next, if it is set
}

// Defaults returns the settings that need no choice. They name no endpoint.
func Defaults() Settings {
	return Settings{Examples: 5, Context: 600, Timeout: 2 * time.Minute, Concurrency: 2}
}

// Secret is text that prints as stars.
type Secret string

// Format hides the secret from every verb of fmt.
func (Secret) Format(f fmt.State, _ rune) { _, _ = f.Write([]byte("***")) }

// MarshalText hides the secret from JSON, and so from structured logs.
func (Secret) MarshalText() ([]byte, error) { return []byte("***"), nil }

// WithEnvironment fills in the URL and the model where they are not set, and the key. A key that stands beside a URL
// in the environment belongs to that server, and is left out for any other.
func (s Settings) WithEnvironment() Settings {
	usual := os.Getenv(URLVariable)
	s.URL, s.Model = cmp.Or(s.URL, usual), cmp.Or(s.Model, os.Getenv(ModelVariable))
	if usual == "" || origin(usual) == origin(s.URL) {
		s.Key = Secret(strings.TrimSpace(os.Getenv(KeyVariable)))
	}
	return s
}

func origin(address string) string {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return address
	}
	return u.Scheme + "://" + strings.ToLower(u.Host)
}

// endpoint checks the settings and returns the URL to post to. Its errors do not quote the URL, which may hold a secret.
func (s Settings) endpoint() (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(s.URL))
	switch {
	case s.URL == "":
		return nil, errors.New("no LLM is set up: pass --llm-url or set " + URLVariable)
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return nil, errors.New("the LLM URL must look like http://localhost:8080/v1 or https://HOST/v1")
	case u.User != nil:
		return nil, errors.New("the LLM URL must not hold a user or a password: put the key in " + KeyVariable)
	case s.Model == "":
		return nil, errors.New("the LLM has no model: pass --llm-model or set " + ModelVariable)
	case strings.ContainsFunc(string(s.Key), unicode.IsControl):
		return nil, errors.New(KeyVariable + " holds a line break or another control character")
	case s.Key != "" && u.Scheme == "http" && !isLoopback(u.Hostname()):
		return nil, fmt.Errorf("the key would travel to %s unencrypted: use https, or unset %s", u.Host, KeyVariable)
	case s.Timeout < 0 || s.Concurrency < 0 || s.Concurrency > maxConcurrency:
		return nil, fmt.Errorf("the LLM's time-out must be positive, and its concurrency from 1 to %d", maxConcurrency)
	}
	path := strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/chat/completions")
	if u.Path == "" || u.Path == "/" {
		path = "/v1"
	}
	u.Path, u.RawPath, u.Fragment = path+"/chat/completions", "", ""
	return u, nil
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
