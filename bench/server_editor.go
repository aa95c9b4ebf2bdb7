package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

type members = map[string]any

// editor drives bin/solnotice over its standard input and output, from one goroutine, with the capabilities of VS Code
// but for hints and progress. After its first error every call does nothing, so a measure checks err once, at its end.
type editor struct {
	server  *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	err     error
	lastID  int
	version int
	answers map[int]incoming // those that came while something else was awaited
}

type incoming struct {
	ID      *int
	Method  string
	Params  struct{ Version int }
	Result  json.RawMessage
	Error   *struct{ Message string }
	arrived time.Time // when its last byte was read
}

func startEditor(ctx context.Context, root string) (*editor, error) {
	e := &editor{server: exec.CommandContext(ctx, filepath.Join("bin", "solnotice"), "lsp"), answers: map[int]incoming{}}
	e.server.Stderr = os.Stderr
	in, inErr := e.server.StdinPipe()
	out, outErr := e.server.StdoutPipe()
	if err := errors.Join(inErr, outErr, e.server.Start()); err != nil {
		return nil, err
	}
	e.in, e.out = in, bufio.NewReaderSize(out, 1<<20)
	e.call("initialize", members{"processId": os.Getpid(), "rootUri": fileURI(root), "capabilities": members{
		"workspace":    members{"applyEdit": true, "workspaceEdit": members{"documentChanges": true}},
		"textDocument": members{"codeAction": members{"dataSupport": true, "resolveSupport": members{"properties": []string{"edit"}}}},
	}})
	e.send(members{"method": "initialized", "params": members{}})
	return e, nil
}

func (e *editor) close() { _, _ = e.in.Close(), e.server.Wait() }

func fileURI(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }

// send returns the moment before the first byte was written.
func (e *editor) send(message members) time.Time {
	message["jsonrpc"] = "2.0"
	body, _ := json.Marshal(message)
	frame := fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(body), body)
	sent := time.Now()
	if e.err == nil {
		_, e.err = e.in.Write(frame)
	}
	return sent
}

// receive reads one message. It keeps an answer for later, and declines an edit.
func (e *editor) receive() (m incoming) {
	var size int
	if e.err == nil {
		_, e.err = fmt.Fscanf(e.out, "Content-Length: %d\n\n", &size)
	}
	body := make([]byte, size)
	if e.err == nil {
		_, e.err = io.ReadFull(e.out, body)
	}
	if m.arrived = time.Now(); e.err == nil {
		e.err = json.Unmarshal(body, &m)
	}
	switch {
	case m.Method == "window/showMessage":
		e.err = fmt.Errorf("the server has a problem: %s", body)
	case m.ID != nil && m.Method == "":
		e.answers[*m.ID] = m
	case m.ID != nil:
		e.send(members{"id": *m.ID, "result": members{"applied": false}})
	}
	return m
}

func (e *editor) begin(method string, params any) (id int, sent time.Time) {
	e.lastID++
	return e.lastID, e.send(members{"id": e.lastID, "method": method, "params": params})
}

func (e *editor) answered(id int) bool { return e.err != nil || e.answers[id].ID != nil }

func (e *editor) call(method string, params any) (incoming, time.Duration) {
	id, sent := e.begin(method, params)
	for !e.answered(id) {
		e.receive()
	}
	defer delete(e.answers, id)
	return e.answers[id], e.answers[id].arrived.Sub(sent)
}

// notify sends a new version of a document, and times the diagnostics of that version.
func (e *editor) notify(method string, document, params members) time.Duration {
	e.version++
	document["version"], params["textDocument"] = e.version, document
	sent := e.send(members{"method": method, "params": params})
	for e.err == nil {
		if m := e.receive(); m.Method == "textDocument/publishDiagnostics" && m.Params.Version == e.version {
			return m.arrived.Sub(sent)
		}
	}
	return 0
}

func (e *editor) open(path, text string) {
	e.notify("textDocument/didOpen", members{"uri": fileURI(path), "languageId": "solidity", "text": text}, members{})
}

func (e *editor) replace(path string, line, from, to int, text string) time.Duration {
	changes := []members{{"range": columns(line, from, to), "text": text}}
	return e.notify("textDocument/didChange", members{"uri": fileURI(path)}, members{"contentChanges": changes})
}

func columns(line, from, to int) members {
	return members{"start": members{"line": line, "character": from}, "end": members{"line": line, "character": to}}
}

// cpuTime sums the time that Linux has run each of the server's threads, to the nanosecond.
func (e *editor) cpuTime() (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", e.server.Process.Pid))
	for _, thread := range threads {
		if stat, err := os.ReadFile(thread); err == nil {
			nanoseconds, _ := strconv.Atoi(string(bytes.Fields(stat)[0]))
			total += time.Duration(nanoseconds)
		}
	}
	if total == 0 && e.err == nil {
		e.err = errors.New("the server's CPU time cannot be read: this group needs Linux")
	}
	return total
}

// memory reads VmRSS or VmHWM, in MiB.
func (e *editor) memory(field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", e.server.Process.Pid))
	_, rest, _ := strings.Cut(string(status), field+":")
	var kibibytes float64
	_, scanErr := fmt.Sscan(rest, &kibibytes)
	e.err = errors.Join(e.err, err, scanErr)
	return kibibytes / 1024
}

// settle waits until the background work is done: until the server is quiet for longer than its own pauses.
func (e *editor) settle() {
	for before := time.Duration(0); e.err == nil && e.cpuTime()-before > 5*time.Millisecond; time.Sleep(1500 * time.Millisecond) {
		before = e.cpuTime()
	}
}
