package pick

import (
	"cmp"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/notation"
	"devctl/internal/stack"
)

// obstacle is what keeps a device from being chosen, from the least to the most final.
type obstacle int

const (
	none        obstacle = iota
	loaded               // nothing else shows that it is in use
	promised             // to a job that has waited longer
	claimed              // or in exclusive use
	inUse                // or not idle
	occupied             // too little memory is free
	unknown              // it may or may not have what was asked of it
	tooSmall             // for the memory that was asked for
	foreign              // its cuda:N would mean another vendor's card
	maybeMasked          // a mask may or may not hide it
	unsuited             // to the notation or the installed framework
	unavailable          // broken or hidden
	otherVendor          // than the one that the job stays with
	unwanted             // by the filters
)

// temporary are the obstacles that waiting can cure.
var temporary = []obstacle{none, loaded, promised, claimed, inUse, occupied}

// obstacleOf returns a device's most final obstacle, and says what it is.
//
// The order of the tests is the specification: they go from what no waiting can cure to what it can, and the first
// that applies is the answer. Otherwise a job could wait for a busy GPU that it could never use.
func (c *chooser) obstacleOf(d *device.Device) (obstacle, string) {
	if why := c.whyUnwanted(d); why != "" {
		return unwanted, why
	}
	exclusion, isExcluded := c.Excluded[d.ID]
	switch {
	case d.State == device.Unknown && d.MaskedBy != "":
		return maybeMasked, c.worst[d.ID].Text
	case d.State == device.Hidden:
		return unavailable, cmp.Or(c.worst[d.ID].Text, string(d.State))
	case !d.State.Usable():
		return unavailable, strings.TrimSuffix(string(d.State)+": "+c.worst[d.ID].Text, ": ")
	case isExcluded && !exclusion.IsTemporary:
		return unavailable, exclusion.Reason
	case c.Confine && !c.Shares && c.failedManager(d) != "":
		return unavailable, c.failedManager(d).Title() + " failed, so it may be in use; --min-free 0 takes it anyway"
	}
	if why := c.whyUnsuited(d); why != "" {
		return unsuited, why
	}

	omitsVendor := c.isFor(notation.Torch) || c.isFor(notation.TensorFlow) // so the name is the same for NVIDIA and AMD
	if omitsVendor && !c.Confine && stack.Foreign(c.inv, d.Vendor, c.Vendor) {
		return foreign, "its " + c.For.Name + " name would mean one of " + stack.Owner(c.inv, c.Vendor).Title() + "'s cards"
	}
	inTheWay, why := c.obstacleOfUse(d)
	if inTheWay == none && isExcluded {
		return promised, exclusion.Reason
	}
	return inTheWay, why
}

// obstacleOfUse judges a device by its memory and the work on it. The most final obstacle comes first.
func (c *chooser) obstacleOfUse(d *device.Device) (obstacle, string) {
	free, use := c.inv.LeastFree(d), c.useOf(d)
	wantsMemory := c.MinFree > 0
	isTooBusy := c.Idle && use >= active || c.Exclusive && !c.Shares && use == busy
	switch total := d.Memory.Total; {
	case wantsMemory && total != nil && *total < c.MinFree:
		return tooSmall, "it has only " + device.FormatBytes(*total) + " in all"
	case wantsMemory && free == nil:
		return unknown, "its free memory is not known"
	case c.Idle && use == maybeIdle && !d.IsUseKnown():
		return unknown, "whether it is idle is not known"
	case c.Exclusive && use == held:
		return claimed, c.describeUse(d)
	case wantsMemory && *free < c.MinFree && d.Memory.Free == nil:
		return occupied, "only " + device.FormatBytes(*free) + " is sure to be free"
	case wantsMemory && *free < c.MinFree:
		return occupied, "has " + device.FormatBytes(*free) + " free" + strings.TrimSuffix("; "+describeJobs(d), "; ")
	case isTooBusy && c.inv.Charged(d).IsOccupied():
		return inUse, c.describeUse(d)
	case isTooBusy:
		return loaded, c.describeUse(d)
	}
	return none, ""
}

// failedManager returns the library that is installed and should have shown a device's use, but has failed; or "".
func (c *chooser) failedManager(d *device.Device) device.Runtime {
	for _, library := range stack.Of(d).Managers {
		if c.inv.Probe(library).HasFailed() && !d.IsUseKnown() {
			return library
		}
	}
	return ""
}

func (c *chooser) whyUnwanted(d *device.Device) string {
	switch {
	case d.Kind == device.Display:
		return "only drives a display"
	case d.Kind == device.Accelerator && !slices.Contains(c.Kinds, device.Accelerator):
		return "not a GPU; pass --kind accelerator to choose it"
	case d.Kind == device.CPU && !c.takesCPU():
		return "a GPU was asked for"
	case len(c.Kinds) > 0 && !slices.Contains(c.Kinds, d.Kind):
		return "not of the kind asked for"
	case c.Vendor != "" && d.Vendor != c.Vendor && d.Kind != device.CPU:
		return "not made by " + c.Vendor.Title()
	case len(c.Among) > 0 && !slices.Contains(c.Among, d.ID) && d.Kind != device.CPU:
		return "not one of this job's GPUs"
	}
	return ""
}

// whyUnsuited says why the job could not reach a healthy device.
func (c *chooser) whyUnsuited(d *device.Device) string {
	if d.Split() {
		return cmp.Or(stack.Unfit(c.inv, d, stack.Job{}), "it has no partition to use")
	}
	if misfit, _ := stack.Misfit(c.inv, c.framework, d); misfit != "" {
		return misfit
	}
	job := stack.Job{Count: c.count, ForTorch: c.isFor(notation.Torch), VendorNamed: c.Vendor == d.Vendor}
	switch why := stack.Unfit(c.inv, d, job); {
	case why != "":
		return why
	case c.For != nil:
		return c.whyNameless(d)
	case c.Confine && c.lacksComputeRuntime(d):
		return d.ComputeRuntime().Title() + " does not reach it"
	}
	return ""
}

// whyNameless says why a device has no name in the notation that was asked for, or gives "".
func (c *chooser) whyNameless(d *device.Device) string {
	via := c.For.Via(c.inv, d)
	switch status := c.inv.Probe(via).Status; {
	case c.getsNameFromMask(d): // its pre-start test will tell
		return ""
	case status == device.Absent:
		return via.Title() + " is not installed"
	case status.Broken() && !d.Reported(via):
		return via.Title() + " does not work here"
	case c.For == notation.Wgpu && status == device.OK && !d.In(via):
		return via.Title() + " does not list it"
	}
	if _, err := c.nameOf(d); err == nil || notation.IsUnsure(err) || c.mayHaveName(d, via) {
		return ""
	}
	if f, isFound := c.findingAgainst(d, via); isFound { // the cause tells more than the missing name
		return f.Text
	}
	return "it has no " + c.For.Name + " name"
}

// lacksComputeRuntime reports whether a job needs the compute runtime of a GPU, and that does not reach it. A GPU
// can do without only if it draws, its driver brings no such runtime, and it is no odd one among cards that compute.
func (c *chooser) lacksComputeRuntime(d *device.Device) bool {
	if d.ComputeRuntime() == "" || stack.Maskable(c.inv, d) {
		return false
	}
	onlyComputes := d.Kind == device.Discrete && !d.Names.Wgpu.Known()
	shouldCompute := stack.Of(d).CanTestMasks && stack.Drives(c.inv, d.Vendor)
	return c.framework != "" || onlyComputes || shouldCompute || c.inv.Has(func(other *device.Device) bool {
		return other.Vendor == d.Vendor && other.Kind == d.Kind && stack.Maskable(c.inv, other)
	})
}

// getsNameFromMask reports whether a device's name follows from the masks that the job is given.
func (c *chooser) getsNameFromMask(d *device.Device) bool {
	return c.TakesNamesFromMasks() && stack.Maskable(c.inv, d)
}

// mayHaveName reports whether a device lacks a name only because nothing was asked that would give it.
func (c *chooser) mayHaveName(d *device.Device, via device.Runtime) bool {
	switch c.For {
	case notation.UUID:
		return stack.Of(d).GivesUUIDs && d.In(d.ComputeRuntime())
	case notation.Vulkan, notation.OpenCL:
		return c.inv.Probe(via).Status == device.Skipped
	}
	return d.In(via) && d.Runtimes[via].Index == nil
}
