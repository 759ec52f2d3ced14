package job

import (
	"errors"
	"os"
	"strconv"
	"sync"
	"syscall"

	"devctl/internal/probe/procs"
)

// ownNamespace names the processes among which this one's PID counts. A directory in /tmp may outlast a boot.
var ownNamespace = sync.OnceValue(func() string {
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return namespace + string(boot)
})

// procIsOwn is false where /proc is missing, or shows the PIDs of another namespace.
var procIsOwn = sync.OnceValue(func() bool {
	pid, _ := os.Readlink("/proc/self")
	return pid == strconv.Itoa(os.Getpid())
})

// ownClock names this process's time namespace.
var ownClock = sync.OnceValue(func() string {
	namespace, _ := os.Readlink("/proc/self/ns/time")
	return namespace
})

// lookUp returns whether a process runs, and when it started, or "" if that cannot be seen.
func lookUp(pid int) (state processState, start string) {
	text, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	stat := procs.ParseStat(string(text))
	switch {
	case stat.Start == "", !procIsOwn(): // hidepid hides other users' processes
		if errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			return ended, ""
		}
		return running, ""
	case stat.State == "Z" && stat.Threads == "1": // only its parent has yet to notice
		return ended, ""
	}
	return running, stat.Start
}
