//go:build unix

package sysfs

import (
	"slices"
	"strconv"

	"devctl/internal/device"
	"devctl/internal/probe/pciids"
)

func (*scan) readIntel(c *card) {
	computesOnI915 := c.Driver == "i915" && pciids.IntelComputes(c.deviceID)
	if c.Driver == "xe" || computesOnI915 {
		c.OpenTo = append(c.OpenTo, device.LevelZero)
	}
	// Only a card has sensors of its own; this catches IDs newer than the table.
	atIntegratedAddress := c.PCI == device.NewPCIAddr(0, 0, 2, 0)
	if c.Kind == device.Integrated && !atIntegratedAddress && !c.isVirtualFunction() && c.dir.exists("hwmon") {
		c.Kind, c.Memory.Unified = device.Discrete, false
	}
}

func isAwakeOnIntelDriver(c *card) bool {
	return slices.Contains([]string{"i915", "xe"}, c.Driver) && hasReadableSensors(c)
}

// askIntelThrottles reads the reasons that are heat. The others are limits of power, which a busy GPU meets by design.
func (*scan) askIntelThrottles(c *card) {
	units := intelUnits(c)
	prefix := map[string]string{"xe": "/freq0/throttle/reason_", "i915": "/throttle_reason_"}[c.Driver]
	var reasons []string
	for _, reason := range []string{"thermal", "prochot", "ratl", "vr_thermalert"} {
		if slices.ContainsFunc(units, func(unit string) bool { return c.ask(c.dir, unit+prefix+reason) == "1" }) {
			reasons = append(reasons, reason)
		}
	}
	c.Health.HeatThrottles = reasons
}

// askIntelLoad is the share of the time since the last probe in which the busiest unit was not idle.
func (c *card) askIntelLoad() (percent *int) {
	idleTime := map[string]string{"xe": "/gtidle/idle_residency_ms", "i915": "/rc6_residency_ms"}[c.Driver]
	for _, unit := range intelUnits(c) {
		idle, hasCounter := c.askRate(unit + idleTime) // in milliseconds a second
		c.LoadPending = c.LoadPending || hasCounter && idle == nil
		if idle != nil {
			busy := max(0, 100-int(*idle/10+0.5))
			if percent == nil || busy > *percent {
				percent = &busy
			}
		}
	}
	return percent
}

// intelUnits returns the directory of each of the GPU's units, which Intel calls GTs.
func intelUnits(c *card) (units []string) {
	directoriesIn := func(parent, name string) (directories []string) {
		for _, n := range numbered(c.dir.list(parent), name) {
			directories = append(directories, parent+"/"+name+strconv.Itoa(n))
		}
		return directories
	}
	for _, tile := range directoriesIn(".", "tile") { // xe
		units = append(units, directoriesIn(tile, "gt")...)
	}
	for _, node := range directoriesIn("drm", "card") { // i915
		units = append(units, directoriesIn(node+"/gt", "gt")...)
	}
	return units
}
