// Package terminal writes for people: colours, progress, and text from untrusted files made harmless.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// Colour is an SGR code.
type Colour string

// The colours in use.
const (
	Plain  Colour = ""
	Bold   Colour = "1"
	Faint  Colour = "2"
	Red    Colour = "31"
	Green  Colour = "32"
	Yellow Colour = "33"
	Cyan   Colour = "36"
)

// Painted is text that is shown in colour on a terminal.
type Painted struct {
	colour Colour
	text   string
}

// Paint returns text in this colour.
func (c Colour) Paint(text string) Painted { return Painted{c, text} }

// Printer formats lines. It keeps the first write error, so that a caller checks once.
type Printer struct {
	out    io.Writer
	colour bool
	line   []byte
	err    error
}

// NewPrinter returns a printer that uses colour if out is a terminal and NO_COLOR is not set.
func NewPrinter(out io.Writer) *Printer {
	return &Printer{out: out, colour: Is(out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// To returns a printer with the same colours for a writer that leads to the same terminal.
func (p *Printer) To(out io.Writer) *Printer { return &Printer{out: out, colour: p.colour} }

// Printf passes every string, error and painted argument through Clean. Only the format can move the cursor.
func (p *Printer) Printf(format string, args ...any) {
	if p.err != nil {
		return
	}
	cleaned := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			cleaned[i] = Clean(arg)
		case error:
			cleaned[i] = oneLine(arg.Error())
		case Painted:
			cleaned[i] = p.paint(arg)
		default:
			cleaned[i] = arg
		}
	}
	_, p.err = fmt.Fprintf(p.out, format, cleaned...)
}

// Line prints the parts and a line break. It is several times quicker than Printf.
func (p *Printer) Line(parts ...Painted) {
	if p.err != nil {
		return
	}
	p.line = p.line[:0]
	for _, part := range parts {
		p.line = append(p.line, p.paint(part)...)
	}
	p.line = append(p.line, '\n')
	_, p.err = p.out.Write(p.line)
}

func (p *Printer) paint(arg Painted) string {
	if !p.colour || arg.colour == Plain || arg.text == "" {
		return Clean(arg.text)
	}
	return "\x1b[" + string(arg.colour) + "m" + Clean(arg.text) + "\x1b[0m"
}

// Err returns the first write error.
func (p *Printer) Err() error { return p.err }

// Is reports whether a reader or writer is a terminal.
func Is(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Clean makes one line of plain text. A tab becomes spaces. Control characters, marks that reorder text and bytes that
// are not UTF-8 become U+FFFD.
func Clean(text string) string {
	if isPrintableASCII(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\t", "    "))
}

// Width returns the number of columns that clean text takes.
func Width(text string) int {
	if isPrintableASCII(text) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}

func isPrintableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// oneLine joins the lines of a message. A line that began with part of a file's name could be a command to a CI runner.
func oneLine(message string) string {
	var parts []string
	for line := range strings.Lines(message) {
		if line = strings.TrimSpace(line); line != "" {
			parts = append(parts, line)
		}
	}
	return Clean(strings.Join(parts, " "))
}
