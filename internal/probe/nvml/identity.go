package nvml

import (
	"fmt"
	"strings"
	"structs"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
)

type pciInfo struct {
	_           structs.HostLayout
	BusIDLegacy [16]byte `c:"busIdLegacy"`
	Domain      uint32
	Bus         uint32
	Device      uint32
	IDs         uint32   `c:"pciDeviceId"` // the device's in the upper half, the vendor's in the lower
	SubsystemID uint32   `c:"pciSubSystemId"`
	BusID       [32]byte `c:"busId"`
}

func (p *pciInfo) address() device.PCIAddr {
	address, _ := device.ParsePCIAddr(dl.Text(p.BusID[:]))
	return address
}

// identify learns which GPU this is. It saves each step, since the next call may not return.
func (g *gpu) identify(save func()) {
	var pci pciInfo
	if g.get("nvmlDeviceGetPciInfo_v3", &pci) {
		g.PCI = pci.address()
		g.VendorID, g.DeviceID = device.NewPCIID(pci.IDs&0xffff), device.NewPCIID(pci.IDs>>16)
	}
	save()
	g.UUID = g.text("nvmlDeviceGetUUID")
	if g.UUID != "" && !strings.HasPrefix(g.UUID, "GPU-") { // as on a Jetson Orin, says NVIDIA's go-nvlib
		g.UUID = "GPU-" + g.UUID
	}
	save()
	if minor, ok := g.number("nvmlDeviceGetMinorNumber"); ok {
		g.Minor = &minor
	}
	readName(g)
	save()
}

func readName(g *gpu) { g.Name = g.Vendor.Model(g.text("nvmlDeviceGetName")) }

func readArchitecture(g *gpu) {
	var major, minor int32
	if g.get("nvmlDeviceGetCudaComputeCapability", &major, &minor) {
		g.Arch = fmt.Sprintf("sm_%d%d", major, minor)
		g.generation = int(major)
	}
}

// readBoard reads what the vendor asks for when a card is returned.
func readBoard(g *gpu) {
	g.VBIOS = g.text("nvmlDeviceGetVbiosVersion")
	// A card that was given no serial number has zeros.
	if serial := g.text("nvmlDeviceGetSerial"); strings.Trim(serial, "0") != "" {
		g.Serial = serial
	}
}
