//go:build unix

package job

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"

	"devctl/internal/child"
)

// run replaces devctl with the program, which so gets each signal once and gives the exit status itself.
// Of the signals that the caller ignored, only HUP and INT stay ignored: Go takes over the others as it starts.
func (claim *Claim) run(program *exec.Cmd) (status int, err error) {
	if claim.file != nil {
		passOn(claim.file)
	}
	child.AwaitStopped()
	err = syscall.Exec(program.Path, program.Args, program.Environ())
	if errors.Is(err, syscall.ENOEXEC) { // a script with no #! line
		err = syscall.Exec("/bin/sh", append([]string{"sh", program.Path}, program.Args[1:]...), program.Environ())
	}
	return 0, err
}

// highDescriptor is a number that a script's own redirections will not take.
// Every shell leaves 0 to 9 to scripts, and flock's manual suggests 200.
const highDescriptor = 500

// makeRoomForClaim grows the table of descriptors ahead of passOn. Linux takes about 10 ms to do
// that for a process with threads, which is as long as all the rest of starting a job.
func makeRoomForClaim() {
	if fd, err := unix.FcntlInt(uintptr(unix.Stderr), unix.F_DUPFD_CLOEXEC, highDescriptor); err == nil {
		_ = unix.Close(fd)
	}
}

// passOn lets the job inherit the lock.
func passOn(lock *os.File) {
	for _, lowest := range [...]int{highDescriptor, 10} { // the limit on open files may be lower than the first
		if _, err := unix.FcntlInt(lock.Fd(), unix.F_DUPFD, lowest); err == nil {
			return
		}
	}
}
