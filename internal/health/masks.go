package health

import (
	"cmp"
	"fmt"
	"slices"

	"devctl/internal/advice"
	"devctl/internal/device"
	"devctl/internal/stack"
	"devctl/internal/stack/kit"
)

// applyMasks gives their state to the devices that a mask hides, or may hide.
func applyMasks(inv *device.Inventory, maybeMasked map[device.ID]bool) {
	for d := range inv.All() {
		if maybeMasked[d.ID] {
			d.State = device.Unknown
		} else if d.MaskedBy != "" {
			d.State = device.Hidden
		}
	}
	isShown := func(part device.Device) bool { return part.State != device.Hidden }
	for card := range inv.All() {
		hasParts := card.Split() && len(card.Partitions) > 0
		if hasParts && card.State.Usable() && !slices.ContainsFunc(card.Partitions, isShown) {
			card.State, card.MaskedBy = device.Hidden, card.Partitions[0].MaskedBy
		}
	}
}

const askOnTheMachine = "run devctl on the machine itself, where it can query the drivers"

func masked(inv *device.Inventory, d *device.Device) device.Verdict {
	switch {
	case d.MaskedBy == "":
		return device.Verdict{}
	case d.State == device.Unknown:
		return device.Inform(device.CodeIncomplete,
			"only "+d.ComputeRuntime().Title()+" can say whether "+kit.Quote(inv, d.MaskedBy)+" hides it",
			askOnTheMachine)
	}
	unhide := advice.For(inv).Unset(d.MaskedBy)
	if advise := stack.Of(d).Advice.Unhide; advise != nil {
		unhide = cmp.Or(advise(inv, d), unhide)
	}
	return device.Inform(device.CodeMasked, "hidden by "+kit.Quote(inv, d.MaskedBy),
		"nothing, if it belongs to another job; otherwise "+unhide)
}

func badMasks(numbered *stack.Numbering) (findings []device.Finding) {
	for _, p := range numbered.Problems {
		findings = append(findings, device.Finding{
			Code: device.CodeBadMask, Severity: device.Warning,
			Text: kit.Quote(numbered.Inventory, p.Variable) + ": " + p.Text,
			Fix:  cmp.Or(p.Fix, "list each GPU once, with commas between") + ", or " + advice.For(numbered.Inventory).Unset(p.Variable),
		})
	}
	return findings
}

func numberingMismatch(_ *device.Inventory, d *device.Device) device.Verdict {
	for _, r := range device.Runtimes {
		// A manager's numbers are in no mask, and its order is not promised.
		isManager := slices.Contains(stack.Of(d).Managers, r)
		if n := d.Runtimes[r]; n.Expected != nil && !isManager {
			return device.Warn(device.CodeNumberingMismatch,
				fmt.Sprintf("%s numbers it %d, but its usual order gives %d", r.Title(), *n.Index, *n.Expected),
				"trust the reported number, and put UUIDs in the visibility variable; --probe all always queries the runtime")
		}
	}
	return device.Verdict{}
}
