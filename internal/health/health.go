// Package health turns facts into states and findings. It is the only package
// that concludes a device's state, and it does no I/O.
package health

import (
	"cmp"
	"slices"

	"devctl/internal/advice"
	"devctl/internal/device"
	"devctl/internal/stack"
)

// causesFor lists the rules that can decide whether a device is usable. Each judges alone.
func causesFor(d *device.Device) []device.Rule {
	if d.Kind == device.Accelerator {
		return slices.Concat([]device.Rule{firstOf(acceleratorCauses)}, stack.Of(d).Causes)
	}
	whyOutOfReach := firstOf(slices.Concat(setupCauses, []device.Rule{withFailedStart(unresponsive), unseen}))
	return slices.Concat(
		[]device.Rule{whyOutOfReach},
		stack.Of(d).Causes,
		[]device.Rule{memoryErrors, needsReset, powerError},
		loggedEvents(d),
	)
}

// firstOf is for rival explanations of one symptom, where each comes before those that it would be mistaken for.
// The first that sets a state is given, or else the first that objects at all.
func firstOf(rivals []device.Rule) device.Rule {
	return func(inv *device.Inventory, d *device.Device) (milder device.Verdict) {
		for _, rule := range rivals {
			v := spareTheCard(d, rule(inv, d))
			if v.State != "" {
				return v
			}
			milder = cmp.Or(milder, v)
		}
		return milder
	}
}

// remarksFor lists the rules that need a device's numbers.
func remarksFor(d *device.Device) []device.Rule {
	if d.Kind == device.Accelerator {
		return slices.Concat([]device.Rule{masked}, stack.Of(d).Remarks)
	}
	return slices.Concat(
		[]device.Rule{masked},
		stack.Of(d).Remarks,
		[]device.Rule{failedQuery, correctedErrors, tooHot, slowedByHeat, pcieErrors, linkDegraded},
		setupRemarks,
	)
}

// Judge returns a copy of the inventory in which each device has the state
// that its own health calls for, before masks apply, and the findings that say why.
func Judge(facts *device.Inventory) *device.Inventory {
	inv := facts.Clone()
	for d := range inv.All() {
		d.State = cmp.Or(d.State, stateIfHealthy(d))
	}
	for i := range inv.Devices {
		if card := &inv.Devices[i]; card.Kind != device.CPU {
			forgetPastEvents(&card.Health)
			judgeCard(inv, card)
		}
	}
	return inv
}

func stateIfHealthy(d *device.Device) device.State {
	if d.Asleep {
		return device.Asleep
	}
	return device.Ready
}

// judgeCard passes a card's fault on to its partitions, and the fault of all its partitions on to the card.
func judgeCard(inv *device.Inventory, card *device.Device) {
	cardCause := judgeDevice(inv, card)
	var firstPartCause device.Verdict
	hasUsablePart := false
	for i := range card.Partitions {
		part := &card.Partitions[i]
		if cardCause.State != "" && part.Partition != device.VirtualFunction {
			record(inv, part, cardCause)
			continue
		}
		cause := judgeDevice(inv, part)
		firstPartCause = cmp.Or(firstPartCause, cause)
		hasUsablePart = hasUsablePart || cause.State == ""
	}
	if cardCause.State == "" && card.Split() && !hasUsablePart {
		record(inv, card, firstPartCause)
	}
}

// judgeDevice records every cause, and returns the one that decides the device's state, if there is one.
func judgeDevice(inv *device.Inventory, d *device.Device) (decisive device.Verdict) {
	for _, rule := range causesFor(d) {
		v := spareTheCard(d, rule(inv, d))
		record(inv, d, v)
		if isGraver(v.State, decisive.State) {
			decisive = v
		}
	}
	return decisive
}

func record(inv *device.Inventory, d *device.Device, v device.Verdict) {
	if v.Code == "" {
		return
	}
	inv.Findings = append(inv.Findings, v.On(d))
	if isGraver(v.State, d.State) {
		d.State = v.State
	}
}

func isGraver(a, b device.State) bool {
	order := []device.State{device.Unknown, device.Hidden, device.Unusable}
	return slices.Index(order, a) > slices.Index(order, b)
}

// Explain returns the finished inventory: with what the masks hide, and all findings, the worst first.
func Explain(numbered *stack.Numbering) *device.Inventory {
	inv := numbered.Clone()
	applyMasks(inv, numbered.MaybeMasked)
	for _, d := range inv.Select(device.TakesJobs) {
		for _, rule := range remarksFor(d) {
			record(inv, d, spareTheCard(d, rule(inv, d)))
		}
	}
	compareIdenticalCards(inv)
	inv.Findings = slices.Concat(inv.Findings, badMasks(numbered), hostFindings(inv))
	inv.Unchecked = Unchecked(inv)
	excuseOtherJobsGPUs(inv)
	restoreNeededRuntimes(inv)
	referToAdministrators(inv)
	numberFindings(inv)
	device.SortFindings(inv.Findings)
	return inv
}

// referToAdministrators tells the user of a Slurm job, who cannot repair a node, what to do in the meantime.
func referToAdministrators(inv *device.Inventory) {
	place := advice.For(inv)
	for i, f := range inv.Findings {
		if place == advice.SlurmJob && f.Severity == device.Error && f.Device != "" && f.Code != device.CodeLibraryPath {
			inv.Findings[i].Fix = "submit with --exclude=" + place.Quote(inv.Host) + ", and tell the cluster's administrators; for them, " + f.Fix
		}
	}
}

// numberFindings lets each finding call its device as the table does.
func numberFindings(inv *device.Inventory) {
	numbers := map[device.ID]device.GPUNumber{}
	for d := range inv.All() {
		numbers[d.ID] = d.Names.Number
	}
	for i, f := range inv.Findings {
		inv.Findings[i].Number = numbers[f.Device]
	}
}
