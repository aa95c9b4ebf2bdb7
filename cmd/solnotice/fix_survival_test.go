//go:build unix

package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/fsnotify/fsnotify"

	"solnotice/internal/testkit"
)

// padded takes long enough to write that a signal can land in the middle.
var padded = inheriting + strings.Repeat("// Padding.\n", 20_000)

func fixedText(t *testing.T, text string) string {
	t.Helper()
	s := newShell(t, testkit.Sources{"A.sol": text})
	s.run(0, "fix")
	return s.read("A.sol")
}

// Each run is killed at a later one of the things that it does to the folder: create, write, change mode, rename.
func TestAKilledFixLeavesEachFileOldOrNew(t *testing.T) {
	files, fixed := testkit.Sources{}, fixedText(t, padded)
	for i := range 8 {
		files[fmt.Sprintf("C%d.sol", i)] = padded
	}
	for _, signal := range []os.Signal{os.Kill, os.Interrupt} {
		for events := 1; events <= len(files); events++ {
			s := newShell(t, files)
			signalAfter(s, events, signal)
			for name := range files {
				if text := s.read(name); text != padded && text != fixed {
					t.Fatalf("%v after %d events left %d bytes in %s", signal, events, len(text), name)
				}
			}
			entries, err := os.ReadDir(s.dir)
			must(t, err)
			if signal == os.Interrupt {
				equal(t, "files in the folder", len(entries), len(files))
			}
			s.run(0, "fix")
			for name := range files {
				equal(t, name+" is fixed by the next run", s.read(name) == fixed, true)
			}
		}
	}
}

func signalAfter(s shell, events int, signal os.Signal) {
	s.t.Helper()
	watcher, err := fsnotify.NewWatcher()
	must(s.t, err)
	defer func() { _ = watcher.Close() }()
	must(s.t, watcher.Add(s.dir))
	fix := s.command(testkit.Binary(s.t), "fix")
	must(s.t, fix.Start())
	ended := make(chan error, 1)
	go func() { ended <- fix.Wait() }()
	for range events {
		select {
		case <-watcher.Events:
		case err := <-ended:
			must(s.t, err)
			return
		}
	}
	_ = fix.Process.Signal(signal) // it may have ended by now
	<-ended
}

// A limit on file size fails a write halfway, as a full disk does.
func TestAFullDiskLeavesTheOldFileAndTheRestAreFixed(t *testing.T) {
	s := newShell(t, testkit.Sources{"Large.sol": padded, "Small.sol": inheriting})
	out := s.pipe(2, "", "sh", "-c", `ulimit -f 64 && exec "$0" fix`, testkit.Binary(t))
	contains(t, out.stderr, "Large.sol: file too large")
	contains(t, out.stdout, "Changed 1 file, and could not write 1.")
	equal(t, "Large.sol is as it was", s.read("Large.sol") == padded, true)
	equal(t, "Small.sol", s.read("Small.sol"), fixedText(t, inheriting))
	entries, err := os.ReadDir(s.dir)
	must(t, err)
	equal(t, "files in the folder", len(entries), 2)
}
