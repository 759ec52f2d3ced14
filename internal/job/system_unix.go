//go:build unix

package job

import (
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"devctl/internal/probe/procs"
)

// defaultDirectory is the same for all users, so it cannot depend on TMPDIR or on who asks.
func defaultDirectory() directory {
	if info, err := os.Stat("/run/lock"); err == nil && info.Mode()&0o002 != 0 {
		return "/run/lock/devctl"
	}
	return "/tmp/devctl"
}

// create makes the directory for all users, unless it is there. It fails if the claims in it cannot be listed.
func (dir directory) create() error {
	path, flags := string(dir), syscall.O_DIRECTORY
	if dir == defaultDirectory() { // anyone could have put a link there
		flags |= syscall.O_NOFOLLOW
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	umask := syscall.Umask(0)
	_ = os.Mkdir(path, 0o777|os.ModeSticky)
	syscall.Umask(umask)
	f, err := os.OpenFile(path, flags, 0)
	if err != nil {
		return err
	}
	return f.Close()
}

func flock(f *os.File, how int) error { return syscall.Flock(int(f.Fd()), how) }

func lock(f *os.File) error    { return flock(f, syscall.LOCK_EX|syscall.LOCK_NB) }
func isLocked(f *os.File) bool { return flock(f, syscall.LOCK_SH|syscall.LOCK_NB) != nil }
func awaitUnlocked(f *os.File) { _ = flock(f, syscall.LOCK_SH) }

func ownerOf(file os.FileInfo) string {
	return procs.UserName(strconv.Itoa(int(file.Sys().(*syscall.Stat_t).Uid)))
}

func isOwn(file os.FileInfo) bool { return int(file.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() }
