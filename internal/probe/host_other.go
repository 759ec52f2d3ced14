//go:build !windows && !darwin

package probe

import (
	"devctl/internal/device"
)

// hostCPU is all that is known of a system of which devctl knows no files; libraries may add to it.
func hostCPU() device.Device {
	return device.NewCPU("", device.Memory{})
}
