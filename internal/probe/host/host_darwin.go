package host

import (
	"encoding/binary"

	"golang.org/x/sys/unix"

	"devctl/internal/device"
)

// OS is the system whose ways devctl follows.
const OS = "darwin"

// Processor returns the processor's description, if known.
func Processor() string {
	name, _ := unix.Sysctl("machdep.cpu.brand_string")
	return name
}

// Memory returns the machine's RAM.
func Memory() device.Memory { return macMemory(sysctlNumber) }

// sysctlNumber reads a counter of either width.
func sysctlNumber(name string) (value uint64, ok bool) {
	raw, _ := unix.SysctlRaw(name)
	switch len(raw) {
	case 4:
		return uint64(binary.NativeEndian.Uint32(raw)), true
	case 8:
		return binary.NativeEndian.Uint64(raw), true
	}
	return 0, false
}

// System returns the releases of Darwin and of macOS.
func System() (s device.System) {
	s.Kernel, _ = unix.Sysctl("kern.osrelease")
	if version, err := unix.Sysctl("kern.osproductversion"); err == nil {
		s.Distribution = "macOS " + version
	}
	return s
}
