package fleet

import (
	"fmt"
	"slices"
	"strings"

	"devctl/internal/device"
)

// unusualSettings says how some cards of one model differ from their defaults, as in "ECC off, power limit 300 of 700 W".
// That is no fault. But where all hosts are alike, no comparison would show it.
func unusualSettings(cards []*device.Device) string {
	var all []string
	counts := map[string]int{}
	for _, d := range cards {
		for _, setting := range settingsOf(d) {
			if counts[setting]++; counts[setting] == 1 {
				all = append(all, setting)
			}
		}
	}
	slices.Sort(all)
	for i, setting := range all {
		if counts[setting] < len(cards) {
			all[i] += fmt.Sprint(" on ", counts[setting])
		}
	}
	return strings.Join(all, ", ")
}

func settingsOf(d *device.Device) (settings []string) {
	if d.IsBuiltIn() { // the computer's vendor has chosen them all
		return nil
	}
	h, link := &d.Health, d.Link
	if h.ECCOff {
		settings = append(settings, "ECC off")
	}
	if h.PowerLimitWatts > 0 && h.DefaultPowerLimitWatts > 0 && h.PowerLimitWatts != h.DefaultPowerLimitWatts {
		settings = append(settings, fmt.Sprintf("power limit %d of %d W", h.PowerLimitWatts, h.DefaultPowerLimitWatts))
	}
	if link.KnowsSlot() && link.MaxGen > 0 && link.MaxGen < link.CardGen {
		settings = append(settings, fmt.Sprintf("PCIe generation %d of %d", link.MaxGen, link.CardGen))
	}
	if link.KnowsSlot() && link.OfferedLanes() < link.MaxWidth {
		settings = append(settings, fmt.Sprintf("PCIe lanes %d of %d", link.OfferedLanes(), link.MaxWidth))
	}
	if d.Persistent != nil && !*d.Persistent && !d.BootVGA { // a desktop keeps its own card's driver started
		settings = append(settings, "persistence mode off")
	}
	return settings
}
