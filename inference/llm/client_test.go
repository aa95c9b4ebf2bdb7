package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const (
	key  = "sk-very-secret"
	good = "Sets the fee to `newFee`."
)

func answers(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if len(header) > 0 {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func says(text string) http.HandlerFunc {
	return answers(200, `{"choices":[{"message":{"content":`+strconv.Quote(text)+`},"finish_reason":"stop"}]}`)
}

func hangs(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// script is a server that gives each request the next response, and repeats the last.
type script struct {
	mu        sync.Mutex
	responses []http.HandlerFunc
	requests  []string
}

func (s *script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	respond := s.responses[min(len(s.requests), len(s.responses)-1)]
	s.requests = append(s.requests, r.URL.Path+" "+r.Header.Get("Authorization")+" "+string(body))
	s.mu.Unlock()
	respond(w, r)
}

// RoundTrip serves without a socket, so that a test's clock can be simulated.
func (s *script) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	s.ServeHTTP(recorder, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

func newClient(t *testing.T, settings Settings) *Client {
	t.Helper()
	settings.Model = "m"
	client, err := New(settings)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func onLoopback(t *testing.T, responses ...http.HandlerFunc) (*Client, *script) {
	s := &script{responses: responses}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	return newClient(t, Settings{URL: server.URL + "/v1?token=query-secret", Key: key}), s
}

func inMemory(t *testing.T, responses ...http.HandlerFunc) (*Client, *script) {
	s, client := &script{responses: responses}, newClient(t, Settings{URL: "http://127.0.0.1"})
	client.http.Transport = s
	return client, s
}

func check(sentence string) error {
	if sentence != good {
		return errors.New("it is untrue")
	}
	return nil
}

func TestFaults(t *testing.T) {
	type responses = []http.HandlerFunc
	tooLong := answers(400, `{"error":{"code":400,"message":"request (4390 tokens) exceeds the available context size","type":"exceed_context_size_error"}}`)
	breaks := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for name, c := range map[string]struct {
		responses responses
		requests  int
		outcome   string // how the result starts, and what else is in it
		inLast    string
	}{
		"plain":          {responses{says(good)}, 1, "summary", "/v1/chat/completions Bearer " + key},
		"bare parameter": {responses{says("Sets the fee to newFee")}, 1, "summary", ""},
		"content parts":  {responses{answers(200, `{"choices":[{"message":{"content":[{"type":"thinking"},{"type":"text","text":"`+good+`"}]}}]}`)}, 1, "summary", ""},
		"rejected once":  {responses{says("Burns it all."), says(good)}, 2, "summary", "rejected: it is untrue"},
		"rejected twice": {responses{says("Burns it all.")}, 2, "failure|it is untrue", ""},
		"empty once":     {responses{says(""), says(good)}, 2, "summary", "was empty"},
		"null":           {responses{answers(200, `{"choices":[{"message":{"content":null}}]}`)}, 2, "failure|empty", ""},
		"no choices":     {responses{answers(200, `{"choices":[]}`)}, 2, "failure|empty", ""},
		"still thinking": {
			responses{answers(200, `{"choices":[{"message":{"content":"","reasoning_content":"Hm"},"finish_reason":"length"}]}`), says(good)},
			2, "summary", `"max_tokens":8192`,
		},
		"no max_tokens": {
			responses{answers(400, `{"error":{"message":"Use 'max_completion_tokens' instead.","code":"unsupported_parameter"}}`), says(good)},
			2, "summary", `{"max_completion_tokens"`,
		},
		"too long once":   {responses{answers(400, `{"error":{"code":"context_length_exceeded"}}`), says(good)}, 2, "summary", "Call tree"},
		"too long always": {responses{tooLong}, 3, "failure|too long", ""},
		"loading":         {responses{answers(503, `{"error":{"message":"Loading model"}}`, "Retry-After", "0"), says(good)}, 2, "summary", ""},
		"broken off":      {responses{breaks, says(good)}, 2, "summary", ""},
		"always busy":     {responses{answers(429, `{"error":"slow down, `+key+`"}`, "Retry-After", "0")}, maxAttempts, "failure|429|slow down", ""},
		"busy for hours":  {responses{answers(429, "", "Retry-After", "7200")}, 1, "failure|2h0m", ""},
		"no credit":       {responses{answers(429, `{"error":{"message":"Over quota","code":"insufficient_quota"}}`)}, 1, "error|Over quota", ""},
		"wrong key":       {responses{answers(401, `{"error":{"message":"Incorrect key sk-very-***"}}`)}, 1, "error|refused the key in " + KeyVariable, ""},
		"wrong model":     {responses{answers(404, `{"error":{"message":"model \u001b[2J'm'\nnot found"}}`)}, 1, "error|'m' not found|--llm-model", ""},
		"a web page":      {responses{answers(200, "<html>")}, 1, "error|--llm-url", ""},
		"takes no images": {responses{answers(500, `{"error":{"message":"image input is not supported"}}`)}, 1, "error|image input", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client, server := onLoopback(t, c.responses...)
			answer, err := client.Ask(t.Context(), testPrompt(t), check)
			got := "summary " + answer.Summary
			if err != nil {
				got = "error " + err.Error()
			} else if answer.Summary != good {
				got = "failure " + answer.Failure
			}
			for i, part := range strings.Split(c.outcome, "|") {
				if at := strings.Index(got, part); at < 0 || i == 0 && at > 0 {
					t.Errorf("got %s, want %s", got, c.outcome)
				}
			}
			if strings.Contains(got, "sk-very") || strings.Contains(got, "query-secret") || strings.ContainsAny(got, "\x1b\n") {
				t.Errorf("unfit for a log: %q", got)
			}
			if len(server.requests) != c.requests || !strings.Contains(server.requests[c.requests-1], c.inLast) {
				t.Errorf("want %d requests, the last with %q, got %q", c.requests, c.inLast, server.requests)
			}
		})
	}
}

func TestWaitsAsLongAsTheServerAsks(t *testing.T) {
	for want, header := range map[time.Duration]string{7 * time.Second: "7", 30 * time.Second: "Sat, 01 Jan 2000 00:00:30 GMT", time.Second: "soon"} {
		synctest.Test(t, func(t *testing.T) {
			client, _ := inMemory(t, answers(429, "", "Retry-After", header), says(good))
			began := time.Now()
			if answer, err := client.Ask(t.Context(), testPrompt(t), check); answer.Summary != good || time.Since(began) != want {
				t.Errorf("Retry-After %s: %+v, %v after %v", header, answer, err, time.Since(began))
			}
		})
	}
}

func TestASilentServerIsGivenUpForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := inMemory(t, hangs, hangs, hangs, says(good))
		for _, want := range []string{"within 2m0s", "within 2m0s", "within 2m0s", "not asked"} {
			if answer, err := client.Ask(t.Context(), testPrompt(t), check); !strings.Contains(answer.Failure, want) {
				t.Errorf("got %+v, %v, want %q", answer, err, want)
			}
		}
		<-time.After(restingTime)
		if answer, err := client.Ask(t.Context(), testPrompt(t), check); answer.Summary != good || len(server.requests) != maxFailures+1 {
			t.Errorf("got %+v, %v after %d requests", answer, err, len(server.requests))
		}
	})
}

func TestConcurrencyIsBoundedAndEqualPromptsAreSentOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		var arrived atomic.Int32
		client, _ := inMemory(t, func(w http.ResponseWriter, r *http.Request) {
			arrived.Add(1)
			<-release
			says(good)(w, r)
		})
		var group sync.WaitGroup
		for i := range 12 {
			prompt := testPrompt(t)
			prompt.Context = strconv.Itoa(i % 6)
			group.Go(func() {
				if answer, err := client.Ask(t.Context(), prompt, check); answer.Summary != good {
					t.Errorf("got %+v, %v", answer, err)
				}
			})
		}
		synctest.Wait()
		atOnce := int(arrived.Load())
		close(release)
		group.Wait()
		if atOnce != client.Concurrency() || arrived.Load() != 6 {
			t.Errorf("%d requests at once and %d in all", atOnce, arrived.Load())
		}
	})
}

func TestCancellingEndsTheRequest(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan struct{})
	client, _ := onLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		cancel()
		hangs(w, r)
		close(ended)
	})
	if _, err := client.Ask(ctx, testPrompt(t), check); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	<-ended
}

func TestRepliesOutliveAClientInTheCacheFolder(t *testing.T) {
	first, server := onLoopback(t, says(good))
	settings := first.settings
	settings.CacheDir = t.TempDir()
	for range 2 {
		if answer, err := newClient(t, settings).Ask(t.Context(), testPrompt(t), check); answer.Summary != good || len(server.requests) != 1 {
			t.Errorf("got %+v, %v after %d requests", answer, err, len(server.requests))
		}
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	other, elsewhere := onLoopback(t, says(good))
	for _, status := range []int{301, 302, 307, 308} {
		client, _ := onLoopback(t, answers(status, "", "Location", other.Endpoint()))
		if _, err := client.Ask(t.Context(), testPrompt(t), check); err == nil || !strings.Contains(err.Error(), "redirects") || len(elsewhere.requests) > 0 {
			t.Errorf("%d: %v, and %d requests elsewhere", status, err, len(elsewhere.requests))
		}
	}
	if other.http.Transport.(*http.Transport).Proxy != nil {
		t.Error("requests may go through a proxy")
	}
}

func TestAServerThatIsGoneIsAnError(t *testing.T) {
	server := httptest.NewServer(says(good))
	server.Close()
	_, err := newClient(t, Settings{URL: server.URL + "?token=query-secret"}).Ask(t.Context(), testPrompt(t), check)
	if err == nil || !strings.Contains(err.Error(), "cannot reach the LLM at "+server.URL) || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}

// New only reads its settings: no request goes to these hosts.
func TestSettings(t *testing.T) {
	for url, want := range map[string]string{
		"http://localhost:8080":                   "http://localhost:8080/v1/chat/completions",
		"http://[::1]:11434/v1/":                  "http://[::1]:11434/v1/chat/completions",
		"https://a.invalid/x/chat/completions?k=": "https://a.invalid/x/chat/completions",
		"":                            "no LLM is set up",
		"localhost:8080":              "must look like",
		"https://me:secret@a.invalid": "must not hold",
		"http://a.invalid/v1":         "unencrypted",
	} {
		client, err := New(Settings{URL: url, Model: "m", Key: key})
		if err == nil && client.Endpoint() != want || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret")) {
			t.Errorf("%q: got %v, want %s", url, err, want)
		}
	}
	settings := Settings{Key: key}
	if data, _ := json.Marshal(settings); strings.Contains(fmt.Sprintf("%s %v %#v", data, settings, settings), key) {
		t.Error("the settings print their key")
	}
}

func TestAKeyStaysWithItsServer(t *testing.T) {
	t.Setenv(KeyVariable, key+"\n")
	t.Setenv(URLVariable, "https://a.invalid/v1")
	for url, want := range map[string]Secret{"": key, "https://A.invalid/v2": key, "https://b.invalid/v1": "", "https://a.invalid:444/v1": ""} {
		if got := (Settings{URL: url}).WithEnvironment().Key; got != want {
			t.Errorf("%q gets the key %q", url, string(got))
		}
	}
}
