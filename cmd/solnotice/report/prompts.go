package report

import (
	"fmt"
	"io"
	"strings"

	"solnotice/cmd/solnotice/terminal"
	"solnotice/inference/llm"
)

// Prompts is the result of `suggest --show-prompt`.
type Prompts struct {
	Prompts  []Prompt `json:"prompts"`
	Problems []string `json:"problems"`
}

// Prompt is the messages that would be sent about one function.
type Prompt struct {
	Place
	Messages []llm.Message `json:"messages"`
}

// Text prints each message under its role.
func (s *Prompts) Text(out io.Writer) error {
	p := terminal.NewPrinter(out)
	for _, prompt := range s.Prompts {
		p.Printf("%s: %s\n", terminal.Bold.Paint(fmt.Sprintf("%s:%d", prompt.File, prompt.Line)), prompt.Name)
		for _, message := range prompt.Messages {
			p.Printf("  %s\n", terminal.Faint.Paint("["+message.Role+"]"))
			for line := range strings.SplitSeq(message.Text, "\n") {
				p.Printf("  | %s\n", line)
			}
			if message.Image != nil {
				p.Printf("  with the call graph, a PNG of %d bytes\n", len(message.Image))
			}
		}
		p.Printf("\n")
	}
	p.Printf("%s; nothing was sent.\n", terminal.Count(len(s.Prompts), "prompt"))
	return p.Err()
}
