package child

import (
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// enterJobObject puts devctl, and so all that descend from it, in a job object.
// Windows kills them when its last handle closes, which is at devctl's end. A process that asks to leave it may.
var enterJobObject = sync.OnceFunc(func() {
	h, _ := windows.CreateJobObject(nil, nil)
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	info.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	_, _ = windows.SetInformationJobObject(h, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	_ = windows.AssignProcessToJobObject(h, windows.CurrentProcess())
})

func start(cmd *exec.Cmd) error {
	enterJobObject()
	return cmd.Start()
}

// Run runs a job to its end, and returns the status that devctl should exit with.
func Run(cmd *exec.Cmd) (status int, err error) {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // the console gives Ctrl-C to the job too
	if err := start(cmd); err != nil {
		return 0, err
	}
	_ = cmd.Wait()
	return cmd.ProcessState.ExitCode(), nil
}
