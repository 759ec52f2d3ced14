package host

import (
	"fmt"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
)

// OS is the system whose ways devctl follows.
const OS = "windows"

// Processor returns the processor's description, if known.
func Processor() string {
	return machineSetting(`HARDWARE\DESCRIPTION\System\CentralProcessor\0`, "ProcessorNameString")
}

// System returns Windows' build and release, such as 24H2. The registry's product name says 10 on Windows 11 too.
func System() device.System {
	v := windows.RtlGetVersion()
	release := machineSetting(`SOFTWARE\Microsoft\Windows NT\CurrentVersion`, "DisplayVersion")
	return device.System{
		Kernel:       fmt.Sprintf("%d.%d.%d", v.MajorVersion, v.MinorVersion, v.BuildNumber),
		Distribution: strings.TrimSpace("Windows " + release),
	}
}

// machineSetting returns a string from the registry, or "".
func machineSetting(path, name string) string {
	key, err := registry.OpenKey(registry.LOCAL_MACHINE, path, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	value, _, _ := key.GetStringValue(name)
	_ = key.Close()
	return value
}

var openKernel = sync.OnceValues(func() (dl.Lib, error) { return dl.Open("kernel32.dll") })

// Memory returns the machine's RAM.
func Memory() device.Memory {
	kernel, err := openKernel()
	status := memoryStatus{Length: uint32(unsafe.Sizeof(memoryStatus{}))}
	if err != nil || kernel.Call("GlobalMemoryStatusEx", &status) <= 0 {
		return device.Memory{}
	}
	return device.Memory{Total: &status.Total, Free: &status.Available}
}
