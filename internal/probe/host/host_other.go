//go:build !windows && !darwin

package host

import "devctl/internal/device"

// Processor is not known here.
func Processor() string { return "" }

// Memory is not known here.
func Memory() device.Memory { return device.Memory{} }

// System is not known here.
func System() device.System { return device.System{} }
