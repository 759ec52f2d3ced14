package cuda

import (
	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

var confinement = kit.Confinement{
	Masks: masks, CanTestMasks: true, HidingMask: Mask, HidesByEmpty: true, Exclusive: []string{Mask},
	CanMask: canMask, Unfit: unfit,
}

// mpsDirectory is set for the clients of an MPS daemon, whose own mask renumbers their GPUs.
const mpsDirectory = "CUDA_MPS_PIPE_DIRECTORY"

// masks prefers indices to UUIDs, since DeepSpeed, vLLM and SGLang read the mask as integers.
func masks(inv *device.Inventory, chosen []*device.Device, launch kit.Launch) (ways []kit.Mask) {
	order := kit.Setting{Name: Order, Value: pciOrder}
	if !inv.Has(isOpenMIG) { // beside a slice, what an index means depends on the driver, and changes with the slices
		indices, areSure := indicesByAddress(inv, chosen)
		ways = append(ways, kit.Mask{
			Settings: []kit.Setting{{Name: Mask, Value: kit.List(indices)}, order}, Devices: chosen,
			MustBeTested: !areSure || launch.Inherits(mpsDirectory),
		})
	}
	if uuids, areOwn := kit.ByUUID(inv, chosen); areOwn {
		settings := []kit.Setting{{Name: Mask, Value: uuids}}
		if readOrder(launch.Environment).Problem != "" {
			settings = append(settings, order)
		}
		ways = append(ways, kit.Mask{Settings: settings, Devices: chosen})
	}
	return ways
}

// indicesByAddress returns NVML's indices, which are CUDA's under PCI_BUS_ID, and which launchers look up in NVML.
// They are sure if each card that NVML counts before them is in the inventory, and healthy.
func indicesByAddress(inv *device.Inventory, chosen []*device.Device) (indices []int, areSure bool) {
	areSure = true
	for _, d := range chosen {
		healthyBefore := inv.Select(func(other *device.Device) bool {
			isOffered := other.State.Usable() && other.In(device.CUDA) || other.MaskedBy != ""
			return other.Vendor == device.NVIDIA && other.PCI < d.PCI && isOffered && !other.Health.Faulty()
		})
		index, isKnown := d.Index(device.NVML)
		if !isKnown {
			index = len(healthyBefore)
		}
		isPartOfProcessor := d.PCI == 0 && d.Kind == device.Integrated // as on a Jetson
		areSure = areSure && index == len(healthyBefore) && (isKnown || isPartOfProcessor)
		indices = append(indices, index)
	}
	return indices, areSure
}

// canMask allows for CUDA leaving out GPUs that it will show a job: beside a MIG slice, or under a bad order.
func canMask(inv *device.Inventory, d *device.Device) bool {
	return d.UUID != "" && (inv.HasMIG() || readOrder(inv.Masks).Problem != "")
}

func unfit(_ *device.Inventory, d *device.Device, job kit.Job) string {
	switch {
	case d.MIG:
		return "in MIG mode, with no slice to use"
	case d.Partition == device.MIGSlice && job.Count > 1 && !d.Reported(device.CUDA):
		return "CUDA does not show it beside another slice"
	}
	return ""
}
