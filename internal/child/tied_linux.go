package child

import "syscall"

func tied() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

// followParent has nothing to do: the kernel sends the signal.
func followParent() {}
