package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

func init() { groups["server"] = measureServer }

const (
	// keyGap is short enough that the server never starts background work between two keystrokes.
	keyGap        = 20 * time.Millisecond
	minKeystrokes = 400
	pauses        = 4
	idleTime      = 10 * time.Second
	manyEdits     = 50_000
)

func measureServer(ctx context.Context) (rows []row, err error) {
	root, err := os.MkdirTemp("", "solnotice-bench")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(root) }()
	p, err := newEditedProject(root)
	if err != nil {
		return nil, err
	}
	e, err := startEditor(ctx, root)
	if err != nil {
		return nil, err
	}
	defer e.close()
	e.open(p.path, p.text)
	e.settle()
	for _, measure := range []func(*editor, *editedProject) []row{serverAtRest, quickFixes, keystrokes, growth, peakMemory} {
		if rows = append(rows, measure(e, p)...); e.err != nil {
			return nil, e.err
		}
	}
	return rows, nil
}

func serverAtRest(e *editor, _ *editedProject) []row {
	before := e.cpuTime()
	time.Sleep(idleTime)
	used, resident := e.cpuTime()-before, e.memory("VmRSS")
	return []row{
		{"the server's memory, with the model loaded and OpenZeppelin indexed", "", "under 300 MiB", fmt.Sprintf("%.0f MiB", resident), resident < 300},
		{"the server's CPU time when idle", "", "none", fmt.Sprintf("%s in %v", milliseconds(used), idleTime), used < time.Millisecond},
	}
}

func peakMemory(e *editor, _ *editedProject) []row {
	peak := e.memory("VmHWM")
	return []row{{"the server's peak memory through all of the above", "", "under 300 MiB", fmt.Sprintf("%.0f MiB", peak), peak < 300}}
}

// quickFixes asks about each function once after each pause, and once more right after the diagnostics of a keystroke.
// The empty request names an unknown method, so its answer takes no work at all.
func quickFixes(e *editor, p *editedProject) []row {
	ask := func(line int) (incoming, time.Duration) {
		return e.call("textDocument/codeAction", members{
			"textDocument": members{"uri": fileURI(p.path)}, "range": columns(line, 14, 14), "context": members{"diagnostics": []any{}},
		})
	}
	var empty, settled, typing, resolves []time.Duration
	var drafted []int
	var firsts []json.RawMessage
	indexed := false
	press := p.typist(e)
	for range pauses {
		_, _ = press(), press()
		e.settle()
		drafted, firsts = nil, nil
		for _, line := range p.linesWith("    function ") {
			_, nothing := e.call("bench/empty", members{})
			answer, took := ask(line)
			var actions []json.RawMessage
			if json.Unmarshal(answer.Result, &actions) == nil && bytes.Contains(answer.Result, []byte(`"Add notice`)) {
				empty, settled, drafted, firsts = append(empty, nothing), append(settled, took), append(drafted, line), append(firsts, actions[0])
				indexed = indexed || bytes.Contains(answer.Result, []byte(`"Add notice from`))
			}
		}
	}
	for _, action := range firsts {
		answer, took := e.call("codeAction/resolve", action)
		if resolves = append(resolves, took); !bytes.Contains(answer.Result, []byte(`"newText"`)) {
			e.err = errors.Join(e.err, fmt.Errorf("no edit for %s", action))
		}
	}
	if !indexed {
		e.err = errors.Join(e.err, errors.New("no quick fix came from the index"))
		return nil
	}
	for _, line := range drafted {
		_, _ = press(), press()
		_, took := ask(line)
		typing = append(typing, took)
	}
	base := percentile(empty, 0.5)
	beside := func(times []time.Duration) string {
		median := percentile(times, 0.5)
		return fmt.Sprintf("%s against %s, %.1f×", milliseconds(median), milliseconds(base), ratio(median, base))
	}
	return []row{
		{fmt.Sprintf("first quick-fix request on each of %d functions already drafted", len(drafted)), "an empty request", "at most 3×", beside(settled), percentile(settled, 0.5) <= 3*base},
		{"the same, right after a keystroke", "an empty request", "at most 3×", beside(typing), percentile(typing, 0.5) <= 3*base},
		{"resolving the chosen quick fix", "an empty request", "under 10 ms", beside(resolves), percentile(resolves, 0.5) < 10*time.Millisecond},
	}
}

var functionName = regexp.MustCompile(`function (\w+)\(`)

// keystrokes types while a command documents another file, and then as much again with no drafting. Unlike background
// drafts, a command's do not stop for a keystroke. That file's functions get new names each round, so none is cached.
func keystrokes(e *editor, p *editedProject) []row {
	other, press := filepath.Join(filepath.Dir(p.path), "Other.sol"), p.typist(e)
	var drafting, quiet []time.Duration
	var drafts int
	var spent, cpu [2]time.Duration
	typeWhile := func(side int, times *[]time.Duration, going func() bool) {
		start, before := time.Now(), e.cpuTime()
		for {
			time.Sleep(keyGap)
			took := press()
			if !going() {
				break
			}
			*times = append(*times, took)
		}
		spent[side], cpu[side] = spent[side]+time.Since(start), cpu[side]+e.cpuTime()-before
	}
	for round := 0; e.err == nil && (round < 3 || len(drafting) < minKeystrokes && round < 26*26); round++ {
		e.open(other, functionName.ReplaceAllString(p.text, fmt.Sprintf("function ${1}_%c_%c(", 'a'+round/26, 'a'+round%26)))
		id, _ := e.begin("workspace/executeCommand", members{"command": "solnotice.documentFile", "arguments": []any{fileURI(other), false}})
		typeWhile(0, &drafting, func() bool { return !e.answered(id) })
		var result struct{ Drafted int }
		if e.err == nil && (json.Unmarshal(e.answers[id].Result, &result) != nil || result.Drafted == 0) {
			e.err = fmt.Errorf("the command drafted nothing: %+v", e.answers[id].Error)
		}
		drafts += result.Drafted
		typeWhile(1, &quiet, func() bool { return e.err == nil && len(quiet) < len(drafting) })
	}
	e.send(members{"method": "textDocument/didClose", "params": members{"textDocument": members{"uri": fileURI(other)}}})
	if e.err == nil && len(drafting) < minKeystrokes {
		e.err = fmt.Errorf("only %d keystrokes fell among the drafts", len(drafting))
	}
	if e.err != nil {
		return nil
	}
	busy, calm := percentile(drafting, 0.95), percentile(quiet, 0.95)
	return []row{{
		fmt.Sprintf("keystroke to diagnostics in %d lines, p95, while drafts run", strings.Count(p.text, "\n")), "the same with no drafting", "at most 1.5×; aim: 10 ms",
		fmt.Sprintf("%s against %s, %.2f× (%d keystrokes during %d drafts; %.1f cores busy against %.1f)",
			milliseconds(busy), milliseconds(calm), ratio(busy, calm), len(drafting), drafts, ratio(cpu[0], spent[0]), ratio(cpu[1], spent[1])),
		ratio(busy, calm) <= 1.5,
	}}
}

// growth gives a small file a new text with every edit, awaits its diagnostics, and asks for quick fixes at every
// hundredth. Memory saws up and down with the garbage collector, so the medians of two fifths of the run are compared.
func growth(e *editor, p *editedProject) []row {
	const head = "    function f"
	path := filepath.Join(filepath.Dir(p.path), "Small.sol")
	e.send(members{"method": "textDocument/didClose", "params": members{"textDocument": members{"uri": fileURI(p.path)}}})
	e.open(path, "contract Small {\n    function kept() public {}\n"+head+"000000() public {}\n}\n")
	var resident []float64
	for i := 0; i < manyEdits && e.err == nil; i++ {
		if e.replace(path, 2, len(head), len(head)+6, fmt.Sprintf("%06d", i)); i%100 == 0 {
			e.call("textDocument/codeAction", members{"textDocument": members{"uri": fileURI(path)}, "range": columns(1, 14, 14), "context": members{"diagnostics": []any{}}})
			resident = append(resident, e.memory("VmRSS"))
		}
	}
	if e.err != nil {
		return nil
	}
	fifth := len(resident) / 5
	median := func(n int) float64 { return slices.Sorted(slices.Values(resident[n*fifth:][:fifth]))[fifth/2] }
	early, late := median(1), median(4)
	return []row{{"the server's memory over the last 10,000 of 50,000 edits", "over the second 10,000", "no growth (within 2 MiB)", fmt.Sprintf("%.1f MiB against %.1f", late, early), late < early+2}}
}
