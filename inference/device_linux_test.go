package inference

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"solnotice/inference/beam"
	"solnotice/inference/onnx"
	"solnotice/internal/testkit"
	"solnotice/models"
)

// altered returns a model that passes for undamaged.
func altered(t *testing.T, change func(*models.Model)) *models.Model {
	t.Helper()
	model := models.Shipped()
	manifest, err := model.Verify()
	if err != nil {
		t.Fatal(err)
	}
	change(model)
	for name, data := range model.Files() {
		manifest.SHA256[name] = fmt.Sprintf("%x", sha256.Sum256(*data))
	}
	if model.ManifestJSON, err = json.Marshal(manifest); err != nil {
		t.Fatal(err)
	}
	return model
}

// sampleSentences drafts twice, and returns the sentences and the log.
func sampleSentences(t *testing.T, options Options) ([][]beam.Hypothesis, string) {
	t.Helper()
	var logged strings.Builder
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	e := newTestDrafter(t, options).engine
	queries, err := sampleQueries(e, 3)
	sentences := make([][]beam.Hypothesis, len(queries))
	for range 2 {
		if err == nil {
			err = e.search(t.Context(), queries, func(i int, found []beam.Hypothesis) { sentences[i] = found })
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return sentences, logged.String()
}

func wantFallback(t *testing.T, options Options, reason string) {
	t.Helper()
	want, _ := sampleSentences(t, Options{Device: onnx.CPU})
	got, logged := sampleSentences(t, options)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("sentences (-CPU +fallback):\n%s", diff)
	}
	if strings.Count(logged, "\n") != 1 || !strings.Contains(logged, "webgpu failed, so the CPU takes over") || !strings.Contains(logged, reason) {
		t.Errorf("want one line about %q in the log:\n%s", reason, logged)
	}
}

func TestAGPUThatFailsHandsOverToTheCPU(t *testing.T) {
	if !testkit.InChild(t, append(testkit.SoftwareGPU(t), "XDG_CACHE_HOME="+t.TempDir())...) {
		return
	}
	unloadable := altered(t, func(m *models.Model) { m.GPU.Encoder = m.GPU.Encoder[:100] })
	wantFallback(t, Options{Device: "webgpu", Model: unloadable}, "cannot load the model's encoder")
	// This one loads and encodes, and then has no input for the tokens' ages.
	unrunnable := altered(t, func(m *models.Model) {
		m.GPU.Decoder = []byte(strings.ReplaceAll(string(m.GPU.Decoder), "ages", "aged"))
	})
	wantFallback(t, Options{Device: "webgpu", Model: unrunnable}, "ages")
}

func TestAGPUThatIsGoneIsAnErrorOnlyIfItWasNamed(t *testing.T) {
	if !testkit.InChild(t, append(testkit.NoGPU(t), "XDG_CACHE_HOME="+t.TempDir())...) {
		return
	}
	if err := newTestDrafter(t, Options{Device: "webgpu"}).Status(t.Context()).Problem; err == nil || !strings.Contains(err.Error(), "device webgpu is not available") {
		t.Errorf("got %v", err)
	}
	if _, logged := sampleSentences(t, Options{}); logged != "" {
		t.Errorf("with no timings, auto logged %s", logged)
	}
	err := saveTimings([]Timing{
		{Device: onnx.CPU, Draft: map[int]time.Duration{1: time.Second}}, {Device: "webgpu", Draft: map[int]time.Duration{1: time.Millisecond}},
	})
	if err != nil {
		t.Fatal(err)
	}
	wantFallback(t, Options{}, "is not available")
}
