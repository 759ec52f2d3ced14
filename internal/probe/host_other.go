//go:build !windows && !darwin

package probe

import (
	"os"

	"devctl/internal/device"
	"devctl/internal/probe/sysfs"
)

// host describes a system of which devctl knows no files; libraries may add to it.
func host() (m sysfs.Machine) {
	m.Host, _ = os.Hostname()
	m.Devices = []device.Device{device.NewCPU("", device.Memory{})}
	return m
}
