package xpu

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

func followsPCI(inv *device.Inventory) bool { return inv.Masks[pciOrder] == "1" }

// orderIsDerivable reports whether Level Zero's numbers follow from what is already known. Each product
// family gets a driver handle of its own, in an order that IDs do not tell, except that discrete ones come first.
func orderIsDerivable(inv *device.Inventory) bool {
	families := map[device.Kind]uint32{}
	for _, d := range kit.Units(inv, device.LevelZero) {
		kind := d.Kind
		if followsPCI(inv) { // kinds then do not order families either
			kind = ""
		}
		family, seen := families[kind]
		mixed := seen && family != Family(d)
		if mixed || !d.State.Usable() {
			return false
		}
		families[kind] = Family(d)
	}
	return inv.OS == "linux" && !hasTiles(inv)
}

func number(n *kit.Numbering) {
	units := kit.Units(n.Inventory, device.LevelZero)
	if len(units) == 0 {
		return
	}
	if !followsPCI(n.Inventory) { // the inventory is already in PCI order
		slices.SortStableFunc(units, func(a, b *device.Device) int { return cmp.Compare(a.Kind.Rank(), b.Kind.Rank()) })
	}
	hiddenBy := Mask
	if hidesNothing(n.Masks[Mask]) {
		hiddenBy = ""
	}
	reading := readMask(n.Masks[Mask], n.Masks[hierarchy], len(units))
	if orderIsDerivable(n.Inventory) {
		n.ApplyOrder(device.LevelZero, units, reading.Of(units), func(*device.Device) string { return hiddenBy })
	} else {
		hideUnreported(n, units, reading.Of(units), hiddenBy)
	}
	noteMaskEntries(n.Inventory, units)
	applySelector(n)
	if !hasTiles(n.Inventory) { // the reading knows nothing of tiles
		n.Complain(Mask, reading)
	}
}

// hideUnreported settles the devices that Level Zero has not numbered, where its order cannot be derived.
func hideUnreported(n *kit.Numbering, units, visible []*device.Device, hiddenBy string) {
	answered, tiled := n.Probe(device.LevelZero).Status == device.OK, hasTiles(n.Inventory)
	for _, d := range units {
		switch {
		case d.Reported(device.LevelZero):
			continue
		case answered, !tiled && !slices.Contains(visible, d):
			kit.Hide(d, device.LevelZero, hiddenBy)
		case tiled && hiddenBy != "":
			n.Ambiguity(d, hiddenBy)
		}
	}
}

// noteMaskEntries records how a mask names each visible device. A mask never
// reorders, so the nth visible device is the one with the nth lowest entry.
func noteMaskEntries(inv *device.Inventory, units []*device.Device) {
	visible := slices.DeleteFunc(slices.Clone(units), func(d *device.Device) bool { return !d.In(device.LevelZero) })
	granted := grants(inv)
	for i, d := range visible {
		if hidesNothing(inv.Masks[Mask]) {
			kit.SetMaskEntry(d, device.LevelZero, strconv.Itoa(i))
		} else if i < len(granted) {
			kit.SetMaskEntry(d, device.LevelZero, granted[i])
		}
	}
}

// grants returns the mask's entries for each device that it names, lowest first.
// An entry for one tile stays that, so that a new mask made from it does not widen the grant.
func grants(inv *device.Inventory) (lists []string) {
	tiled := hasTiles(inv)
	flatByDefault := tiled && inv.Masks[hierarchy] == ""
	flat := flatByDefault || isFlat(inv.Masks[hierarchy])
	byCard := map[int][]string{}
	for _, text := range kit.Entries(inv.Masks[Mask]) {
		if entry, ok := parseEntry(text); ok && entry.card >= 0 && !entry.isIgnored(flat, tiled) {
			byCard[entry.card] = append(byCard[entry.card], entry.String())
		}
	}
	for _, card := range slices.Sorted(maps.Keys(byCard)) {
		lists = append(lists, strings.Join(byCard[card], ","))
	}
	return lists
}

// applySelector hides from torch what ONEAPI_DEVICE_SELECTOR discards.
// Level Zero itself does not read it, so its numbers stay.
func applySelector(n *kit.Numbering) {
	if n.Masks[Selector] == "" {
		return
	}
	for i, d := range kit.InOrder(n.Inventory, device.LevelZero) {
		switch selected, known := selects(n.Masks[Selector], i); {
		case !known:
			n.Ambiguity(d, Selector)
		case !selected && kit.IsOffered(d):
			d.MaskedBy = Selector
		}
	}
}

// name follows torch, which numbers the GPUs of the first driver that has a discrete one, or else of the first driver.
func name(inv *device.Inventory) {
	isMasked := func(d *device.Device) bool { return d.MaskedBy != "" }
	units := slices.DeleteFunc(kit.InOrder(inv, device.LevelZero), isMasked)
	if len(units) == 0 {
		return
	}
	firstDiscrete := slices.IndexFunc(units, func(d *device.Device) bool { return d.Kind == device.Discrete })
	lead, index := units[max(0, firstDiscrete)], 0
	for _, d := range units {
		if d.Kind == lead.Kind && group(d) == group(lead) {
			kit.SetNames(d, device.TorchXPU, device.DLOneAPI, index)
			index++
		}
	}
}

// group is the driver handle that a GPU belongs to, of which torch takes only one. Each family has its own.
func group(d *device.Device) int {
	if platform := kit.AdapterOf(d, device.LevelZero).Platform; platform != nil {
		return *platform
	}
	return int(Family(d))
}
