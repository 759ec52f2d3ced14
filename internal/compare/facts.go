package compare

import (
	"cmp"
	"math"
	"strconv"

	"devctl/internal/device"
)

// The facts that a vendor's tool can set.
const (
	PowerLimit = "power limit"
	ECCMode    = "ECC mode"
)

// Facts has a row for each fact that is compared. A fact of the whole host is the same for all its cards.
var Facts = [...]Fact{
	{
		Name: "memory", Phrase: "%s GiB of memory", of: memory,
		Margin:        0.01, // a display takes a little
		takesMajority: true, // some desktop cards are sold in two sizes under one name
		Fix:           "compare the cards' part numbers, firmware and memory settings",
	},
	{
		Name: "driver", Phrase: "driver %s", Unranked: true,
		of:  func(_ *device.Inventory, d *device.Device) Value { return Value{Text: d.DriverVersion} },
		Fix: "install the same driver on all hosts, unless you are in the middle of an upgrade",
	},
	{
		Name: "VBIOS", Phrase: "VBIOS %s", Unranked: true,
		of: func(_ *device.Inventory, d *device.Device) Value { return Value{Text: d.VBIOS} },
		// Cards are bought one by one, and the halves of a K80 differ. A board's modules are updated as a set.
		mayDiffer: func(d *device.Device) bool { return !d.IsModule() },
		Fix:       "ask the server's vendor for one release of the firmware for all",
	},
	{
		Name: PowerLimit, Phrase: "a power limit of %s W", of: powerLimit, Margin: 0.05,
		Fix: "check the power supply and the BMC's power cap; unless the limit is intended, raise it",
	},
	{
		Name: ECCMode, Phrase: "ECC %s", of: eccMode,
		Fix: "unless that is intended, turn ECC on, which takes a reboot",
	},
	{
		Name: "slot width", Phrase: "%s PCIe lanes", Singular: "1 PCIe lane", of: slotWidth,
		takesMajority: true, // many boards have one wide slot and one narrow
		Fix:           "compare how they are connected, and the firmware's lane settings",
	},
	{
		Name: "slot generation", Phrase: "a PCIe slot of generation %s", of: slotGeneration, takesMajority: true,
		Fix: "compare how they are connected, and the firmware's speed settings",
	},
	{
		Name: "NVLinks", Phrase: "%s NVLinks up", Singular: "1 NVLink up", of: nvlinksUp, Code: device.CodeNVLink,
		mayDiffer: func(d *device.Device) bool { return d.Health.NVLink.Up() == 0 && !d.IsModule() }, // no bridge
		Fix: "when its jobs end, reboot; if that does not help, look in the driver's log for Xid 74 and SXid, " +
			"and have the NVLink bridge or board checked",
	},
	{
		Name: "XGMI hive", Phrase: "XGMI links to %s other GPUs", Singular: "an XGMI link to 1 other GPU",
		of: hivePeers, takesMajority: true,
		Fix: "when its jobs end, reboot; if that does not help, look in the driver's log for xgmi, " +
			"and have the bridge or board checked",
	},
	{
		Name: "heat", Phrase: "%s", of: heat, takesMajority: true,
		Fix: "check the fans, the heat sink and the airflow",
	},
}

func isWithoutECC(d *device.Device) bool { return d.Health.ECCUncorrected == nil }

// count is a value of which more is better.
func count(n int) Value { return Value{Text: strconv.Itoa(n), Rank: float64(n)} }

// countIfAny is for a fact in which zero means unknown.
func countIfAny(n int) Value {
	if n == 0 {
		return Value{}
	}
	return count(n)
}

func memory(_ *device.Inventory, d *device.Device) Value {
	if d.Memory.Total == nil || d.Memory.Unified {
		return Value{}
	}
	gib := math.Round(float64(*d.Memory.Total)/(1<<30)*10) / 10
	v := Value{Text: strconv.FormatFloat(gib, 'f', -1, 64), Rank: gib, among: 2 * len(d.Partitions)}
	if d.Health.ECCOff || isWithoutECC(d) { // ECC takes a share of some cards' memory
		v.among++
	}
	return v
}

// powerLimit takes a raised limit for the default, and compares only boards that have the same default.
func powerLimit(_ *device.Inventory, d *device.Device) Value {
	limit, byDefault := d.Health.PowerLimitWatts, d.Health.DefaultPowerLimitWatts
	if d.IsBuiltIn() { // a laptop moves power between processor and GPU
		return Value{}
	}
	v := countIfAny(min(limit, cmp.Or(byDefault, limit)))
	v.among = byDefault
	return v
}

func eccMode(_ *device.Inventory, d *device.Device) Value {
	switch {
	case d.Health.ECCOff:
		return Value{Text: "off"}
	case isWithoutECC(d):
		return Value{}
	}
	return Value{Text: "on", Rank: 1}
}

// slotWidth is what card and slot both offer. A link that falls short of that has a finding of its own.
func slotWidth(_ *device.Inventory, d *device.Device) Value {
	link := d.Link
	switch {
	case d.IsBuiltIn(), link.Wiring == device.WiredSplit:
		return Value{}
	case link.KnowsSlot():
		return countIfAny(link.OfferedLanes())
	case d.MaySaveLanes():
		return Value{}
	}
	return countIfAny(link.Width)
}

func slotGeneration(_ *device.Inventory, d *device.Device) Value {
	if d.IsBuiltIn() || d.Link.Wiring == device.WiredVirtual {
		return Value{}
	}
	return countIfAny(d.Link.MaxGen)
}

func nvlinksUp(inv *device.Inventory, d *device.Device) Value {
	links := d.Health.NVLink
	wasRead := inv.Revision > 0 && d.NVMLHasRead(device.TheNVLinks)
	// A guest may be given half of a mesh, and keeps only the links within that half.
	isPartOfMesh := d.Link.Wiring == device.WiredVirtual && !links.Switched && links.Up() > 0
	if !wasRead || isPartOfMesh || d.MIG { // MIG mode turns links off
		return Value{}
	}
	return count(links.Up())
}

func hivePeers(inv *device.Inventory, d *device.Device) Value {
	if inv.Revision == 0 || d.Driver != "amdgpu" || d.NotPassedIn() || d.KFDNode == nil && !d.Split() {
		return Value{}
	}
	peers := 0
	for i := range inv.Devices {
		if hive := inv.Devices[i].Topology.Hive; hive != "" && hive == d.Topology.Hive && inv.Devices[i].ID != d.ID {
			peers++
		}
	}
	v := count(peers)
	v.Rank = max(v.Rank, 1) // a bridge may join two cards and leave a third alone
	return v
}

// heat is for the slowdown that a driver chooses, which is no fault unless other cards of the model stay cooler.
func heat(inv *device.Inventory, d *device.Device) Value {
	switch {
	case inv.Revision == 0, d.Usage.Celsius == nil, d.IsBuiltIn():
		return Value{}
	case d.Health.Slowdown == device.SlowedByDriver:
		return Value{Text: "its clocks lowered by heat"}
	}
	return Value{Text: "no such slowdown", Rank: 1}
}
