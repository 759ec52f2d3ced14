package cli

import (
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// replacement is the next content of a file. Readers see the old content or the new, never a part.
type replacement struct {
	name    string
	file    *os.File // opened by the first write, so that a run killed while it waits leaves nothing behind
	inPlace bool     // the name is no plain file, but one such as /dev/stdout
}

func (r *replacement) Write(p []byte) (int, error) {
	if err := r.open(); err != nil {
		return 0, err
	}
	return r.file.Write(p)
}

func (r *replacement) open() (err error) {
	if r.file != nil {
		return nil
	}
	old, err := os.Stat(r.name)
	if err != nil {
		return r.createBeside(0o666) // less the umask, as the shell's > would
	}
	r.inPlace = !old.Mode().IsRegular()
	if r.inPlace {
		r.file, err = os.OpenFile(r.name, os.O_WRONLY, 0)
		return err
	}
	if r.name, err = filepath.EvalSymlinks(r.name); err != nil {
		return err
	}
	if err := r.createBeside(old.Mode().Perm()); err != nil {
		return err
	}
	return r.file.Chmod(old.Mode().Perm()) // whatever the umask
}

// createBeside opens a temporary file in the same directory. os.CreateTemp would not let the umask decide its mode.
func (r *replacement) createBeside(mode fs.FileMode) (err error) {
	name := filepath.Join(filepath.Dir(r.name), fmt.Sprintf(".devctl-%016x.tmp", rand.Uint64()))
	r.file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	return err
}

// commit puts what was written in the old file's place.
func (r *replacement) commit() error {
	if err := r.open(); err != nil {
		return err
	}
	if r.inPlace {
		return r.file.Close()
	}
	if err := cmp.Or(r.file.Sync(), r.file.Close()); err != nil {
		return err
	}
	return os.Rename(r.file.Name(), r.name)
}

// discard removes what has not been committed.
func (r *replacement) discard() {
	if r.file == nil {
		return
	}
	_ = r.file.Close()
	if !r.inPlace {
		_ = os.Remove(r.file.Name())
	}
}
