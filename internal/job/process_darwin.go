package job

import (
	"fmt"

	"golang.org/x/sys/unix"
)

func ownNamespace() string { return "" }

func ownClock() string { return "" }

// lookUp returns whether a process runs, and when it started.
func lookUp(pid int) (state processState, start string) {
	const zombie = 5 // SZOMB of sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || info.Proc.P_stat == zombie {
		return ended, ""
	}
	return running, fmt.Sprint(info.Proc.P_starttime.Nano())
}
