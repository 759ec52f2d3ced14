package health

import (
	"cmp"
	"fmt"

	"devctl/internal/device"
)

// allowedErrors is how many errors a healthy link may have corrected since boot. PCIe allows one bit in 10^12 to be
// wrong, and DCGM's health watch holds replays to that rate: 31 a minute on sixteen lanes of generation 5.
func allowedErrors(d *device.Device) uint64 {
	const (
		withoutARate = 10_000
		shortest     = 3600 // a link's training at boot has errors of its own
	)
	link := d.Link
	if d.Health.UptimeSeconds == 0 || link.MaxGen < 1 || link.MaxGen > len(device.TransferRates) || link.MaxWidth == 0 {
		return withoutARate
	}
	bitsPerSecond := device.TransferRates[link.MaxGen-1] * 1e9 * float64(link.MaxWidth)
	return uint64(bitsPerSecond / 1e12 * float64(max(d.Health.UptimeSeconds, shortest)))
}

// manyCorrected is for the kernel's counts, which also have the errors of a link that goes to sleep and wakes.
const manyCorrected = 10_000

// pcieErrors gives the gravest of a card's counts. They are undated, and the kernel
// recovers a link where it can, so they do not make a card that answers unusable.
func pcieErrors(_ *device.Inventory, d *device.Device) (nearest device.Verdict) {
	for _, counts := range d.Health.PCIeErrors {
		v := judgePCIeErrors(d, counts)
		if v.Severity == device.Error {
			return v
		}
		nearest = cmp.Or(nearest, v)
	}
	return cmp.Or(nearest, pcieReplays(d))
}

// pcieReplays uses the card's own count, which is there even where the firmware or a hypervisor keeps AER to itself.
func pcieReplays(d *device.Device) device.Verdict {
	if d.Health.PCIeReplays < allowedErrors(d) || d.IsBuiltIn() {
		return device.Verdict{}
	}
	return device.Warn(device.CodePCIeErrors,
		fmt.Sprintf("its PCIe link has had to send %d packets again", d.Health.PCIeReplays),
		"see whether the count rises under load; if so, "+linkFix(d))
}

// linkFix is what a person can do about a card's connection.
func linkFix(d *device.Device) string {
	// Under WSL and in sandboxes, only a library shows the card.
	isElsewhere := d.IsWSLStandIn() || d.Driver == "" && !d.Unbound
	switch {
	case d.Link.Wiring == device.WiredVirtual, isElsewhere:
		return "have the host that holds the card checked"
	case d.IsBuiltIn():
		return "update the computer's firmware, and have it serviced if that does not help"
	case d.IsModule():
		return "power the server off and on, and have its GPU board serviced if that does not help"
	}
	return "power off, then reseat the card and any riser, and check its power cables"
}

func judgePCIeErrors(d *device.Device, counts device.PCIeErrors) device.Verdict {
	place, fix := "it", "look for AER in dmesg; "+linkFix(d)
	switch {
	case counts.Shared:
		place = "the port " + counts.Port + ", which it shares with other devices,"
		fix = "look for AER in dmesg to see which device or link is at fault"
	case counts.Port != "":
		place = "its port " + counts.Port
	}
	text := func(severity string, n uint64) string {
		return fmt.Sprintf("%s has counted %s PCIe errors since boot: %d", place, severity, n)
	}
	isItsOwnSlot := !counts.Shared && d.Link.Wiring != device.WiredBuiltIn
	switch {
	case counts.Fatal > 0 && !counts.Shared:
		return device.Impaired(device.CodePCIeErrors, text("fatal", counts.Fatal), fix)
	case counts.Fatal > 0:
		return device.Warn(device.CodePCIeErrors, text("fatal", counts.Fatal), fix)
	case counts.NonFatal > 0:
		return device.Warn(device.CodePCIeErrors, text("uncorrected", counts.NonFatal), fix)
	case counts.Corrected >= max(manyCorrected, allowedErrors(d)) && isItsOwnSlot:
		return device.Warn(device.CodePCIeErrors, text("corrected", counts.Corrected), fix)
	}
	return device.Verdict{}
}

// linkDegraded compares a link with what card and slot both offer. An idle link slows down, so speed counts under load.
func linkDegraded(inv *device.Inventory, d *device.Device) device.Verdict {
	link, fix := d.Link, linkFix(d)+"; check the lane and speed settings in the firmware"
	switch {
	case link.Width == 0, d.IsBuiltIn(), link.Wiring == device.WiredVirtual: // what its slot offers is made up
		return device.Verdict{}
	case link.Width < link.OfferedLanes() && link.Wiring != device.WiredSplit:
		const text = "its PCIe link has %d lanes, although card and slot both offer %d"
		v := device.Warn(device.CodeLinkDegraded, fmt.Sprintf(text, link.Width, link.OfferedLanes()), fix)
		keepsLanes := func(identicalCard *device.Device) bool {
			return d.IsSameModel(identicalCard) && identicalCard.Link.Gen == link.Gen && identicalCard.Link.Width > link.Width
		}
		if d.MaySaveLanes() && !inv.Has(keepsLanes) {
			v.Severity, v.Fix = device.Info, "check again under load, since an idle link may switch lanes off"
		}
		return v
	case d.IsWorkingHard() && link.Gen > 0 && link.Gen < link.MaxGen:
		const text = "its PCIe link runs at generation %d under load, although card and slot both offer %d"
		return device.Warn(device.CodeLinkDegraded, fmt.Sprintf(text, link.Gen, link.MaxGen), fix)
	}
	return device.Verdict{}
}
