package server_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"

	"solnotice/internal/testkit"
	"solnotice/server"
)

// patience only turns a hang into a failure, so it is far more than a busy machine needs.
const patience = 3 * time.Minute

type object = map[string]any

// The editor has its own types and its own arithmetic of positions, so that it shares no mistake with the server.
type (
	position  struct{ Line, Character int }
	textRange struct{ Start, End position }
	textEdit  struct {
		Range        textRange
		NewText      string
		AnnotationID string
	}
	diagnostic struct {
		Range                 textRange
		Severity              int
		Code, Source, Message string
		CodeDescription       struct{ Href string }
	}
	published struct {
		URI         string
		Version     *int
		Diagnostics []diagnostic
	}
	message struct {
		ID     any
		Method string
		Params json.RawMessage
		Result json.RawMessage
		Error  *struct {
			Code    int
			Message string
		}
	}
	action struct {
		Title, Kind string
		IsPreferred bool
		Diagnostics []diagnostic
		Edit        *workspaceEdit
		Command     *struct {
			Command   string
			Arguments []any
		}
		raw json.RawMessage
	}
	workspaceEdit struct {
		Changes         map[string][]textEdit
		DocumentChanges []struct {
			TextDocument struct {
				URI     string
				Version *int
			}
			Edits []textEdit
		}
		ChangeAnnotations map[string]struct{ NeedsConfirmation bool }
	}
)

func (p position) wire() object  { return object{"line": p.Line, "character": p.Character} }
func (r textRange) wire() object { return object{"start": r.Start.wire(), "end": r.End.wire()} }

// code returns an answer's error code, or 0.
func (m message) code() int {
	if m.Error == nil {
		return 0
	}
	return m.Error.Code
}

// setup says what an editor can do. The zero value can only apply edits.
type setup struct {
	utf8, resolves, versioned, watches, refreshes bool
	ghosts, snippets, progress, confirms          bool
	name                                          string
	options                                       any        // initializationOptions
	configuration                                 func() any // answers workspace/configuration
	drafter                                       *fakeDrafter
	realDrafter                                   server.Drafter // in place of drafter
	process                                       *exec.Cmd      // in place of a server in this process
}

// editor drives a server over pipes.
type editor struct {
	t *testing.T
	setup
	root   string
	out    *io.PipeWriter
	served func() error

	texts    map[string]string // the open buffers
	versions map[string]int
	lastID   int

	mu       sync.Mutex
	received []message
	arrived  chan struct{}
}

// connect starts a server on a folder of files, and says nothing to it yet.
func connect(t *testing.T, s setup, files testkit.Sources) *editor {
	t.Helper()
	if s.drafter == nil {
		s.drafter = &fakeDrafter{}
	}
	serverIn, out := io.Pipe()
	in, serverOut := io.Pipe()
	e := &editor{
		t: t, setup: s, root: testkit.WriteTree(t, files), out: out,
		texts: map[string]string{}, versions: map[string]int{}, arrived: make(chan struct{}, 1),
	}
	done := make(chan error)
	go func() {
		err := s.serve(serverIn, serverOut)
		_, _ = serverIn.Close(), serverOut.Close()
		done <- err
	}()
	e.served = sync.OnceValue(func() error { return <-done })
	go e.listen(in)
	t.Cleanup(func() { _, _ = out.Close(), e.served() })
	return e
}

func (s setup) serve(in io.Reader, out io.Writer) error {
	if s.process != nil {
		s.process.Stdin, s.process.Stdout = in, out
		return s.process.Run()
	}
	return server.Serve(context.Background(), in, out, server.Options{Drafter: cmp.Or(s.realDrafter, server.Drafter(s.drafter)), Version: "1.2.3"})
}

func start(t *testing.T, s setup, files testkit.Sources) *editor {
	t.Helper()
	e := connect(t, s, files)
	e.initialize(object{"rootUri": e.uri("")})
	return e
}

func (e *editor) initialize(params object) (result json.RawMessage) {
	e.t.Helper()
	encodings, actions := []string{"utf-32", "utf-16"}, object{}
	if e.utf8 {
		encodings = []string{"utf-8", "utf-16"}
	}
	if e.resolves {
		actions = object{"dataSupport": true, "resolveSupport": object{"properties": []string{"edit"}}}
	}
	declared := func(supported bool) any {
		if supported {
			return object{}
		}
		return nil
	}
	params["initializationOptions"], params["clientInfo"] = e.options, object{"name": e.name}
	params["capabilities"] = object{
		"window":  object{"workDoneProgress": e.progress},
		"general": object{"positionEncodings": encodings},
		"textDocument": object{
			"codeAction":       actions,
			"inlineCompletion": declared(e.ghosts),
			"completion":       object{"completionItem": object{"snippetSupport": e.snippets}},
		},
		"workspace": object{
			"workspaceEdit":         object{"documentChanges": e.versioned, "changeAnnotationSupport": declared(e.confirms)},
			"applyEdit":             true,
			"configuration":         e.configuration != nil,
			"inlayHint":             object{"refreshSupport": e.refreshes},
			"didChangeWatchedFiles": object{"dynamicRegistration": e.watches},
			"diagnostics":           object{"refreshSupport": e.refreshes},
		},
	}
	e.call("initialize", params, &result)
	e.notify("initialized", object{})
	return result
}

func (e *editor) listen(in *io.PipeReader) {
	frames := jsonrpc2.NewHeaderStream(struct {
		io.ReadCloser
		io.Writer
	}{in, io.Discard}).(interface {
		ReadFrame(context.Context) ([]byte, int64, error)
	})
	for {
		frame, _, err := frames.ReadFrame(context.Background())
		if err != nil {
			return
		}
		var m message
		if err := json.Unmarshal(frame, &m); err != nil {
			m.Method = "unreadable: " + string(frame)
		}
		if m.Method != "" && m.ID != nil {
			go func() { e.send(object{"id": m.ID, "result": e.reply(m.Method)}) }()
		}
		e.mu.Lock()
		e.received = append(e.received, m)
		e.mu.Unlock()
		select {
		case e.arrived <- struct{}{}:
		default:
		}
	}
}

// reply answers a request from the server. An edit is really made by the test that expects it.
func (e *editor) reply(method string) any {
	switch method {
	case "workspace/applyEdit":
		return object{"applied": true}
	case "workspace/configuration":
		return []any{e.configuration()}
	}
	return nil
}

// await waits until the messages received so far satisfy a condition.
func (e *editor) await(what string, satisfied func([]message) bool) {
	e.t.Helper()
	for deadline := time.After(patience); !satisfied(e.messages()); {
		select {
		case <-e.arrived:
		case <-deadline:
			for _, m := range e.messages() {
				e.t.Logf("%v %s %s%s", m.ID, m.Method, m.Params, m.Result)
			}
			e.t.Fatalf("still waiting for %s", what)
		}
	}
}

func (e *editor) messages() []message {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.received)
}

func withMethod(messages []message, method string) []message {
	return slices.DeleteFunc(messages, func(m message) bool { return m.Method != method })
}

func (e *editor) awaitMethod(method string) message {
	e.t.Helper()
	e.await(method, func(all []message) bool { return len(withMethod(all, method)) > 0 })
	return withMethod(e.messages(), method)[0]
}

// shown returns the messages shown to the user so far.
func (e *editor) shown() (texts []string) {
	for _, m := range withMethod(e.messages(), "window/showMessage") {
		texts = append(texts, decode[struct{ Message string }](e.t, m.Params).Message)
	}
	return texts
}

func decode[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v in %s", err, data)
	}
	return value
}

// sendFrame leaves a failed write to be noticed as the answer that never comes.
func (e *editor) sendFrame(body string) {
	_, _ = fmt.Fprintf(e.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

func (e *editor) send(m object) {
	m["jsonrpc"] = "2.0"
	body, _ := json.Marshal(m)
	e.sendFrame(string(body))
}

func (e *editor) notify(method string, params any) {
	e.send(object{"method": method, "params": params})
}

func (e *editor) begin(method string, params any) (id int) {
	e.lastID++
	e.send(object{"id": e.lastID, "method": method, "params": params})
	return e.lastID
}

func (e *editor) answer(id int) (answer message) {
	e.t.Helper()
	e.await(fmt.Sprint("the answer to ", id), func(all []message) bool {
		i := slices.IndexFunc(all, func(m message) bool { return m.Method == "" && m.ID == float64(id) })
		if i >= 0 {
			answer = all[i]
		}
		return i >= 0
	})
	return answer
}

func (e *editor) try(method string, params any) message {
	e.t.Helper()
	return e.answer(e.begin(method, params))
}

func (e *editor) call(method string, params, result any) {
	e.t.Helper()
	answer := e.try(method, params)
	if answer.Error != nil {
		e.t.Fatalf("%s: %+v", method, *answer.Error)
	}
	if err := json.Unmarshal(answer.Result, result); err != nil {
		e.t.Fatalf("%s: %v in %s", method, err, answer.Result)
	}
}

// uri takes a path below the root, or a URI of another scheme.
func (e *editor) uri(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	return (&url.URL{Scheme: "file", Path: filepath.Join(e.root, name)}).String()
}

func (e *editor) document(name string) object { return object{"uri": e.uri(name)} }

// save changes a file behind the editor's back.
func (e *editor) save(name, text string) {
	e.t.Helper()
	path := filepath.Join(e.root, name)
	must(e.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(e.t, os.WriteFile(path, []byte(text), 0o644))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (e *editor) open(name string) {
	e.t.Helper()
	text, err := os.ReadFile(filepath.Join(e.root, name))
	must(e.t, err)
	e.openText(name, string(text))
}

func (e *editor) openText(name, text string) {
	e.texts[name] = text
	e.versions[name]++
	e.notify("textDocument/didOpen", object{"textDocument": object{
		"uri": e.uri(name), "languageId": "solidity", "version": e.versions[name], "text": text,
	}})
}

func (e *editor) close(name string) {
	delete(e.texts, name)
	e.notify("textDocument/didClose", object{"textDocument": e.document(name)})
}

var lineBreak = regexp.MustCompile(`\r\n|\r|\n`)

func (e *editor) positionOf(text string, offset int) position {
	lines := lineBreak.Split(text[:offset], -1)
	last := lines[len(lines)-1]
	if e.utf8 {
		return position{len(lines) - 1, len(last)}
	}
	return position{len(lines) - 1, len(utf16.Encode([]rune(last)))}
}

func (e *editor) offsetOf(text string, p position) int {
	e.t.Helper()
	for offset := range text + " " {
		splitsCRLF := strings.HasSuffix(text[:offset], "\r") && strings.HasPrefix(text[offset:], "\n")
		if !splitsCRLF && e.positionOf(text, offset) == p {
			return offset
		}
	}
	e.t.Fatalf("%v is not in %q", p, text)
	return 0
}

// rangeOf returns where a piece of text first stands in a buffer.
func (e *editor) rangeOf(name, piece string) textRange {
	e.t.Helper()
	text := e.texts[name]
	offset := strings.Index(text, piece)
	if offset < 0 {
		e.t.Fatalf("%q is not in %q", piece, text)
	}
	return textRange{e.positionOf(text, offset), e.positionOf(text, offset+len(piece))}
}

func (e *editor) replace(name, piece, with string) {
	e.t.Helper()
	e.change(name, strings.Replace(e.texts[name], piece, with, 1), object{"range": e.rangeOf(name, piece).wire(), "text": with})
}

// change sends the changes that lead to a text.
func (e *editor) change(name, text string, changes ...object) {
	e.texts[name] = text
	e.versions[name]++
	e.notify("textDocument/didChange", object{
		"textDocument": object{"uri": e.uri(name), "version": e.versions[name]}, "contentChanges": changes,
	})
}

// expect waits until the diagnostics last published for a file, at its current version, have exactly these codes.
func (e *editor) expect(name string, codes ...string) (diagnostics []diagnostic) {
	e.t.Helper()
	e.await(fmt.Sprintf("%q in %s", codes, name), func(all []message) bool {
		for _, m := range slices.Backward(withMethod(all, "textDocument/publishDiagnostics")) {
			if p := decode[published](e.t, m.Params); p.URI == e.uri(name) {
				_, open := e.texts[name]
				diagnostics = p.Diagnostics
				current := open == (p.Version != nil) && (!open || *p.Version == e.versions[name])
				return current && diagnostics != nil && slices.Equal(codesOf(diagnostics), codes)
			}
		}
		return false
	})
	return diagnostics
}

func codesOf(diagnostics []diagnostic) (codes []string) {
	for _, d := range diagnostics {
		codes = append(codes, d.Code)
	}
	return codes
}

// actionParams puts the cursor at the start of a piece of text.
func (e *editor) actionParams(name, piece string, only ...string) object {
	e.t.Helper()
	cursor := e.rangeOf(name, piece).Start
	return object{
		"textDocument": e.document(name),
		"range":        textRange{cursor, cursor}.wire(),
		"context":      object{"diagnostics": []any{}, "only": only},
	}
}

func (e *editor) actions(name, piece string, only ...string) (actions []action) {
	e.t.Helper()
	var listed []json.RawMessage
	e.call("textDocument/codeAction", e.actionParams(name, piece, only...), &listed)
	for _, raw := range listed {
		a := decode[action](e.t, raw)
		a.raw = raw
		actions = append(actions, a)
	}
	return actions
}

// awaitAction asks until the first action is as wanted, since the protocol has no news of them.
func (e *editor) awaitAction(name, piece string, wanted func(first action) bool) {
	e.t.Helper()
	for deadline := time.After(patience); !wanted(e.actions(name, piece)[0]); {
		select {
		case <-time.After(50 * time.Millisecond):
		case <-deadline:
			e.t.Fatalf("still offered %q", titles(e.actions(name, piece)))
		}
	}
}

func titles(actions []action) (titles []string) {
	for _, a := range actions {
		titles = append(titles, a.Title)
	}
	return titles
}

// apply carries out an action, and fails unless its edit has the form that this editor asked for.
func (e *editor) apply(name string, a action) {
	e.t.Helper()
	if e.resolves {
		e.call("codeAction/resolve", a.raw, &a)
	}
	if a.Command != nil {
		a.Edit = e.execute(a.Command.Command, a.Command.Arguments...)
	}
	if a.Edit == nil {
		e.t.Fatalf("%q has no edit", a.Title)
	}
	edits := a.Edit.Changes[e.uri(name)]
	if e.versioned {
		changes := a.Edit.DocumentChanges
		if len(changes) != 1 || changes[0].TextDocument.URI != e.uri(name) || *changes[0].TextDocument.Version != e.versions[name] {
			e.t.Fatalf("the edit is not for version %d of %s alone: %+v", e.versions[name], name, a.Edit)
		}
		edits = changes[0].Edits
	}
	e.edit(name, edits...)
}

func commandParams(command string, arguments ...any) object {
	return object{"command": command, "arguments": arguments}
}

// execute runs a command, and returns the edit that the server asked for meanwhile, or nil.
func (e *editor) execute(command string, arguments ...any) *workspaceEdit {
	e.t.Helper()
	before := len(e.messages())
	e.call("workspace/executeCommand", commandParams(command, arguments...), new(any))
	for _, m := range withMethod(e.messages()[before:], "workspace/applyEdit") {
		return decode[struct{ Edit *workspaceEdit }](e.t, m.Params).Edit
	}
	return nil
}

func (e *editor) edit(name string, edits ...textEdit) {
	e.t.Helper()
	old := e.texts[name]
	slices.SortStableFunc(edits, func(a, b textEdit) int { return e.offsetOf(old, a.Range.Start) - e.offsetOf(old, b.Range.Start) })
	text := old
	var changes []object
	for _, edit := range slices.Backward(edits) {
		text = text[:e.offsetOf(old, edit.Range.Start)] + edit.NewText + text[e.offsetOf(old, edit.Range.End):]
		changes = append(changes, object{"range": edit.Range.wire(), "text": edit.NewText})
	}
	e.change(name, text, changes...)
}

// hover returns the plain text shown at the start of a piece of text, or "".
func (e *editor) hover(name, piece string) string {
	e.t.Helper()
	var result *struct{ Contents struct{ Kind, Value string } }
	e.call("textDocument/hover", object{"textDocument": e.document(name), "position": e.rangeOf(name, piece).Start.wire()}, &result)
	if result == nil {
		return ""
	}
	equal(e.t, result.Contents.Kind, "plaintext")
	return result.Contents.Value
}
