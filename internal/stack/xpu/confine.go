package xpu

import (
	"cmp"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

var confinement = kit.Confinement{Masks: masks, CanTestMasks: true, HidingMask: Mask, Group: group}

// masks first gives the entries to the devices in the order in which Level Zero lists them. Its loader sorts
// drivers after they have read the mask, and the mask takes no UUIDs, so each rotation of that order follows.
func masks(inv *device.Inventory, chosen []*device.Device, launch kit.Launch) (ways []kit.Mask) {
	listed := kit.InOrder(inv, device.LevelZero)
	var entries []string
	for _, d := range listed {
		entries = append(entries, d.Runtimes[device.LevelZero].MaskEntry)
	}
	isUnlisted := func(d *device.Device) bool { return !slices.Contains(listed, d) }
	if slices.Contains(entries, "") || slices.ContainsFunc(chosen, isUnlisted) {
		return nil
	}
	slices.SortFunc(entries, func(a, b string) int { return cmp.Compare(cardOf(a), cardOf(b)) })

	chosen = kit.SortedBy(device.LevelZero, chosen) // the mask cannot reorder
	for rotation := range listed {
		var own []string
		for _, d := range chosen {
			own = append(own, entries[(slices.Index(listed, d)+rotation)%len(listed)])
		}
		settings := append([]kit.Setting{{Name: Mask, Value: strings.Join(own, ",")}}, keepOrder(inv, launch)...)
		ways = append(ways, kit.Mask{Settings: settings, Devices: chosen, MustBeTested: rotation > 0})
	}
	return ways
}

func cardOf(entry string) int {
	card, _, _ := kit.Strtol(entry, 10)
	return card
}

// keepOrder returns the settings under which the entries mean what they did when the inventory was taken.
func keepOrder(inv *device.Inventory, launch kit.Launch) (settings []kit.Setting) {
	if launch.Inherits(Selector) { // its indices would now count within the new mask
		settings = append(settings, kit.Setting{Name: Selector, Value: "level_zero:*"})
	}
	for _, variable := range [...]string{hierarchy, pciOrder} {
		switch recorded, wasSet := inv.Masks[variable]; {
		case !wasSet:
			settings = append(settings, launch.Without(variable)...)
		case launch.Environment[variable] != recorded:
			settings = append(settings, kit.Setting{Name: variable, Value: recorded})
		}
	}
	return settings
}
