package job

import (
	"cmp"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

func defaultDirectory() directory {
	return directory(filepath.Join(cmp.Or(os.Getenv("ProgramData"), `C:\ProgramData`), "devctl"))
}

func (dir directory) create() error { return os.MkdirAll(string(dir), 0o777) }

// lockAs locks a byte far behind the text, since a lock on Windows keeps others from reading.
func lockAs(f *os.File, flags uint32) error {
	return windows.LockFileEx(windows.Handle(f.Fd()), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1})
}

func lock(f *os.File) error    { return lockAs(f, windows.LOCKFILE_EXCLUSIVE_LOCK) }
func isLocked(f *os.File) bool { return lockAs(f, windows.LOCKFILE_FAIL_IMMEDIATELY) != nil }
func awaitUnlocked(f *os.File) { _ = lockAs(f, 0) }

func ownerOf(os.FileInfo) string { return "" }
func isOwn(os.FileInfo) bool     { return false }

// On Windows devctl stays beside the job and holds the lock, so no process needs to be seen.

func ownNamespace() string              { return "" }
func ownClock() string                  { return "" }
func lookUp(int) (processState, string) { return unseen, "" }
