package health

import (
	"cmp"
	"fmt"

	"devctl/internal/advice"
	"devctl/internal/compare"
	"devctl/internal/device"
	"devctl/internal/stack"
)

// compareIdenticalCards reports each card that falls short of the others of its model.
func compareIdenticalCards(inv *device.Inventory) {
	for i := range inv.Devices {
		first := &inv.Devices[i]
		// What a lost card seems to have is no more than what is left of its registers.
		identical := inv.Select(func(d *device.Device) bool { return first.IsSameModel(d) && !d.Health.Has(device.FaultLost) })
		if len(identical) < 2 || identical[0] != first {
			continue
		}
		for n := range compare.Facts {
			fact := &compare.Facts[n]
			for _, odd := range fact.AmongIdenticalCards(inv, identical) {
				record(inv, odd.Card, judgeOddity(inv, fact, odd))
			}
		}
	}
}

func judgeOddity(inv *device.Inventory, fact *compare.Fact, odd compare.Oddity) device.Verdict {
	v := device.Warn(cmp.Or(fact.Code, device.CodeOddCard),
		"it has "+fact.Describe(odd.Own)+", while others of its model have "+fact.Describe(odd.Usual), fact.Fix)
	if command := stack.Of(odd.Card).Advice.Set[fact.Name]; command != "" {
		v.Fix += ": " + advice.For(inv).AsAdmin(fmt.Sprintf(command, odd.Card.PCI, odd.Usual.Text))
	} else if odd.Card.Link.Wiring == device.WiredVirtual {
		v.Fix = linkFix(odd.Card)
	}
	// A board wires all its modules alike, while a card may have been given fewer bridges.
	if fact.Code != "" && odd.Card.IsModule() {
		v.Severity = device.Error
	}
	return v
}
