package probe

import (
	"golang.org/x/sys/unix"

	"devctl/internal/device"
	"devctl/internal/probe/source"
)

func hostCPU() device.Device {
	name, _ := unix.Sysctl("machdep.cpu.brand_string")
	ram, _ := unix.SysctlUint64("hw.memsize")
	return device.NewCPU(name, device.Memory{Total: source.Size(ram)})
}
