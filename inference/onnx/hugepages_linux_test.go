package onnx_test

import (
	"bytes"
	"os"
	"regexp"
	"strconv"
	"testing"

	"solnotice/inference/onnx"
	"solnotice/models"
)

// advisedBytes is the resident memory that asks for huge pages, whether or not the system has some to give.
func advisedBytes(t *testing.T) (sum int) {
	t.Helper()
	maps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range regexp.MustCompile(`(?s)\nRss: +(\d+) kB.*?VmFlags:([^\n]*)`).FindAllSubmatch(maps, -1) {
		if kilobytes, _ := strconv.Atoi(string(m[1])); bytes.Contains(m[2], []byte(" hg")) {
			sum += kilobytes << 10
		}
	}
	return sum
}

func TestWeightsAskForHugePagesUntilTheyAreClosed(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no huge pages")
	}
	before, half := advisedBytes(t), len(models.Shipped().Weights)/2
	network := load(t, models.Shipped(), onnx.Options{Cores: 2})
	loaded := advisedBytes(t) - before
	network.Close()
	if closed := advisedBytes(t) - before; loaded < half || closed >= half {
		t.Errorf("%d bytes when loaded, and %d when closed", loaded, closed)
	}
}
