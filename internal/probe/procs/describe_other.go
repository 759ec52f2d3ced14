//go:build !darwin && !windows

package procs

import "devctl/internal/device"

func newDescriber() describer { return func(pid int) device.Process { return Describe("", pid) } }
