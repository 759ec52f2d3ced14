// Package hip asks AMD's HIP runtime for its order under the caller's masks.
// It keeps to calls that take no struct, since those have changed between releases.
package hip

import (
	"cmp"
	"fmt"
	"os"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/source"
)

// Values of hipError_t.
const (
	success  = 0
	noDevice = 100
)

// LibraryVariable tells a worker to ask this file in place of the system's HIP.
const LibraryVariable = "DEVCTL_WORKER_HIP"

func libraryNames() []string {
	if own := os.Getenv(LibraryVariable); own != "" {
		return []string{own}
	}
	return []string{
		"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", "amdhip64_7.dll", "amdhip64_6.dll", "amdhip64.dll",
	}
}

var (
	started = source.Library(start, libraryNames()...)
	count   int32 // of the devices, which is fixed when the library starts
)

func start(hip dl.Lib) device.Probe {
	code := hip.Call("hipGetDeviceCount", &count)
	if code != success && code != noDevice { // with which it works, and shows this process nothing
		return source.Failed(device.FaultInit, "hipGetDeviceCount returned %d (%s)", code,
			cmp.Or(dl.Text(dl.ArrayAt[byte](hip.Word("hipGetErrorName", code))), "unknown error"))
	}
	return source.OK
}

// Probe is a source.Func.
func Probe(_ device.Detail, out source.Sink) device.Probe {
	_, end := started()
	if end.Status == device.OK {
		out.Each(device.HIP, int(count), describe)
	}
	return end
}

func describe(index int, d *source.Reading, save func()) {
	hip, _ := started()
	get := func(function string, args ...any) bool {
		code := hip.Call(function, append(args, index)...)
		if code != success {
			d.Health.AddUnread("HIP's description", fmt.Sprint(function, " returned ", code))
		}
		return code == success
	}
	text := make([]byte, 256)
	if get("hipDeviceGetPCIBusId", text, len(text)) {
		d.PCI, _ = device.ParsePCIAddr(dl.Text(text))
	}
	save()
	if get("hipDeviceGetName", text, len(text)) {
		d.Name = d.Vendor.Model(dl.Text(text))
	}
	var bytes uintptr
	if get("hipDeviceTotalMem", &bytes) {
		d.Memory.Total = source.Size(uint64(bytes))
	}
}
