//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// StartGroup starts a process in a group of its own, out of reach of Ctrl-C.
func StartGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = tied()
	cmd.SysProcAttr.Setpgid = true
	return cmd.Start()
}

// KillGroup kills what StartGroup started, and all that it has started in turn.
func KillGroup(cmd *exec.Cmd) { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }

// Settle prepares a worker for calling drivers. Go raises the limit on open
// files, and NVML takes many seconds to start under a huge one. A driver that
// crashes should not leave a core file either.
func Settle() {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) == nil {
		limit.Cur = min(limit.Cur, 4096)
		_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)
	}
	_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{})
	followParent()
}
