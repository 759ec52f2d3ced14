package notation

import (
	"strconv"

	"devctl/internal/device"
)

// PCI is a bus address. A partition has the one that its runtime reports: HIP
// puts a compute partition's number in the function bits, while a MIG slice or
// a tile has its card's.
var PCI = &Notation{
	Name: "pci", Example: "0000:41:00.0", About: "the PCI address, as lspci shows it",
	nameTypes: []*nameType{pciType}, list: listPCI, read: readPCI, readNeedsOneOf: ":-",
}

var pciType = &nameType{typ: "pci", written: "*"}

func pciName(address device.PCIAddr) Name {
	if address == 0 {
		return Name{}
	}
	return pciType.withText(address.String())
}

func readPCI(text string) Name {
	address, _ := device.ParsePCIAddr(text)
	return pciName(address)
}

func listPCI(l *listing) {
	for d := range l.inv.All() {
		l.add(d, pciName(addressOf(d)))
	}
}

func addressOf(d *device.Device) device.PCIAddr {
	if d.PCI != 0 {
		return d.PCI
	}
	card, _ := device.ParsePCIAddr(string(d.ID.Card()))
	if d.Partition != device.ComputePartition {
		return card
	}
	number, err := strconv.Atoi(d.ID.Suffix())
	if err != nil {
		return 0
	}
	return card.WithFunction(number)
}

// firstComputePartition returns the partition that HIP and ROCr select by the card's address or UUID, or nil.
func firstComputePartition(card *device.Device) *device.Device {
	for i := range card.Partitions {
		if p := &card.Partitions[i]; p.Partition == device.ComputePartition && p.ID.Suffix() == "0" {
			return p
		}
	}
	return nil
}
