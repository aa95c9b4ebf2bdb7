package project

import (
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// memo computes each key's value once. Different keys are computed side by side.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	value, ok := m.values.Load(key)
	if !ok {
		value, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return value.(func() V)()
}

// all yields each key that has been asked for, with its value.
func (m *memo[K, V]) all() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		m.values.Range(func(key, value any) bool { return yield(key.(K), value.(func() V)()) })
	}
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return filepath.Clean(path)
}

// join reads a path from a settings file or an import, which may be absolute.
func join(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// within reports whether path is dir or lies below it. Both are clean and absolute.
func within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || os.IsPathSeparator(rest[0]) || strings.HasSuffix(dir, string(filepath.Separator)))
}

// relative spells path from dir, with forward slashes.
func relative(path, dir string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// realPath follows every symlink in path. A path that leads nowhere stays as it is.
func (f *Finder) realPath(path string) string {
	return f.realPaths.get(path, func() string {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		return path
	})
}

func (f *Finder) isFile(path string) bool {
	return f.regular.get(path, func() bool {
		info, err := os.Stat(path)
		return err == nil && info.Mode().IsRegular()
	})
}

// firstFile returns the first of the paths that is a regular file, or "".
func (f *Finder) firstFile(paths ...string) string {
	for _, path := range paths {
		if f.isFile(path) {
			return path
		}
	}
	return ""
}
