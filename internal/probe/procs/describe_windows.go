package procs

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"devctl/internal/device"
)

func newDescriber() describer {
	names := programNames()
	return func(pid int) device.Process {
		p := device.Process{Command: names[pid]}
		// Without administrator rights, this fails for other users' processes and for the system's own.
		process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
		if err != nil {
			return p
		}
		defer func() { _ = windows.CloseHandle(process) }()
		p.User = userOf(process)
		p.Seconds = secondsOf(process)
		p.Script = scriptOf(process)
		return p
	}
}

// programNames has the file name of every process's program, which any user may see.
func programNames() map[int]string {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = windows.CloseHandle(snapshot) }()
	names := map[int]string{}
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err = windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		names[int(entry.ProcessID)] = windows.UTF16ToString(entry.ExeFile[:])
	}
	return names
}

func userOf(process windows.Handle) string {
	var token windows.Token
	if windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token) != nil {
		return ""
	}
	defer func() { _ = token.Close() }()
	owner, err := token.GetTokenUser()
	if err != nil {
		return ""
	}
	name, _, _, _ := owner.User.Sid.LookupAccount("")
	return name
}

func secondsOf(process windows.Handle) *int {
	var created, unused windows.Filetime
	if windows.GetProcessTimes(process, &created, &unused, &unused, &unused) != nil {
		return nil
	}
	return new(int(time.Since(time.Unix(0, created.Nanoseconds())).Seconds()))
}

func scriptOf(process windows.Handle) string {
	var answer struct {
		line windows.NTUnicodeString
		_    [windows.MAX_LONG_PATH]uint16 // the text that line points to; no command line is longer
	}
	size := uint32(unsafe.Sizeof(answer))
	if windows.NtQueryInformationProcess(process, windows.ProcessCommandLineInformation, unsafe.Pointer(&answer), size, nil) != nil {
		return ""
	}
	args, _ := windows.DecomposeCommandLine(answer.line.String())
	if len(args) == 0 {
		return ""
	}
	return Script(args)
}
