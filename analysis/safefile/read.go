// Package safefile reads and replaces a user's files without hanging on them or losing them.
package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The reasons to refuse a file. They arrive inside an *fs.PathError, which names it.
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrTooLarge   = errors.New("too large")
	ErrChanged    = errors.New("changed since it was read")
	ErrReadOnly   = errors.New("read-only")
)

// MaxSettingsSize is the most bytes that ReadSettings reads.
const MaxSettingsSize = 1 << 20

// Read returns a file's exact bytes. It refuses a pipe, a device and a file of more than limit bytes.
func Read(path string, limit int64) (string, error) {
	// Without O_NONBLOCK, opening a pipe waits for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", &fs.PathError{Op: "read", Path: path, Err: ErrNotRegular}
	}
	if info.Size() <= limit {
		text := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if _, err := text.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
			return "", err
		}
		if int64(text.Len()) <= limit { // it may have grown
			return unsafe.String(unsafe.SliceData(text.Bytes()), text.Len()), nil // no copy: nothing else has the buffer
		}
	}
	return "", &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, limit)}
}

// ReadSettings returns a settings file as UTF-8 with no byte order mark.
// It reads UTF-16 too, which is what `forge remappings > remappings.txt` writes in PowerShell.
func ReadSettings(path string) (string, error) {
	text, err := Read(path, MaxSettingsSize)
	if err != nil {
		return "", err
	}
	text, _, err = transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
	return text, err
}
