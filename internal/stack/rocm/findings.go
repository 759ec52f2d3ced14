package rocm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"devctl/internal/advice"
	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

// stoppedByAnothersNode follows ROCr, which gives up on all GPUs if the mode of one render node forbids it.
func stoppedByAnothersNode(inv *device.Inventory, d *device.Device) device.Verdict {
	if d.KFDNode == nil || isForbidden(d) || d.NotPassedIn() {
		return device.Verdict{}
	}
	culprit := inv.Find(func(other *device.Device) bool {
		return other.KFDNode != nil && isForbidden(other) && !other.NotPassedIn()
	})
	if culprit == nil {
		return device.Verdict{}
	}
	node := culprit.Nodes.With(device.NoPermission)[0]
	return device.Broken(device.CodeNoPermission,
		"ROCm starts on no GPU while this user may not open "+node.Describe()+" of "+string(culprit.ID),
		kit.GrantNode(inv, node)).In(device.HIP)
}

func blockErrors(_ *device.Inventory, d *device.Device) device.Verdict {
	var counts []string
	for _, block := range slices.Sorted(maps.Keys(d.Health.BlockErrors)) {
		counts = append(counts, fmt.Sprintf("%d in %s", d.Health.BlockErrors[block], block))
	}
	if len(counts) == 0 {
		return device.Verdict{}
	}
	return device.Broken(device.CodeNeedsReset,
		"uncorrected errors since the driver was loaded: "+strings.Join(counts, ", "), kit.Reboot)
}

// deferredErrors leaves the card usable, since the driver retires the pages. amd/node-scraper takes any for an error.
func deferredErrors(_ *device.Inventory, d *device.Device) device.Verdict {
	if d.Health.DeferredErrors == 0 {
		return device.Verdict{}
	}
	const text = "uncorrectable errors that no program has met yet (deferred errors) since the driver was loaded: %d"
	return device.Warn(device.CodeMemoryErrors, fmt.Sprintf(text, d.Health.DeferredErrors), kit.Reboot)
}

func unretiredPages(_ *device.Inventory, d *device.Device) device.Verdict {
	if !d.Health.UnretiredPages {
		return device.Verdict{}
	}
	return device.Warn(device.CodeMemoryErrors, "its driver could not take some bad pages of memory out of use", kit.Reboot)
}

func noComputeDriver(inv *device.Inventory, d *device.Device) device.Verdict {
	switch {
	case !d.State.Usable() || d.Split():
		return device.Verdict{}
	case d.Driver == "radeon":
		fix := "for Vulkan, boot with radeon.si_support=0 amdgpu.si_support=1 radeon.cik_support=0 amdgpu.cik_support=1"
		if isBeforeAMDGPU(d) {
			fix = "nothing: no other driver runs a card this old"
		}
		return device.Inform(device.CodeNoComputeDriver, "driven by radeon, which has neither ROCm nor Vulkan", fix).In(device.HIP)
	case d.Driver == "amdgpu" && d.KFDNode == nil:
		v := device.Inform(device.CodeNoComputeDriver,
			"the kernel's KFD topology does not list it, so it has no ROCm number; Vulkan may still work",
			"for ROCm, look for kfd in "+advice.For(inv).Log()+"; if PCI rejects atomics, try a slot that is wired to the processor").In(device.HIP)
		isListed := func(identicalCard *device.Device) bool {
			return d.IsSameModel(identicalCard) && (identicalCard.KFDNode != nil || identicalCard.Split())
		}
		switch {
		case d.NotPassedIn():
			return v
		case IsInstinct(d) && !inv.InContainer && d.Nodes.Any(device.Open):
			v = device.Broken(device.CodeCannotCompute, "the kernel's KFD topology does not list it, so ROCm cannot use it",
				"see why in: sudo dmesg | grep kfd").In(device.HIP)
		case inv.Has(isListed):
			v.Severity = device.Warning
			v.Text = "the kernel's KFD topology lists other cards of its model but not this one, so ROCm cannot use it"
		}
		return v
	}
	return device.Verdict{}
}

// memoryLimit notices an APU whose kernel offers ROCm only system memory, however much the firmware has set aside.
func memoryLimit(_ *device.Inventory, d *device.Device) device.Verdict {
	m := d.Memory
	if d.KFDNode == nil || m.Total == nil || m.Dedicated == nil || *m.Total >= *m.Dedicated/4*3 {
		return device.Verdict{}
	}
	return device.Warn(device.CodeMemoryLimit,
		"ROCm can allocate only "+device.FormatBytes(*m.Total)+
			", although the firmware sets aside "+device.FormatBytes(*m.Dedicated)+" for it",
		"update the kernel to 6.16.9 or later; or make the firmware's carve-out small, and raise ttm.pages_limit")
}

// unlistedByHIP notices a GPU that the system offers to HIP, that no mask hides, and that HIP has left out.
func unlistedByHIP(inv *device.Inventory, d *device.Device) device.Verdict {
	isExpected := (d.KFDNode != nil || d.In(device.DXGI)) && kit.IsOffered(d) && !d.NotPassedIn() && !d.Split()
	if !isExpected || d.In(device.HIP) || d.FailedRuntime != "" || inv.Probe(device.HIP).Status != device.OK {
		return device.Verdict{}
	}
	if d.KFDNode == nil {
		return device.Inform(device.CodeNoComputeDriver, "HIP does not list it, so it has no torch name; it still works in Vulkan",
			"to compute on it, "+installRuntime(advice.For(inv))+"; HIP leaves out many integrated and older GPUs").In(device.HIP)
	}
	return device.Broken(device.CodeCannotCompute,
		"the kernel offers it to ROCm, but HIP does not list it; this ROCm may not know "+cmp.Or(d.Arch, "its architecture"),
		"install a newer ROCm, or set HSA_OVERRIDE_GFX_VERSION to the nearest architecture that this one supports").In(device.HIP)
}
