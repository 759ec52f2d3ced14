package nvml

import (
	"strings"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/source"
)

const migEnabled = 1

func readMIGMode(g *gpu) {
	var current, pending uint32
	if g.get("nvmlDeviceGetMigMode", &current, &pending) {
		g.MIG = current == migEnabled
	}
}

func readSlices(g *gpu) {
	if !g.MIG {
		return
	}
	slots, _ := g.number("nvmlDeviceGetMaxMigDeviceCount")
	for slot := range min(slots, dl.MaxCount) {
		var handle uintptr
		if !g.getAt("nvmlDeviceGetMigDeviceHandleByIndex", slot, &handle) { // slots are sparse
			continue
		}
		// Until the slice has said which it is, its failures are the card's.
		slice := *g
		slice.handle = handle
		uuid := slice.text("nvmlDeviceGetUUID")
		if !strings.HasPrefix(uuid, "MIG-") {
			continue
		}
		slice.Reading = &source.Reading{
			Vendor: g.Vendor, Partition: device.MIGSlice, UUID: uuid, DriverVersion: g.DriverVersion,
		}
		slice.take(sliceSteps)
		g.Partitions = append(g.Partitions, *slice.Reading)
	}
}
