//go:build unix

package cli

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// followSignals paints again after a resize or fg, and gives the terminal back on Ctrl-Z.
func (s *screen) followSignals() {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGCONT, syscall.SIGTSTP)
	go func() {
		for received := range signals {
			s.Lock()
			if received == syscall.SIGTSTP {
				s.leave()
				_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP) // Go cannot give SIGTSTP its default action back
				for <-signals != syscall.SIGCONT {             //nolint:revive // the stop may come a moment later
				}
			}
			s.paint()
			s.Unlock()
		}
	}()
}

// isInBackground reports whether another job, such as the shell, has the terminal.
func isInBackground(terminal int) bool {
	foreground, err := unix.IoctlGetInt(terminal, unix.TIOCGPGRP)
	return err == nil && foreground != syscall.Getpgrp()
}

// stopForOutput stops the job until fg, as the kernel does with top in the background.
func stopForOutput() { _ = syscall.Kill(os.Getpid(), syscall.SIGTTOU) }

// awaitWritable returns once a write would not block, as it does in a terminal after Ctrl-S, or at the deadline.
func (s Stream) awaitWritable(deadline time.Time) {
	file, isFile := s.Writer.(*os.File)
	for isFile && time.Now().Before(deadline) {
		const milliseconds = 1000
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLOUT}}, milliseconds)
		if ready > 0 || err != nil && !errors.Is(err, unix.EINTR) {
			return
		}
	}
}
