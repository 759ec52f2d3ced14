// This file takes the place of Windows' own description of the computer, which under Wine is that of the one that tests.

package host

import (
	"devctl/internal/device"
	"devctl/internal/testbed"
)

const OS = "windows"

func Processor() string { return testbed.Running().Processor() }

func Memory() device.Memory {
	total := testbed.Running().RAM()
	return device.Memory{Total: &total, Free: new(total / 2)}
}

func System() device.System { return device.System{Distribution: "Windows"} }
