package procs

import (
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"devctl/internal/device"
)

func newDescriber() describer { return describe }

// describe asks the kernel as ps does. It gives the arguments only of this user's own processes.
func describe(pid int) (p device.Process) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return p
	}
	p.User = UserName(strconv.Itoa(int(info.Eproc.Pcred.P_ruid)))
	p.Seconds = new(int(time.Since(time.Unix(info.Proc.P_starttime.Unix())).Seconds()))
	arguments, _ := unix.SysctlRaw("kern.procargs2", pid)
	p.Command, p.Script = macProgram(arguments)
	return p
}
