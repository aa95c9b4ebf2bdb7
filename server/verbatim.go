package server

import (
	"encoding/json"
	"slices"
	"unicode/utf8"

	"solnotice/analysis/edit"
)

// verbatim is a JSON string that keeps bytes which are not UTF-8. Neovim sends them as they are and counts each as one,
// so the usual three-byte stand-in would shift every later change on the line.
type verbatim string

func (v *verbatim) UnmarshalJSON(quoted []byte) error {
	if utf8.Valid(quoted) || quoted[0] != '"' {
		return json.Unmarshal(quoted, (*string)(v))
	}
	var text []byte
	for start, i := 1, 1; i < len(quoted); {
		r, size := utf8.DecodeRune(quoted[i:])
		if invalid := r == utf8.RuneError && size == 1; invalid || i == len(quoted)-1 {
			var piece string
			if err := json.Unmarshal(slices.Concat(quoted[:1], quoted[start:i], quoted[:1]), &piece); err != nil {
				return err
			}
			text, start = append(append(text, piece...), quoted[i]), i+1
		}
		i += size
	}
	*v = verbatim(text[:len(text)-1]) // without the closing quote
	return nil
}

// sendable is false for edits that rewrite such bytes, which would reach the editor changed.
func sendable(edits []edit.Edit) bool {
	return !slices.ContainsFunc(edits, func(e edit.Edit) bool { return !utf8.ValidString(e.Text) })
}
