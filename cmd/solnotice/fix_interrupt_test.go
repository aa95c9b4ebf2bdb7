//go:build unix

package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"solnotice/internal/testkit"
)

func TestCtrlCEndsAReviewThatWaitsForADraft(t *testing.T) {
	asked := make(chan struct{}, 1)
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		asked <- struct{}{}
		<-r.Context().Done()
	}))
	t.Cleanup(silent.Close)
	p := newShell(t, testkit.Sources{"Vault.sol": vault}).
		sitDown("fix", "--generator", "llm", "--llm-url", silent.URL, "--llm-model", "m", "--llm-timeout", "1h")
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for p.readMore() == nil {
		}
	}()
	select {
	case <-asked:
		p.press(ctrlC)
		<-ended
	case <-ended:
	}
	contains(t, p.leave(0), "No file changed.", "2 drafts waiting")
	expectCookedMode(t, p.keyboard)
}
