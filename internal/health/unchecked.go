package health

import (
	"cmp"
	"slices"

	"devctl/internal/device"
	"devctl/internal/stack"
)

// Unchecked names all that was not looked at: what the inventory records, and what follows from its
// probes and states. It adds nothing twice, so it serves saved inventories of any release too.
func Unchecked(inv *device.Inventory) []device.Unchecked {
	all := slices.Clone(inv.Unchecked)
	known := map[device.Unchecked]bool{}
	key := func(u device.Unchecked) device.Unchecked { // an earlier release may have worded the reason differently
		return device.Unchecked{What: u.What, Failed: u.Failed}
	}
	for _, u := range all {
		known[key(u)] = true
	}
	add := func(u device.Unchecked) {
		if u.Why != "" && !known[key(u)] {
			known[key(u)] = true
			all = append(all, u)
		}
	}
	if inv.Revision == 0 && inv.Has((*device.Device).IsGPU) {
		add(device.Unchecked{
			What: "heat, NVLink, PCIe errors and the kernel log", Why: "an earlier release saved the inventory",
		})
	}
	for _, library := range device.Runtimes {
		add(uncheckedLibrary(inv, inv.Probe(library)))
	}
	hasCardsByAddress := inv.Revision == 1 // that release recorded them all, under other labels
	for d := range inv.All() {
		if d.Partition == "" && !hasCardsByAddress {
			add(uncheckedCard(inv, d))
		}
		for _, unread := range d.Health.Unread {
			if d.Health.FailedQuery == "" { // which names the whole card
				add(device.Unchecked{What: unread.What + " of " + d.Label(), Why: unread.Why, Device: d.ID})
			}
		}
	}
	for _, u := range uncheckedBuilds(inv) {
		add(u)
	}
	return all
}

// uncheckedLibrary says what is missing because a library did not answer. It gives no reason if that does not matter.
func uncheckedLibrary(inv *device.Inventory, p device.Probe) (u device.Unchecked) {
	hasFinding := func(f device.Finding) bool {
		return f.Runtime == p.Name && f.Code == device.CodeUnresponsive && f.Severity == device.Info
	}
	if p.Status == device.OK && p.Fault == "" || slices.ContainsFunc(inv.Findings, hasFinding) {
		return u
	}
	vendor, wasNotWanted := p.Name.Vendor(), p.Status == device.Skipped && p.Fault == ""
	isConcerned := func(d *device.Device) bool {
		// A sleeper has an entry of its own, and a broken card its finding.
		isExplained := d.State == device.Asleep || d.State == device.Unusable
		if wasNotWanted && isExplained {
			return false
		}
		return d.Vendor == vendor && dependsOn(d, p.Name)
	}
	card := inv.Find(isConcerned)
	isManager := card != nil && p.Name != stack.Of(card).Runtime
	// These fail whether or not the files show a card, since the library may be what would show it.
	cannotAsk := p.Fault == device.FaultUnseen || p.Fault == device.FaultHung || p.Fault == device.FaultCrashed
	// A loader with no driver behind it is as good as not installed. A manager comes with the kernel's driver.
	lacksDriver := p.Fault == device.FaultNoDriver && !isManager
	isForCompute := func(d *device.Device) bool { return isConcerned(d) && stack.IsBoughtToCompute(d) }

	switch {
	case cannotAsk, p.Status == device.Failed && !lacksDriver:
		// Beside GPUs that do not depend on it, a library is likely left over from one that has gone.
		u.Failed = cannotAsk || card != nil || !inv.Has((*device.Device).IsGPU)
		u.What, u.Why = "what "+p.Name.Title()+" sees", cmp.Or(p.Detail, "it failed")
	case isManager, inv.Has(isForCompute): // few miss the runtime of a laptop's integrated GPU
		u.What, u.Why = "whether "+p.Name.Title()+" starts", whyUnasked(inv, p, stack.Of(card).Managers)
	}
	if isManager {
		u.What = "the health that " + p.Name.Title() + " reports"
	}
	return u
}

// dependsOn reports whether a library should have something to say of a device.
func dependsOn(d *device.Device, library device.Runtime) bool {
	s := stack.Of(d)
	isDriven := d.In(s.Runtime) || s.Drives != nil && s.Drives(d)
	switch {
	case !d.Kind.IsGPU(), d.NotPassedIn():
		return false
	case library == s.Runtime: // which rightly fails to start when a mask hides every GPU
		return isDriven && d.MaskedBy == "" && d.State != device.Hidden
	}
	return slices.Contains(s.Managers, library) && (isDriven || d.MaskedBy != "")
}

// whyUnasked says why a library was not started, or gives "" if the failure of its stack's manager is the reason.
func whyUnasked(inv *device.Inventory, p device.Probe, managers []device.Runtime) string {
	wasAsked := func(p device.Probe) bool { return p.Status != device.Skipped }
	switch {
	case wasAsked(p):
		return "it is not installed"
	case p.Fault == device.FaultStatic:
		return "a static build loads no library"
	case len(managers) == 0:
		return "only --probe all starts it"
	}
	switch manager := inv.Probe(managers[0]); {
	case manager.Status == device.OK:
		return `to test that, save the inventory with "devctl list --probe check"`
	case wasAsked(manager), manager.Fault != "":
		return ""
	case slices.ContainsFunc(inv.Probes, wasAsked):
		return "it was not loaded"
	}
	return "only files were read"
}

// uncheckedCard names a card of which too little is known. For any other it gives no reason.
func uncheckedCard(inv *device.Inventory, d *device.Device) device.Unchecked {
	u := device.Unchecked{What: d.Label(), Device: d.ID}
	hasHealth := d.Usage.Celsius != nil || d.Health.ECCUncorrected != nil
	switch {
	case !d.Kind.IsGPU():
		return u
	case d.Health.FailedQuery != "":
		u.Why, u.Failed = d.Health.FailedQuery, true
	case d.State == device.Unknown:
		u.Why = "its state is not known"
	case hasHealth:
		return u
	case d.State == device.Asleep:
		u.Why = "it is asleep"
	case d.State == device.Ready && d.Kind == device.Discrete && !d.MIG && d.Memory.Free == nil:
		for _, manager := range stack.Of(d).Managers {
			if inv.Probe(manager).Status == device.OK && dependsOn(d, manager) {
				u.Why = manager.Title() + " reported nothing about its health"
			}
		}
	}
	return u
}
