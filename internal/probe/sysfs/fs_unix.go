//go:build unix

package sysfs

import (
	"errors"
	"io/fs"
	"os"
	"os/user"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"devctl/internal/device"
)

// dir is an open directory. Paths are resolved from it, which saves the kernel
// the walk from the root, and files bypass os.File, which would register each with the poller.
type dir int

// noDir is a directory that could not be opened; everything in it is missing.
const noDir dir = -1

func openRoot(path string) (dir, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return noDir, err
	}
	return dir(fd), nil
}

func (d dir) sub(path string) dir {
	fd, err := unix.Openat(int(d), path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return noDir
	}
	return dir(fd)
}

func (d dir) close() { _ = unix.Close(int(d)) }

// attrSize is the most that is read of a file; sysfs gives a page at most.
const attrSize = 4096

// readInto returns the start of a file. The kernel gives a whole attribute in one read.
func (d dir) readInto(buf []byte, path string, flags int) ([]byte, error) {
	fd, err := unix.Openat(int(d), path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOCTTY|flags, 0)
	if err != nil {
		return nil, err
	}
	n, err := unix.Read(fd, buf)
	_ = unix.Close(fd)
	return buf[:max(n, 0)], err
}

// read returns a file that the kernel answers from memory, trimmed; "" if that fails.
func (d dir) read(path string) string {
	s, _ := d.readErr(path, unix.O_NONBLOCK)
	return s
}

func (d dir) readErr(path string, flags int) (string, error) {
	var buf [attrSize]byte
	b, err := d.readInto(buf[:], path, flags)
	return strings.Trim(string(b), " \t\r\n\x00"), err
}

// list returns a directory's entries in no particular order.
func (d dir) list(path string) (names []string) {
	sub := d.sub(path)
	if sub == noDir {
		return nil
	}
	defer sub.close()
	var buf [8192]byte
	for {
		n, err := unix.ReadDirent(int(sub), buf[:])
		if err != nil || n <= 0 {
			return names
		}
		_, _, names = unix.ParseDirent(buf[:n], -1, names)
	}
}

func (d dir) link(path string) string {
	var buf [1024]byte
	n, _ := unix.Readlinkat(int(d), path, buf[:])
	return string(buf[:max(n, 0)])
}

func (d dir) exists(path string) bool { return unix.Faccessat(int(d), path, unix.F_OK, 0) == nil }

// mayOpen asks the kernel whether a device node could be opened, without
// opening it, which would wake the GPU. It answers for the device cgroup too.
func mayOpen(path string) error { return unix.Access(path, unix.R_OK|unix.W_OK) }

// node judges a file under /dev.
func (s *scan) node(path string) device.Node {
	n := device.Node{Path: path}
	if !s.devSpeaks {
		return n
	}
	switch err := s.MayOpen(s.path + path); {
	case errors.Is(err, unix.EPERM):
		n.Access = device.Denied
	case errors.Is(err, unix.EACCES):
		n.Access = device.NoPermission
		if info, err := os.Stat(s.path + path); err == nil {
			n.Mode = "0" + strconv.FormatUint(uint64(info.Mode().Perm()), 8)
			n.Group = strconv.Itoa(int(info.Sys().(*syscall.Stat_t).Gid))
			if g, err := user.LookupGroupId(n.Group); err == nil {
				n.Group = g.Name
			}
		}
	case errors.Is(err, fs.ErrNotExist):
		n.Access = device.Missing
	default:
		n.Access = device.Open
	}
	return n
}
