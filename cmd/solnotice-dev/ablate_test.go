package main

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/ulikunitz/xz"

	"solnotice/inference/dataset"
)

// twinData is a data folder whose one function of valid has a twin in train.
func twinData(t *testing.T) string {
	folder := t.TempDir()
	write := func(kind, split string, row any) {
		var packed bytes.Buffer
		writer, err := xz.WriterConfig{DictCap: 4096}.NewWriter(&packed)
		if err != nil || json.NewEncoder(writer).Encode(row) != nil || writer.Close() != nil || writeFile(filepath.Join(folder, kind, split+".jsonl.xz"), packed.Bytes()) != nil {
			t.Fatalf("cannot write the %s of %s", kind, split)
		}
	}
	for split, param := range map[string]string{"train": "next", "valid": "value"} {
		source := "contract C { uint fee; function setFee(uint " + param + ") external { fee = " + param + "; } }"
		write("contracts", split, map[string]string{"id": split, "source": source})
		write("labels", split, dataset.Label{ID: split, Line: 1, Name: "setFee", Summary: "Sets the fee to `" + param + "`."})
	}
	return folder
}

func TestEveryGeneratorCanBeScored(t *testing.T) {
	chat := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "{\"choices\":[{\"message\":{\"content\":\"Sets the fee to `value`.\"}}]}")
	}))
	defer chat.Close()
	data, endpoint := twinData(t), " --llm-model m --llm-url "+chat.URL
	for args, want := range map[string]string{
		"evaluate --generator retrieval":      `(?s)first choice +100\.0.*retrieval wrote 100\.0%`,
		"evaluate --generator llm" + endpoint: `(?s)first choice +100\.0.*llm wrote 100\.0%`,
		"ablate retrieval":                    `own encoder +whitened, reranked +100\.0`,
		"ablate llm" + endpoint:               `(\n +[0135] +(0|600) 100\.0 .* 100%){8}`,
	} {
		var out strings.Builder
		root := &cobra.Command{}
		root.AddCommand(evaluateCommand(), ablateCommand())
		root.SetOut(&out)
		root.SetArgs(append(strings.Fields(args), data))
		if err := root.Execute(); err != nil || !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("%s: %v\n%s", args, err, &out)
		}
	}
}
