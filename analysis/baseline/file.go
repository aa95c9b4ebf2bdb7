package baseline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"solnotice/analysis/safefile"
)

const (
	formatVersion = 1
	maxSize       = 64 << 20
)

// ErrNotBaseline is the error for a file that holds something else.
var ErrNotBaseline = errors.New("not a solnotice baseline")

type entry struct {
	key
	Count int `json:"count,omitempty"` // left out for one
}

// Load reads a baseline. The error for a missing file is fs.ErrNotExist.
func Load(path string) (*Baseline, error) {
	b, err := read(path)
	if err != nil {
		return nil, err
	}
	return b, b.decode()
}

// LoadOrNew is Load for a baseline that is about to be written: a missing or empty file gives an empty one.
func LoadOrNew(path string) (*Baseline, error) {
	b, err := read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return b, nil
	case err != nil:
		return nil, err
	case b.saved == "":
		return b, nil
	}
	return b, b.decode()
}

func read(path string) (*Baseline, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	b := &Baseline{path: path, folder: realPath(filepath.Dir(absolute)), known: map[key]int{}}
	b.saved, err = safefile.Read(path, maxSize)
	b.exists = err == nil
	return b, err
}

func (b *Baseline) decode() error {
	var file struct {
		Version  int             `json:"solnoticeBaseline"`
		Findings json.RawMessage `json:"findings"`
	}
	refuse := func(cause string) error { return fmt.Errorf("%s: %w: %s", b.path, ErrNotBaseline, cause) }
	text := strings.TrimPrefix(b.saved, "\uFEFF")
	err := json.Unmarshal([]byte(text), &file)
	if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		return refuse(fmt.Sprintf("line %d is not JSON: %v", 1+strings.Count(text[:max(broken.Offset-1, 0)], "\n"), err))
	}
	switch {
	case err != nil || file.Version < 1:
		return refuse(`it has no whole number under "solnoticeBaseline"`)
	case file.Version > formatVersion:
		return fmt.Errorf("%s: baseline version %d needs a newer solnotice; this one reads version %d", b.path, file.Version, formatVersion)
	}
	var entries []entry
	if err := json.Unmarshal(file.Findings, &entries); err != nil {
		return refuse(`"findings" is not a list of entries: ` + err.Error())
	}
	for i, e := range entries {
		if e.File == "" || e.Rule == "" {
			return refuse(fmt.Sprintf(`entry %d lacks a "file" or a "rule"`, i+1))
		}
		b.known[e.key] += max(e.Count, 1)
	}
	return nil
}

// Save writes the baseline to its file, unless that has changed since it was read.
func (b *Baseline) Save() error {
	text, err := b.encode()
	if err != nil || text == b.saved {
		return err
	}
	if !b.exists {
		// Claiming the name first means that a file which appeared meanwhile is not replaced.
		claimed, err := os.OpenFile(b.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		if err := claimed.Close(); err != nil {
			return err
		}
		b.exists = true
	}
	if err := safefile.Replace(b.path, b.saved, text); err != nil {
		return err
	}
	b.saved = text
	return nil
}

// encode puts each entry on a line of its own, in a fixed order, so that changes review and merge well.
func (b *Baseline) encode() (string, error) {
	keys := slices.SortedFunc(maps.Keys(b.known), func(a, b key) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Declaration, b.Declaration),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Subject, b.Subject))
	})
	lines := make([]string, len(keys))
	for i, k := range keys {
		e := entry{key: k}
		if b.known[k] > 1 {
			e.Count = b.known[k]
		}
		line, err := json.Marshal(e)
		if err != nil {
			return "", err
		}
		lines[i] = "\n    " + string(line)
	}
	text := fmt.Sprintf("{\n  \"solnoticeBaseline\": %d,\n  \"findings\": [%s\n  ]\n}\n", formatVersion, strings.Join(lines, ","))
	if strings.Contains(b.saved, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text, nil
}
