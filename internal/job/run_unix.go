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

// passOn lets the job inherit the lock, under a number that a script's own redirections will not take.
// Every shell leaves 0 to 9 to them, and scripts that want more take round numbers such as 10, 100 or 200.
// The number is under 64, since Linux takes 10 ms to give a process with threads a larger table of descriptors.
func passOn(lock *os.File) {
	for _, lowest := range [...]int{47, 10} { // the limit on open files may be lower than the first
		if _, err := unix.FcntlInt(lock.Fd(), unix.F_DUPFD, lowest); err == nil {
			return
		}
	}
}
