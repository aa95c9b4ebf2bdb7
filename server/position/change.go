package position

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"
)

// Change replaces a range of a text, or with no range the whole of it.
type Change struct {
	Range *protocol.Range
	Text  string
}

// Changed maps the buffer that changes lead to. The range of each refers to the text that the one before it left.
func (m *Mapper) Changed(changes []Change) *Mapper {
	for len(changes) > 0 {
		text, used := m.changeUpwards(changes)
		m, changes = ForBuffer(text, m.encoding), changes[used:]
	}
	return m
}

// changeUpwards makes the first change and those after it that each lie on earlier lines, whose positions therefore
// still hold. Editors report a bulk edit in that order, which then costs one copy of the text, not one for each change.
func (m *Mapper) changeUpwards(changes []Change) (text string, used int) {
	if changes[0].Range == nil {
		return changes[0].Text, 1
	}
	var backwards []string
	end, line := len(m.text), uint32(0)
	for _, change := range changes {
		if used > 0 && (change.Range == nil || max(change.Range.Start.Line, change.Range.End.Line) >= line) {
			break
		}
		span := m.Span(*change.Range)
		backwards = append(backwards, m.text[span.End:end], change.Text)
		end, line = span.Start, m.Position(span.Start).Line
		used++
	}
	backwards = append(backwards, m.text[:end])
	slices.Reverse(backwards)
	return strings.Join(backwards, ""), used
}
