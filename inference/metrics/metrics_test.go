package metrics

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"solnotice/internal/testkit"
)

func TestWords(t *testing.T) {
	got := strings.Join(Words("Sets `_baseURIPrefix` of the ERC20's MAX_FEE."), " ")
	if want := "sets base uri prefix of the erc 20 s max fee"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestScoresAgreeWithNLTKAndRougeScore(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	sentences := func(longest int) [][]string {
		all := make([][]string, 200)
		for i := range all {
			for range 1 + random.IntN(longest) {
				all[i] = append(all[i], string(rune('a'+random.IntN(3))))
			}
		}
		return all
	}
	corpora := [][2][][]string{{sentences(9), sentences(14)}, {sentences(14), sentences(9)}} // with and without the brevity penalty
	input, _ := json.Marshal(corpora)
	python := exec.Command(filepath.Join(testkit.Root(), ".tools", "py", "bin", "python"), "-c", `
import json, sys
from nltk.translate.bleu_score import corpus_bleu
from rouge_score.rouge_scorer import RougeScorer
rouge = lambda d, r: RougeScorer(["rougeL"]).score(" ".join(r), " ".join(d))["rougeL"].fmeasure
print([[100 * corpus_bleu([[r] for r in rs], ds), 100 * sum(map(rouge, ds, rs)) / len(ds)] for ds, rs in json.load(sys.stdin)])`)
	python.Stdin = bytes.NewReader(input)
	output, err := python.Output()
	if err != nil {
		t.Fatalf("the reference scorers (`make test` installs them): %v", err)
	}
	var want [2][2]float64
	if err := json.Unmarshal(output, &want); err != nil {
		t.Fatal(err)
	}
	for i, c := range corpora {
		bleu, rouge := BLEU(c[0], c[1]), MeanRougeL(c[0], c[1])
		if bleu == 0 || math.Abs(bleu-want[i][0]) > 1e-9 || math.Abs(rouge-want[i][1]) > 1e-9 {
			t.Errorf("BLEU %f and ROUGE-L %f, want %v", bleu, rouge, want[i])
		}
	}
}
