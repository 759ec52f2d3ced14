// Package hip asks AMD's HIP runtime for its order under the caller's masks.
// It keeps to calls whose layout has not changed between releases.
package hip

import (
	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/source"
)

const (
	success  = 0
	noDevice = 100
)

// Probe is a source.Func.
func Probe(_ device.Need, out source.Sink) device.Probe {
	lib, err := dl.Open("libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", "amdhip64_7.dll", "amdhip64_6.dll", "amdhip64.dll")
	if err != nil {
		return source.Absent(err)
	}
	count := dl.New(4)
	switch code := lib.Call("hipGetDeviceCount", count); code {
	case success:
	case noDevice:
		return source.OK
	default:
		return source.Failed(device.FaultInit, "hipGetDeviceCount returned %d", code)
	}
	for i := range min(count.Int(0), dl.MaxCount) {
		d := source.Numbered(device.HIP, i)
		if b := dl.New(256); lib.Call("hipDeviceGetName", b, len(b), i) == success {
			d.Name = d.Vendor.Model(b.Text())
		}
		if b := dl.New(32); lib.Call("hipDeviceGetPCIBusId", b, len(b), i) == success {
			d.PCI, _ = device.ParsePCIAddr(b.Text())
		}
		if b := dl.New(8); lib.Call("hipDeviceTotalMem", b, i) == success {
			d.Memory.Total = source.Size(b.U64(0))
		}
		out(i, &d, true)
	}
	return source.OK
}
