package child

import (
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// job holds the children. Windows kills them when its last handle closes, which is at devctl's end.
var job = sync.OnceValue(func() windows.Handle {
	h, _ := windows.CreateJobObject(nil, nil)
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	info.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(h, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	return h
})

func start(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = cmd.Process.WithHandle(func(h uintptr) { _ = windows.AssignProcessToJobObject(job(), windows.Handle(h)) })
	return nil
}

// StartGroup starts a process in a group of its own, out of reach of Ctrl-C.
func StartGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	return start(cmd)
}

// KillGroup kills what StartGroup started.
func KillGroup(cmd *exec.Cmd) { _ = cmd.Process.Kill() }

// Settle prepares a worker for calling drivers: a crash must not open a dialog.
func Settle() { windows.SetErrorMode(windows.SEM_FAILCRITICALERRORS | windows.SEM_NOGPFAULTERRORBOX) }

// Run runs a job to its end, and returns the status that devctl should exit with.
func Run(cmd *exec.Cmd) (status int, err error) {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // the console gives Ctrl-C to the job too
	if err := start(cmd); err != nil {
		return 0, err
	}
	_ = cmd.Wait()
	return cmd.ProcessState.ExitCode(), nil
}
