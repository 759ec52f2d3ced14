package health

import (
	"cmp"
	"slices"

	"devctl/internal/advice"
	"devctl/internal/device"
	"devctl/internal/stack"
	"devctl/internal/stack/graphics"
	"devctl/internal/stack/kit"
)

// evidence returns what shows a fault in the device, or in a library that drives it and has not described it.
func evidence(inv *device.Inventory, d *device.Device, fault device.Fault) (string, bool) {
	return kit.Evidence(inv, d, fault, stack.Unanswered(d))
}

func noDriver(inv *device.Inventory, d *device.Device) device.Verdict {
	if !d.Unbound || !d.Kind.IsGPU() {
		return device.Verdict{}
	}
	if inv.OS == "windows" {
		return notStartedByWindows(d)
	}
	const text = "no kernel driver is bound to it"
	if d.Kind == device.Virtual { // many virtual machines have a display adapter that nobody uses
		return device.Verdict{
			Code: device.CodeNoDriver, Severity: device.Info, State: device.Unusable, Text: text,
			Fix: "nothing, unless this virtual machine should draw with it; then load its driver",
		}
	}
	fix := "install and load its kernel driver; dmesg says why one did not load"
	if advise := stack.Of(d).Advice.LoadDriver; advise != nil {
		fix = advise(d)
	}
	return device.Broken(device.CodeNoDriver, text, fix)
}

func lost(inv *device.Inventory, d *device.Device) device.Verdict {
	text, found := evidence(inv, d, device.FaultLost)
	if !found {
		return device.Verdict{}
	}
	return lostVerdict(inv, d, text)
}

func lostVerdict(inv *device.Inventory, d *device.Device, evidence string) device.Verdict {
	return device.Broken(device.CodeLost, "the driver has lost it: "+evidence,
		"look in "+advice.For(inv).Log()+" for the cause, then reboot; if it recurs, "+linkFix(d))
}

func unresponsive(inv *device.Inventory, d *device.Device) device.Verdict {
	place := advice.For(inv)
	verdict := func(fault device.Fault, text, fix string) device.Verdict {
		return device.Broken(device.CodeUnresponsive, text, fix).In(runtimeAtFault(inv, d, fault))
	}
	if text, found := evidence(inv, d, device.FaultHung); found {
		return verdict(device.FaultHung, "its driver does not answer: "+text,
			"look in "+place.Log()+" for errors and reboot; on a host that is only slow, raise --timeout")
	}
	// A managing library that crashes does not stop jobs, as long as the runtime itself answers.
	runtimeAnswers := inv.Probe(d.ComputeRuntime()).Status == device.OK
	stopsJobs := d.Health.Has(device.FaultCrashed) || !runtimeAnswers
	if text, found := evidence(inv, d, device.FaultCrashed); found && stopsJobs {
		fix := "reinstall or update the driver"
		if place == advice.Mac {
			fix = "restart the Mac, and update macOS"
		}
		return verdict(device.FaultCrashed, "its driver crashes: "+text, fix)
	}
	if text, found := evidence(inv, d, device.FaultInit); found {
		restart := cmp.Or(stack.Of(d).Advice.Restart, "reload the driver's modules")
		return verdict(device.FaultInit, "its driver does not start: "+text,
			"look in "+place.Log()+" for errors, then "+place.RestartDriver(restart))
	}
	return device.Verdict{}
}

// runtimeAtFault returns the compute runtime if a fault is that library's alone, or "" if it may be the card's.
// A library that hangs on one card, having started, points at the card.
func runtimeAtFault(inv *device.Inventory, d *device.Device, fault device.Fault) device.Runtime {
	runtime := d.ComputeRuntime()
	isItsOwn := inv.Probe(runtime).Fault == fault
	for _, seen := range d.Health.All() {
		if seen.Fault == fault {
			isItsOwn = seen.Library == runtime && fault == device.FaultCrashed
		}
	}
	if !isItsOwn || runtime.Vendor() == "" { // Metal is all that a Mac has
		return ""
	}
	return runtime
}

// stuckLibraries reports the libraries that hung or crashed with no device to blame.
func stuckLibraries(inv *device.Inventory) (findings []device.Finding) {
	for _, p := range inv.Probes {
		isStuck := p.Fault == device.FaultHung || p.Fault == device.FaultCrashed
		if isStuck && !hasUnresponsiveDevice(inv, p.Name.Vendor()) {
			findings = append(findings, device.Finding{
				Code: device.CodeUnresponsive, Severity: device.Error, Text: p.Name.Title() + " " + p.Detail,
				Fix: "update or remove the driver at fault, and check the variables that it reads; " +
					"--probe files loads no library",
			})
		}
	}
	return findings
}

func hasUnresponsiveDevice(inv *device.Inventory, vendor device.Vendor) bool {
	return slices.ContainsFunc(inv.Findings, func(f device.Finding) bool {
		return f.Code == device.CodeUnresponsive && f.Device != "" && inv.ByID(f.Device).Vendor == vendor
	})
}

func noRuntime(inv *device.Inventory, d *device.Device) device.Verdict {
	if !d.State.Usable() || d.Partition != "" {
		return device.Verdict{}
	}
	for _, r := range slices.Backward(stack.Unanswered(d)) { // the runtime itself first
		if p := inv.Probe(r); isNotInstalled(p) {
			return missingRuntime(inv, d, p).In(r)
		}
	}
	return device.Verdict{}
}

func missingRuntime(inv *device.Inventory, d *device.Device, p device.Probe) device.Verdict {
	fixes := stack.Of(d).Advice
	place := advice.For(inv)
	isRuntime := p.Name == d.ComputeRuntime()
	text := p.Name.Title() + " is not available: " + p.Detail
	isStub := p.Status == device.Failed && isRuntime && fixes.RemoveStub != "" && place != advice.Windows
	if isStub { // jobs load the same file, and fail
		return device.Warn(device.CodeNoRuntime, text, fixes.RemoveStub)
	}
	v := device.Inform(device.CodeNoRuntime, text, "to compute on it, "+fixes.InstallRuntime(place))
	// A container or a vGPU host may be there only to watch the card, or to hand it on.
	isUseless := isRuntime && !graphics.CanDraw(d) && !fixes.TorchBringsRuntime
	if isUseless && !inv.InContainer && !d.Health.HostsVGPUs {
		v.Severity = device.Warning
	}
	return v
}

// isNotInstalled is also true of a stub, and of a loader with no driver behind it.
func isNotInstalled(p device.Probe) bool {
	return p.Status == device.Absent || p.Fault == device.FaultNoDriver
}

// unaskedLibraries says where a library would have added something, had devctl been able to load it.
func unaskedLibraries(inv *device.Inventory) []device.Finding {
	for _, p := range inv.Probes {
		if p.Status != device.Skipped || p.Fault == "" {
			continue
		}
		fix := "raise the limits on processes and open files (ulimit -u, ulimit -n), and try again"
		if inv.OS == "windows" {
			fix = "see that no antivirus program keeps devctl from starting a copy of itself, and try again"
		}
		if p.Fault == device.FaultStatic {
			fix = "for memory, health and reported numbers, run the regular build on a system with glibc"
		}
		return []device.Finding{{
			Code: device.CodeIncomplete, Severity: device.Info,
			Text: p.Name.Title() + " was not loaded: " + p.Detail, Fix: fix,
		}}
	}
	return nil
}
