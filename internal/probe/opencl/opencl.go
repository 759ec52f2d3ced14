// Package opencl lists OpenCL's devices, numbered through all platforms in the loader's order.
package opencl

import (
	"slices"
	"strings"
	"sync"
	"unsafe"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/source"
)

var opened = sync.OnceValues(func() (dl.Lib, error) {
	return dl.Open("libOpenCL.so.1", "OpenCL.dll", "/System/Library/Frameworks/OpenCL.framework/OpenCL")
})

// Probe is a source.Func.
func Probe(_ device.Detail, out source.Sink) device.Probe {
	lib, err := opened()
	if err != nil {
		return source.Absent(err)
	}
	platforms, code := handles(lib, "clGetPlatformIDs")
	switch {
	case code == noPlatform:
		return device.Probe{Status: device.Absent, Detail: "the loader found no driver"}
	case code != success:
		return source.Failed(device.FaultInit, "clGetPlatformIDs returned %d", code)
	}
	index := 0
	for p, platform := range platforms {
		var name [256]byte
		lib.Call("clGetPlatformInfo", platform, platformName, len(name), &name, nil)
		driver := dl.Text(name[:])
		devices, _ := handles(lib, "clGetDeviceIDs", platform, typeCPU|typeGPU)
		for _, handle := range devices {
			d := describe(clDevice{lib, handle})
			d.Index = new(index)
			d.Adapter = &device.Adapter{Index: index, Platform: &p, Driver: driver, Layered: driver == "OpenCLOn12"}
			out(index, &d, true)
			index++
		}
	}
	return source.OK
}

// handles calls an enumerator whose last arguments are the array's length, the array and the count.
func handles(lib dl.Lib, call string, args ...any) (list []uintptr, code int32) {
	list = make([]uintptr, dl.MaxCount)
	var count uint32
	code = lib.Call(call, append(args, len(list), list, &count)...)
	if code != success {
		return nil, code
	}
	return list[:min(count, dl.MaxCount)], success
}

type clDevice struct {
	lib    dl.Lib
	handle uintptr
}

// info returns one fact about a device, which is zero if the call fails.
func info[T any](d clDevice, id int) T {
	var value, zero T
	if d.lib.Call("clGetDeviceInfo", d.handle, id, unsafe.Sizeof(value), &value, nil) != success {
		return zero
	}
	return value
}

func describe(cl clDevice) source.Reading {
	vendor, name := device.VendorOfID(info[uint32](cl, infoVendorID)), info[[1024]byte](cl, infoName)
	d := source.Reading{Vendor: vendor, Name: vendor.Model(dl.Text(name[:]))}
	if info[uint64](cl, infoType)&typeCPU != 0 {
		d.Kind = device.CPU
		return d
	}
	d.Memory.Total = source.Size(info[uint64](cl, infoMemory))
	d.Memory.Unified = info[uint32](cl, infoUnified) != 0

	extensions := info[[32 << 10]byte](cl, infoExtensions)
	offered := strings.Fields(dl.Text(extensions[:]))
	if slices.Contains(offered, "cl_khr_device_uuid") {
		uuid := info[[16]byte](cl, infoUUID)
		d.UUID = source.UUID(uuid[:])
		if info[uint32](cl, infoLUIDValid) != 0 {
			luid := info[[8]byte](cl, infoLUID)
			d.LUID = source.LUID(luid[:])
		}
	}
	d.PCI = address(cl, offered)
	return d
}

func address(cl clDevice, offered []string) device.PCIAddr {
	switch {
	case slices.Contains(offered, "cl_khr_pci_bus_info"):
		if at := info[busInfo](cl, infoPCI); at != (busInfo{}) {
			return device.NewPCIAddr(at.Domain, at.Bus, at.Device, at.Function)
		}
	case slices.Contains(offered, "cl_amd_device_attribute_query"):
		if at := info[amdTopology](cl, infoAMDTopology); at.Type == topologyPCIe {
			return device.NewPCIAddr(0, uint32(at.Bus), uint32(at.Device), uint32(at.Function))
		}
	}
	return 0
}
