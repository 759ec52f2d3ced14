package compare

import (
	"slices"
	"strings"
	"testing"

	"devctl/internal/device"
	lit "devctl/internal/testbed/literal"
)

// host returns eight healthy modules, of which the first few are changed.
func host(changed int, change lit.Change) (*device.Inventory, []*device.Device) {
	healthy := func(d *device.Device) {
		d.Name, d.DriverVersion, d.VBIOS, d.Memory.Total = "H100 SXM", "580.1", "96.1", lit.GiB(80)
		d.Link = device.Link{Width: 16, MaxWidth: 16, SlotWidth: 16, Gen: 5, MaxGen: 5}
		d.Usage.Celsius, d.Health.ECCUncorrected = new(40.0), new(uint64(0))
		d.Health.PowerLimitWatts, d.Health.DefaultPowerLimitWatts = 700, 700
		d.Health.NVLink.Links = 18
		d.SetNumber(device.NVML, device.NewNumber(0, device.Reported))
	}
	var cards []device.Device
	for i := range 8 {
		card := lit.NVIDIA(healthy)
		if i < changed {
			change(&card)
		}
		cards = append(cards, card)
	}
	inv := lit.Machine(nil, cards...)
	inv.Revision = device.Revision
	return inv, inv.Select(inv.Devices[0].IsSameModel)
}

func oddCards(inv *device.Inventory, cards []*device.Device) string {
	var found []string
	for _, f := range Facts {
		for _, odd := range f.AmongIdenticalCards(inv, cards) {
			found = append(found, f.Describe(odd.Own))
		}
	}
	return strings.Join(found, ", ")
}

// oddHost says how a host differs from three healthy ones.
func oddHost(inv *device.Inventory, cards []*device.Device) string {
	own, healthy := OfHost(inv, cards), OfHost(host(0, nil))
	var found []string
	for i, f := range Facts {
		votes := map[Value]int{healthy[i]: 3}
		votes[own[i]]++
		if _, isOdd := f.Usual(votes)[own[i]]; isOdd {
			found = append(found, f.Describe(own[i]))
		}
	}
	return strings.Join(found, ", ")
}

// What makes one card odd among others of its model makes a host odd if all its cards have it, and is never told twice.
func TestOneTableServesCardsAndHosts(t *testing.T) {
	for want, change := range map[string]lit.Change{
		"70 GiB of memory":            func(d *device.Device) { d.Memory.Total = lit.GiB(70) },
		"driver 575.2":                func(d *device.Device) { d.DriverVersion = "575.2" },
		"VBIOS 97.0":                  func(d *device.Device) { d.VBIOS = "97.0" },
		"a power limit of 300 W":      func(d *device.Device) { d.Health.PowerLimitWatts = 300 },
		"ECC off":                     func(d *device.Device) { d.Health.ECCOff, d.Memory.Total = true, lit.GiB(85) },
		"8 PCIe lanes":                func(d *device.Device) { d.Link.Width, d.Link.SlotWidth = 8, 8 },
		"a PCIe slot of generation 3": func(d *device.Device) { d.Link.Gen, d.Link.MaxGen = 3, 3 },
		"0 NVLinks up":                func(d *device.Device) { d.Health.NVLink.Links = 0 },
		"its clocks lowered by heat":  func(d *device.Device) { d.Health.Slowdown = device.SlowedByDriver },
	} {
		got := []string{oddCards(host(1, change)), oddHost(host(1, change)), oddCards(host(8, change)), oddHost(host(8, change))}
		if !slices.Equal(got, []string{want, "", "", want}) {
			t.Errorf("%s: with one such card, the card and the host have %q; with eight, %q", want, got[:2], got[2:])
		}
	}
}

func TestOneHealthyModuleShowsUpTheRest(t *testing.T) {
	capped := func(d *device.Device) { d.Health.PowerLimitWatts = 300 }
	if got := oddCards(host(7, capped)); strings.Count(got, "300 W") != 7 {
		t.Errorf("got %q", got)
	}
}

func TestAnOddCardDoesNotHideItsHostsFault(t *testing.T) {
	inv, cards := host(8, func(d *device.Device) { d.Health.PowerLimitWatts = 300 })
	cards[7].Health.PowerLimitWatts = 200
	if card, whole := oddCards(inv, cards), oddHost(inv, cards); card != "a power limit of 200 W" || whole != "a power limit of 300 W" {
		t.Errorf("the card has %q, and the host %q", card, whole)
	}
}

func TestWhatIsUnknownBetterOrByDesignIsNotOdd(t *testing.T) {
	for title, change := range map[string]lit.Change{
		"nothing is known":      func(d *device.Device) { *d = device.Device{ID: d.ID, Name: d.Name, Kind: d.Kind} },
		"a little less memory":  func(d *device.Device) { *d.Memory.Total -= 300 << 20 },
		"a raised power limit":  func(d *device.Device) { d.Health.PowerLimitWatts = 800 },
		"another board's limit": func(d *device.Device) { d.Health.PowerLimitWatts, d.Health.DefaultPowerLimitWatts = 500, 500 },
		"a degraded link":       func(d *device.Device) { d.Link.Width = 8 },
		"MIG, without links":    func(d *device.Device) { d.MIG, d.Health.NVLink.Down = true, 18 },
		"a guest's mesh":        func(d *device.Device) { d.Link.Wiring, d.Health.NVLink.Down = device.WiredVirtual, 6 },
	} {
		if card, whole := oddCards(host(1, change)), oddHost(host(8, change)); card != "" || whole != "" {
			t.Errorf("%s: the card has %q, and the host %q", title, card, whole)
		}
	}
}

func BenchmarkOfHost(b *testing.B) {
	inv, cards := host(0, nil)
	for b.Loop() {
		OfHost(inv, cards)
	}
}
