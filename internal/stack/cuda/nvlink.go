package cuda

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"devctl/internal/advice"
	"devctl/internal/device"
)

const repairLinks = "when its jobs end, reboot; if that does not help, look in the driver's log for Xid 74 and SXid, " +
	"and have its NVLink bridge or board checked"

// checkFabricManager allows for racks, whose fabric is managed from the switch trays and not from the host.
func checkFabricManager(inv *device.Inventory, d *device.Device) string {
	if strings.HasPrefix(d.Name, "GB") && d.IsModule() {
		return "have the rack's NVLink switch trays checked, and the NMX controller that runs on them"
	}
	check := "check systemctl status nvidia-fabricmanager"
	if place := advice.For(inv); place != advice.Linux && place != advice.SlurmJob {
		check = "check that NVIDIA's fabric manager runs on the host"
	}
	return check + "; the fabric manager's version must be the driver's, " +
		cmp.Or(d.DriverVersion, "exactly")
}

// linksDown finds links that are down although they are known to be wired. MIG mode turns links off.
func linksDown(inv *device.Inventory, d *device.Device) device.Verdict {
	links := d.Health.NVLink
	text := fmt.Sprintf("%d of its %d NVLinks", links.Down, links.Links)
	switch {
	case links.Down == 0, d.MIG, hasLinksDisabled(d):
		return device.Verdict{}
	case links.Switched:
		return device.Impaired(device.CodeNVLink, text+" to the NVSwitches are down",
			checkFabricManager(inv, d)+"; "+repairLinks)
	case d.IsModule() && boardWiresLinks(inv, d):
		return device.Impaired(device.CodeNVLink, text+" are down", repairLinks)
	}
	return device.Verdict{}
}

// boardWiresLinks reports whether a module's links that are down have a far end. Some boards, and a guest that is given
// half of one, leave links of every module unused. But in the public reports of healthy V100, A100, H100 and H200
// servers, no module is without any. A board holds four or more; a few older modules may sit on PCIe adapters.
func boardWiresLinks(inv *device.Inventory, d *device.Device) bool {
	const hopper = 9
	generation, identical := capabilityOf(d).major(), inv.Select(d.IsSameModel)
	hasAllLinks := func(identicalCard *device.Device) bool {
		return identicalCard.Health.NVLink.Up() >= device.MostNVLinks(generation)
	}
	isOnBoard := d.Link.Wiring != device.WiredVirtual && (len(identical) >= 4 || len(identical) >= 2 && generation >= hopper)
	return slices.ContainsFunc(identical, hasAllLinks) || isOnBoard && d.Health.NVLink.Up() == 0
}

// hasLinksDisabled reports whether the card is a model that is sold with only eight links, and has them all.
func hasLinksDisabled(d *device.Device) bool {
	isCutDown := strings.HasPrefix(d.Name, "A800") || strings.HasPrefix(d.Name, "H800")
	return isCutDown && d.Health.NVLink.Up() >= 8
}

func linkErrors(_ *device.Inventory, d *device.Device) device.Verdict {
	const manyErrors = 1000 // a healthy link sends a few packets again
	switch links := d.Health.NVLink; {
	case links.Recoveries > 0:
		return device.Warn(device.CodeNVLink,
			fmt.Sprintf("its NVLinks count recovery errors: %d since the driver was loaded", links.Recoveries),
			repairLinks)
	case links.Errors >= manyErrors:
		return device.Warn(device.CodeNVLink,
			fmt.Sprintf("its NVLinks count %d CRC and replay errors since the driver was loaded", links.Errors),
			"see whether nvidia-smi nvlink -e rises under load; if so, "+repairLinks)
	}
	return device.Verdict{}
}

func fabricUnhealthy(inv *device.Inventory, d *device.Device) device.Verdict {
	problems := d.Health.NVLink.Fabric
	isAloneInGuest := func() bool { return d.Link.Wiring == device.WiredVirtual && len(inv.Select(d.IsSameModel)) == 1 }
	if len(problems) == 0 || problems[0] == device.FabricLeftOut && isAloneInGuest() { // which is given no links
		return device.Verdict{}
	}
	v := device.Warn(device.CodeNVLink, "", "see Fabric in nvidia-smi -q, and the fabric manager's log; if it lasts: "+howToReset(inv, d))
	var words []string
	for _, problem := range problems {
		words = append(words, string(problem))
		switch problem {
		case device.FabricRouteUnhealthy, device.FabricMisconfigured, device.FabricUnhealthy, device.FabricLeftOut:
			v.Severity = device.Error
		}
	}
	v.Text = "the NVLink fabric reports " + strings.Join(words, " and ")
	return v
}

// domainNeedsRecovery leaves the card usable, since only jobs that span hosts are affected.
func domainNeedsRecovery(_ *device.Inventory, d *device.Device) device.Verdict {
	if d.Health.Recovery != device.RecoverDomain {
		return device.Verdict{}
	}
	return device.Impaired(device.CodeNVLink, "the driver asks for a "+string(device.RecoverDomain),
		"stop the jobs that span its NVLink domain, and restart nvidia-imex on its hosts; "+
			"nvidia-imex-ctl -N shows them")
}
