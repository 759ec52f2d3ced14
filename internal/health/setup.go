package health

import (
	"slices"

	"devctl/internal/device"
	"devctl/internal/stack"
	"devctl/internal/stack/cuda"
	"devctl/internal/stack/graphics"
)

var (
	// setupCauses keep a healthy card from this process. Each comes before those that it would be mistaken for.
	setupCauses = []device.Rule{
		passthrough, noMemoryWindow, wrongDriver, withFailedStart(noDriver), revoked, withFailedStart(lost),
		notInContainer, noPermission, libraryOffPath, missingNode,
	}
	// setupRemarks are about the software around it.
	setupRemarks = []device.Rule{noRuntime, runtimeOffPath, numberingMismatch, graphics.LeftOutByVulkan}
)

// hostFindings are about no one device, or about several at once.
func hostFindings(inv *device.Inventory) []device.Finding {
	return slices.Concat(stuckLibraries(inv), unaskedLibraries(inv), cuda.RefusedUnderWSL(inv), frameworkFindings(inv))
}

func noMemoryWindow(_ *device.Inventory, d *device.Device) device.Verdict {
	works := d.Memory.Total != nil // a sandbox may hide the addresses of a card that works
	if !d.Health.UnassignedBAR || works {
		return device.Verdict{}
	}
	return device.Broken(device.CodeNoMemoryWindow,
		"the system gave its memory no addresses (a PCI BAR is unassigned), so no driver can start it",
		"turn on Above 4G Decoding in the firmware, or boot with pci=realloc; connect an external GPU before booting; "+
			"give a virtual machine more 64-bit MMIO space")
}

func wrongDriver(inv *device.Inventory, d *device.Device) device.Verdict {
	if rule := stack.Of(d).Advice.WrongDriver; rule != nil {
		return rule(inv, d)
	}
	return device.Verdict{}
}

// libraryOffPath notices a runtime that is installed where no job finds it.
func libraryOffPath(inv *device.Inventory, d *device.Device) device.Verdict {
	for _, p := range inv.Probes {
		isItsRuntime := p.Name == d.ComputeRuntime() && d.In(p.Name)
		mayBeItsRuntime := d.IsWSLStandIn() && p.Name.Vendor() != ""
		switch {
		case p.Directory == "", p.Status != device.Absent:
			continue
		case isItsRuntime, mayBeItsRuntime:
			return device.Broken(device.CodeLibraryPath, "no job can load its driver: "+p.Detail,
				"add "+p.Directory+" to LD_LIBRARY_PATH, or to a file in /etc/ld.so.conf.d and run ldconfig")
		}
	}
	return device.Verdict{}
}

// missingNode gives the reason why a runtime did not start in a container.
func missingNode(inv *device.Inventory, d *device.Device) device.Verdict {
	node, runtime := d.Health.MissingNode, inv.Probe(d.ComputeRuntime())
	if node == "" || runtime.Fault != device.FaultInit {
		return device.Verdict{}
	}
	return device.Broken(device.CodeMissingNode, "this container has no "+node+", so "+runtime.Detail,
		stack.Of(d).Advice.CreateNode+", then start the container again with --device "+node+
			" or "+stack.Of(d).Advice.ContainerOption)
}
