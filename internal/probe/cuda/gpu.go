package cuda

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/source"
)

// attribute is CUdevice_attribute.
type attribute int32

const (
	multiprocessors attribute = 16
	isIntegrated    attribute = 18
	capabilityMajor attribute = 75
	capabilityMinor attribute = 76
)

type uuid [16]byte

// gpu is a GPU or MIG slice while it is being asked.
type gpu struct {
	*source.Reading
	cuda   dl.Lib
	handle int32
}

func describe(index int, d *source.Reading, save func()) {
	const getHandle, getAttribute = "cuDeviceGet", "cuDeviceGetAttribute"
	cuda, _ := started()
	var handle int32
	if code := result(cuda.Call(getHandle, &handle, index)); code != success {
		d.Health.Add(failures.Explain(getHandle, code, errorName(cuda, code)))
		return
	}
	g := gpu{d, cuda, handle}
	d.PCI, _ = device.ParsePCIAddr(g.text("cuDeviceGetPCIBusId"))
	save()
	if *read[int32](g, getAttribute, isIntegrated) == 1 {
		d.Kind, d.Memory.Unified = device.Integrated, true
		if d.PCI == device.NewPCIAddr(0, 0, 0, 0) { // Tegra is not on PCI
			d.PCI = 0
		}
	}
	// Under MIG the older call names the card, and the newer one the slice.
	ownUUID := source.UUID(read[uuid](g, "cuDeviceGetUuid_v2")[:])
	d.UUID = cmp.Or(source.UUID(read[uuid](g, "cuDeviceGetUuid")[:]), ownUUID)
	save()

	d.Name = d.Vendor.Model(g.text("cuDeviceGetName"))
	d.LUID = source.LUID(read[[8]byte](g, "cuDeviceGetLuid", new(uint32))[:])
	if major := *read[int32](g, getAttribute, capabilityMajor); major > 0 {
		d.Arch = fmt.Sprintf("sm_%d%d", major, *read[int32](g, getAttribute, capabilityMinor))
	}
	d.Labels.Multiprocessors = int(*read[int32](g, getAttribute, multiprocessors))
	d.Memory.Total = source.Size(*read[uint64](g, "cuDeviceTotalMem_v2"))
	if ownUUID != "" && ownUUID != d.UUID {
		*d = cardWithSlice(*d, ownUUID)
	}
}

// cardWithSlice sorts out a reading that has a card's identity, and the number, name and memory of a MIG slice.
func cardWithSlice(seen source.Reading, sliceUUID string) source.Reading {
	slice := seen
	slice.Partition, slice.PCI = device.MIGSlice, 0
	slice.UUID = "MIG-" + strings.TrimPrefix(sliceUUID, "GPU-")
	return source.Reading{
		Vendor: seen.Vendor, PCI: seen.PCI, UUID: seen.UUID, Arch: seen.Arch,
		MIG: true, Partitions: []source.Reading{slice},
	}
}

// read calls a function that takes its output first and the handle last. A failure is recorded, and gives zeros.
func read[T any](g gpu, function string, args ...any) *T {
	output := new(T)
	switch code := result(g.cuda.Call(function, slices.Concat([]any{output}, args, []any{g.handle})...)); code {
	case success:
		return output
	case notSupported, missingFunction:
		return new(T)
	default:
		_, evidence := failures.Explain(function, code, errorName(g.cuda, code))
		g.Health.AddUnread("CUDA's description", evidence)
	}
	return new(T)
}

func (g gpu) text(function string) string {
	const size = 256
	return dl.Text(read[[size]byte](g, function, size)[:])
}
