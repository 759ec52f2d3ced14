package nvml

import (
	"fmt"
	"os"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/source"
)

// addDrained reports, in the slots after the listed GPUs, those that an operator has drained. NVML no longer lists
// them, while the kernel's driver does. A card for which the question fails is reported as missing from NVML.
func addDrained(nvml dl.Lib, listed int, out source.Sink) {
	cards, _ := os.ReadDir("/proc/driver/nvidia/gpus")
	if len(cards) <= listed {
		return
	}
	for i, card := range cards {
		var pci pciInfo
		var isDrained uint32
		_, _ = fmt.Sscanf(card.Name(), "%x:%x:%x", &pci.Domain, &pci.Bus, &pci.Device)
		copy(pci.BusID[:], card.Name())
		if returnCode(nvml.Call("nvmlDeviceQueryDrainState", &pci, &isDrained)) == success && isDrained != 0 {
			d := source.Reading{Vendor: device.NVIDIA, PCI: pci.address()}
			d.Health.Add(device.FaultDrained, "an operator has drained it, so the driver gives it to no new program")
			out(listed+i, &d, true)
		}
	}
}
