package health

import (
	"cmp"
	"slices"

	"devctl/internal/device"
	"devctl/internal/stack"
	"devctl/internal/stack/kit"
)

// frameworkFindings judges each installed framework: its build against each GPU, and what it saw if it was asked.
func frameworkFindings(inv *device.Inventory) (findings []device.Finding) {
	if t := inv.Torch; t != nil && t.Version == "" && t.View != nil {
		return []device.Finding{notImported(inv.Installed(device.FrameworkTorch), device.AnyFramework())}
	}
	for _, f := range inv.AllInstalled() {
		fix := "" // that of a build which does not fit is the likeliest for what it saw, too
		for _, d := range inv.Select(isHealthyGPU) {
			if v := judgeBuild(inv, f, d); v.Code != "" {
				findings = append(findings, v.On(d))
				fix = cmp.Or(fix, v.Fix)
			}
		}
		findings = append(findings, judgeView(inv, f, fix)...)
	}
	return findings
}

func isHealthyGPU(d *device.Device) bool { return d.Kind.IsGPU() && d.State.Usable() && !d.Split() }

// judgeBuild objects to a build that can use none of the machine's best GPUs, or not the one that it takes first.
func judgeBuild(inv *device.Inventory, f device.Installed, d *device.Device) device.Verdict {
	fit := fitOf(inv, f, d)
	if fit.Why == "" {
		return device.Verdict{}
	}
	code, text := cmp.Or(fit.Code, f.BuildCode()), f.Title()+" cannot use it: "+fit.Why
	// hasGPU reports whether a framework can use a GPU that is as good as this one.
	hasGPU := func(user device.Installed) bool {
		sawNone := user.View != nil && !user.SeesGPUs()
		return !sawNone && inv.Has(func(other *device.Device) bool {
			isPresent := canCompute(inv, other) || other.MaskedBy != ""
			if !isPresent || other.Kind.Rank() > d.Kind.Rank() {
				return false
			}
			why, _ := stack.Misfit(inv, user.Framework, other)
			return why == ""
		})
	}
	isBuiltForIt, hasAnother := f.Vendor == d.Vendor, hasGPU(f)
	isDefault := d.Names.Torch.Known() && d.Names.Torch.Index == 0
	switch {
	case !fit.IsSure:
		return device.Warn(code, fit.Why, fit.Fix)
	case hasAnother && isBuiltForIt && isDefault:
		return device.Warn(code, text+"; yet it is "+f.Title()+"'s default, "+d.Names.Torch.String(),
			`start jobs with "devctl best --for `+string(f.Framework)+` -- COMMAND", which skips this card; `+
				"to use it, "+fit.Fix)
	case hasAnother, !stack.IsBoughtToCompute(d):
		if !isBuiltForIt {
			return device.Verdict{}
		}
	case f.Vendor == "" && slices.ContainsFunc(inv.AllInstalled(), hasGPU):
		// Many load data with a CPU build of one, and train with another.
	default:
		return device.Warn(code, text, fit.Fix)
	}
	return device.Inform(code, text, fit.Fix)
}

// fitOf has no objection if the framework can use a healthy device, or if no build could.
func fitOf(inv *device.Inventory, f device.Installed, d *device.Device) kit.Fit {
	// What keeps the runtime from the device is only a note, until a framework is installed that needs it.
	notes := []device.Code{device.CodeNoComputeDriver, device.CodeNoRuntime, device.CodeNotInContainer}
	isNote := func(note device.Finding) bool { return note.Device == d.ID && slices.Contains(notes, note.Code) }
	if f.Vendor == d.Vendor && !canCompute(inv, d) {
		if i := slices.IndexFunc(inv.Findings, isNote); i >= 0 {
			return kit.Misfit(f.Describe()+", but cannot reach this card", inv.Findings[i].Fix)
		}
	}
	if !d.In(d.ComputeRuntime()) {
		return kit.Fit{IsSure: true}
	}
	return stack.FitOf(inv, f, d)
}

// canCompute reports whether a fitting build would reach a device.
func canCompute(inv *device.Inventory, d *device.Device) bool {
	runtime := d.ComputeRuntime()
	lacksRuntime := isNotInstalled(inv.Probe(runtime)) && !stack.Of(d).Advice.TorchBringsRuntime
	return d.Kind.IsGPU() && d.State.Usable() && d.In(runtime) && !d.NotPassedIn() && !lacksRuntime
}

// uncheckedBuilds names the frameworks of which the files do not tell whether they run on a GPU here.
func uncheckedBuilds(inv *device.Inventory) (unchecked []device.Unchecked) {
	for _, f := range inv.AllInstalled() {
		isUnknown := func(d *device.Device) bool {
			return isHealthyGPU(d) && stack.IsBoughtToCompute(d) && fitOf(inv, f, d) == kit.Fit{}
		}
		if f.View == nil && inv.Has(isUnknown) {
			unchecked = append(unchecked, device.Unchecked{
				What: "whether " + f.Title() + " runs on the GPU", Why: "its files do not say; check --python imports it to find out",
			})
		}
	}
	return unchecked
}
