package review

import (
	"context"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"solnotice/cmd/solnotice/terminal"
)

// console is a terminal in raw mode with a line editor. Ctrl-C and Ctrl-D read as io.EOF.
type console struct {
	lines    *term.Terminal
	keyboard *keyboard
	out      *os.File
	before   *term.State
}

func openConsole(in, out *os.File) (*console, error) {
	before, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return nil, err
	}
	keys := &keyboard{in: in}
	lines := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{keys, out}, "")
	return &console{lines: lines, keyboard: keys, out: out, before: before}, nil
}

func (c *console) close() error {
	_, _ = io.WriteString(c.out, "\r\n") // leaves the prompt's line, if the terminal is still there
	return term.Restore(int(c.keyboard.in.Fd()), c.before)
}

// interruptibly leaves raw mode while work runs, since nothing reads keys meanwhile. Ctrl-C is then a signal.
func (c *console) interruptibly(work func()) error {
	in := int(c.keyboard.in.Fd())
	if err := term.Restore(in, c.before); err != nil {
		return err
	}
	work()
	_, err := term.MakeRaw(in)
	return err
}

// ask reads a line that starts out as draft.
func (c *console) ask(ctx context.Context, prompt, draft string) (string, error) {
	if width, height, err := term.GetSize(int(c.out.Fd())); err == nil && width > 0 {
		if err := c.lines.SetSize(width, height); err != nil {
			return "", err
		}
	}
	c.lines.SetPrompt(prompt)
	c.keyboard.ahead.Reset(terminal.Clean(draft))
	type answer struct {
		line string
		err  error
	}
	answered := make(chan answer, 1)
	go func() {
		line, err := c.lines.ReadLine()
		answered <- answer{line, err}
	}()
	select {
	case a := <-answered:
		return a.line, a.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// keyboard types a text ahead of the person, which is how the line editor gets a draft to start from.
type keyboard struct {
	ahead strings.Reader
	in    *os.File
}

// Read takes one key byte at a time, or the editor would hold keys typed early and put them before the draft.
func (k *keyboard) Read(p []byte) (int, error) {
	if k.ahead.Len() > 0 {
		return k.ahead.Read(p)
	}
	return k.in.Read(p[:1])
}
