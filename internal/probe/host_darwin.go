package probe

import (
	"os"

	"golang.org/x/sys/unix"

	"devctl/internal/device"
	"devctl/internal/probe/source"
	"devctl/internal/probe/sysfs"
)

func host() (m sysfs.Machine) {
	m.Host, _ = os.Hostname()
	name, _ := unix.Sysctl("machdep.cpu.brand_string")
	ram, _ := unix.SysctlUint64("hw.memsize")
	m.Devices = []device.Device{device.NewCPU(name, device.Memory{Total: source.Size(ram)})}
	return m
}
