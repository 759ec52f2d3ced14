// This file takes the place of host_other.go, so that devctl on Linux takes itself for devctl on a Mac.

package host

import (
	"devctl/internal/device"
	"devctl/internal/testbed"
)

const OS = "darwin"

func Processor() string { return testbed.Running().Processor() }

func Memory() device.Memory {
	const pageSize = 16 << 10
	total := testbed.Running().RAM()
	return macMemory(func(name string) (uint64, bool) {
		quarter := total / 4 / pageSize // of each sort of page that is free
		return map[string]uint64{
			"hw.memsize": total, "vm.pagesize": pageSize, "vm.page_free_count": quarter, "vm.page_pageable_external_count": quarter,
		}[name], true
	})
}

func System() device.System { return device.System{Distribution: "macOS"} }
