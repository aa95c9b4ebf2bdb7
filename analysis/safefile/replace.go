package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace changes the file at path from before to after in one step, keeping its mode and owner.
// After a failure the file is as it was, and nothing is left beside it.
//
// It refuses a file that is read-only or no longer holds before. It also refuses a symlink:
// pass the path that project.Finder.EditTarget returns, which decides whether a link may be followed.
func Replace(path, before, after string) error {
	err := replace(path, before, after)
	if err == nil {
		return nil
	}
	// The temporary file's name would mean nothing to the user.
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	} else if cause, ok := errors.AsType[*os.LinkError](err); ok {
		err = cause.Err
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

func replace(path, before, after string) (err error) {
	info, err := statWritable(path)
	if err != nil {
		return err
	}
	if before == after {
		return checkUnchanged(path, before)
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".solnotice-*.tmp")
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = temp.Close()
			_ = os.Remove(temp.Name())
		}
	}()
	if err := fill(temp, after, info); err != nil {
		return err
	}
	// Compared last, after the slow flush, to leave an editor's save the least time to slip in.
	if err := checkUnchanged(path, before); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

// statWritable refuses what could not be written in place: a rename asks only for the folder's permission.
func statWritable(path string) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, ErrNotRegular
	case info.Mode().Perm()&0o222 == 0: // root could open it all the same
		return nil, ErrReadOnly
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrPermission) {
		return nil, ErrReadOnly
	}
	if err != nil {
		return nil, err
	}
	return info, file.Close()
}

func fill(temp *os.File, text string, like fs.FileInfo) error {
	if _, err := temp.WriteString(text); err != nil {
		return err
	}
	keepOwner(temp, like)
	if err := temp.Chmod(like.Mode()); err != nil {
		return err
	}
	if err := temp.Sync(); err != nil {
		return err
	}
	return temp.Close()
}

func checkUnchanged(path, want string) error {
	text, err := Read(path, int64(len(want)))
	if errors.Is(err, ErrTooLarge) || err == nil && text != want {
		return ErrChanged
	}
	return err
}
