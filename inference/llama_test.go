package inference

import (
	"bufio"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"solnotice/inference/llm"
	"solnotice/inference/retrieval"
	"solnotice/internal/testkit"
	"solnotice/internal/testkit/snippet"
)

const llamaKey = "test-key"

// startLlama runs the llama.cpp server and the model that scripts/install-llama.sh installs, and returns its URL.
func startLlama(t *testing.T) string {
	folder := filepath.Join(testkit.Root(), ".tools", "llama")
	server := exec.CommandContext(t.Context(), filepath.Join(folder, "bin", "llama-server"), "--model", filepath.Join(folder, "model.gguf"),
		"--host", "127.0.0.1", "--port", "0", "--api-key", llamaKey, "--ctx-size", "512", "--parallel", "1", "--threads", "1", "--no-warmup")
	log, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatalf("%v: run make test", err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	listening := regexp.MustCompile(`server is listening on (http://\S+)`)
	var said strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(log, &said)); lines.Scan(); {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return match[1]
		}
	}
	t.Fatalf("llama-server did not start: run make test\n%s", &said)
	return ""
}

func TestLlamaCpp(t *testing.T) {
	settings := llm.Defaults()
	settings.URL, settings.Model, settings.Key, settings.Context = startLlama(t), "smollm2", llamaKey, 0
	p, fn := snippet.First(t, "function getFee() external view returns (uint256) { return fee; } uint256 fee;")
	otherProgram, other := snippet.First(t, "function getRate() external view returns (uint256) { return rate; } uint256 rate;")
	example := retrieval.Entry{Function: retrieval.Function{Program: otherProgram, Decl: other}, Summary: "Returns the rate.", Origin: other}

	drafter := newTestDrafter(t, Options{Generator: ByLLM, LLM: settings})
	if err := drafter.IndexEntries(t.Context(), []retrieval.Entry{example}, nil); err != nil {
		t.Fatal(err)
	}
	drafts, err := drafter.Draft(t.Context(), p, fn)
	if err != nil || drafts[0].Source != FromLLM || !strings.Contains(drafts[0].Notice, "fee") {
		t.Errorf("got %+v, %v", drafts, err)
	}

	longProgram, long := snippet.First(t, "function bump() external {"+strings.Repeat(" fee += 1;", 200)+"} uint256 fee;")
	draft, err := drafter.DraftWithLLM(t.Context(), longProgram, long)
	if err != nil || draft.Source == FromLLM || !strings.Contains(draft.Fallback, "too long") {
		t.Errorf("past the context: %+v, %v", draft, err)
	}

	for want, spoil := range map[string]func(*llm.Settings){
		"refused the key": func(s *llm.Settings) { s.Key = "wrong" },
		"check --llm-url": func(s *llm.Settings) { s.URL += "/wrong" },
	} {
		wrong := settings
		spoil(&wrong)
		if _, err := newTestDrafter(t, Options{LLM: wrong}).DraftWithLLM(t.Context(), p, fn); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
