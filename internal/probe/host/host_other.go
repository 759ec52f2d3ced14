//go:build !windows && !darwin

package host

import (
	"runtime"

	"devctl/internal/device"
)

// OS is the system whose ways devctl follows. The tests replace this file to run macOS's code on Linux.
const OS = runtime.GOOS

// Processor is not known here.
func Processor() string { return "" }

// Memory is not known here.
func Memory() device.Memory { return device.Memory{} }

// System is not known here.
func System() device.System { return device.System{} }
