package health

import (
	"slices"

	"devctl/internal/device"
	"devctl/internal/stack"
	"devctl/internal/stack/graphics"
)

// A card, and each way of reaching it, can fail apart. A verdict says that it is about one runtime with Verdict.In.

// spareTheCard turns the failure of one runtime into a note where the card can still draw, and costs it only that runtime.
// CUDA is the exception, since it is what people buy NVIDIA's cards for.
func spareTheCard(d *device.Device, v device.Verdict) device.Verdict {
	if v.Runtime == "" || v.Runtime == device.CUDA || v.State != device.Unusable || !graphics.CanDraw(d) {
		return v
	}
	v.Severity = device.Info
	v.State = ""
	d.FailedRuntime = v.Runtime
	v.Text += "; as a result torch cannot use the GPU, but graphics and Vulkan still work"
	return v
}

// sparedCodes are those of the verdicts that spareTheCard may have made notes.
var sparedCodes = []device.Code{device.CodeNoPermission, device.CodeUnresponsive, device.CodeCannotCompute}

// restoreNeededRuntimes makes such a note an error again if an installed framework needs the runtime.
func restoreNeededRuntimes(inv *device.Inventory) {
	for i := range inv.Findings {
		f := &inv.Findings[i]
		needsIt := func(installed device.Installed) bool { return installed.Vendor.Runtime() == f.Runtime }
		if f.Runtime != "" && slices.Contains(sparedCodes, f.Code) && slices.ContainsFunc(inv.AllInstalled(), needsIt) {
			f.Severity = device.Error
		}
	}
}

// runtimeOffPath notices a runtime that only some programs can load. An installed framework has a finding of its own.
func runtimeOffPath(inv *device.Inventory, d *device.Device) device.Verdict {
	p := inv.Probe(d.ComputeRuntime())
	if p.Directory == "" || !d.Reported(p.Name) || stack.Of(d).Advice.TorchBringsRuntime || len(inv.AllInstalled()) > 0 {
		return device.Verdict{}
	}
	return device.Inform(device.CodeLibraryPath,
		p.Name.Title()+"'s library is only in "+p.Directory+", where a program finds it only if it was built to look there",
		"for other programs, such as those from pip, add "+p.Directory+" to LD_LIBRARY_PATH").In(p.Name)
}
