package workspace

import (
	"io/fs"
	"maps"
	"os"
	"sync"
	"time"

	"solnotice/analysis/syntax"
)

// Some file systems keep times in steps of two seconds, so a younger file can change again and show the same time.
const timeStep = 3 * time.Second

// cache holds the latest parse of each path.
type cache struct {
	mu      sync.Mutex
	entries map[string]entry
}

type entry struct {
	file *syntax.File
	stat fs.FileInfo // nil where only the text can tell whether the file changed
}

// read parses a saved file, unless it is as it was last time.
func (c *cache) read(path string) (*syntax.File, error) {
	var stat fs.FileInfo
	// A command reads most files only once, so the first time is not worth a system call.
	if known := c.get(path); known.file != nil {
		stat = settledStat(path)
		if known.stat != nil && stat != nil && unchanged(known.stat, stat) {
			return known.file, nil
		}
	}
	text, err := readText(path)
	if err != nil {
		c.forget(path)
		return nil, err
	}
	return c.parse(path, text, stat)
}

// settledStat returns nil for a file that is missing, or so young that a change might not show.
func settledStat(path string) fs.FileInfo {
	now := time.Now()
	if stat, err := os.Stat(path); err == nil && now.Sub(stat.ModTime()) >= timeStep {
		return stat
	}
	return nil
}

func unchanged(old, now fs.FileInfo) bool {
	return os.SameFile(old, now) && old.Size() == now.Size() && old.Mode() == now.Mode() && old.ModTime().Equal(now.ModTime())
}

// parse parses a text, unless it is the one that the path had last time.
func (c *cache) parse(path, text string, stat fs.FileInfo) (*syntax.File, error) {
	file := c.get(path).file
	if file == nil || file.Text != text {
		var err error
		if file, err = syntax.Parse(path, text); err != nil {
			return nil, err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[string]entry{}
	}
	c.entries[path] = entry{file, stat}
	return file, nil
}

func (c *cache) get(path string) entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.entries[path]
}

func (c *cache) forget(path string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.entries, path)
}

func (c *cache) keepOnly(paths map[string]string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.entries, func(path string, _ entry) bool {
		_, keep := paths[path]
		return !keep
	})
}
