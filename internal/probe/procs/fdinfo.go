package procs

import (
	"math"
	"strconv"
	"strings"

	"devctl/internal/device"
)

// client is one opening of a DRM node, as a descriptor's fdinfo describes it
// (the kernel's Documentation/gpu/drm-usage-stats.rst).
type client struct {
	id      string
	address device.PCIAddr
	// memory has the bytes in each region, such as vram or system0.
	memory map[string]uint64
	// computeTime and otherTime are how long its engines have worked, in the driver's own unit.
	computeTime, otherTime     uint64
	hasStats, hasComputeEngine bool
}

// memoryKeys say how much of a region a client holds, the least exact first.
var memoryKeys = [...]string{"total-", "memory-", "resident-"}

func parseFdinfo(text string) client {
	c := client{memory: map[string]uint64{}}
	exactness := map[string]int{}
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, ":")
		key, isDRM := strings.CutPrefix(key, "drm-")
		value = strings.TrimSpace(value)
		switch {
		case !isDRM, strings.HasPrefix(key, "engine-capacity-"), strings.HasPrefix(key, "total-cycles-"):
			continue
		case key == "client-id":
			c.id = value
		case key == "pdev":
			c.address, _ = device.ParsePCIAddr(value)
		case strings.HasPrefix(key, "engine-"), strings.HasPrefix(key, "cycles-"):
			c.addTime(key, amount(value))
		default:
			for i, prefix := range memoryKeys {
				if region, ok := strings.CutPrefix(key, prefix); ok && i >= exactness[region] {
					c.memory[region] = amount(value)
					exactness[region] = i
					c.hasStats = true
				}
			}
		}
	}
	return c
}

func (c *client) addTime(key string, time uint64) {
	c.hasStats = true
	if strings.HasSuffix(key, "-compute") || strings.HasSuffix(key, "-ccs") {
		c.computeTime += time
		c.hasComputeEngine = true
	} else {
		c.otherTime += time
	}
}

// amount reads a number with an optional unit. What makes no sense is 0.
func amount(value string) uint64 {
	digits, unit, _ := strings.Cut(value, " ")
	n, err := strconv.ParseUint(digits, 10, 64)
	shift := map[string]int{"KiB": 10, "MiB": 20, "GiB": 30}[unit]
	if err != nil || n > math.MaxUint64>>shift {
		return 0
	}
	return n << shift
}

// bytesOn is what the client holds of a device's memory: of a card, only what is on the card.
func (c client) bytesOn(d *device.Device) (bytes uint64) {
	for region, size := range c.memory {
		isOnCard := strings.HasPrefix(region, "vram") || strings.HasPrefix(region, "local")
		if isOnCard || d.Kind != device.Discrete {
			bytes += size
		}
	}
	return bytes
}
