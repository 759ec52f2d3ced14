//go:build unix

package sysfs

import (
	"encoding/binary"
	"math"
	"strings"

	"devctl/internal/device"
)

// askAMDBoard reads what a return to the vendor asks for. Only server boards have a serial number.
func (*scan) askAMDBoard(c *card) {
	c.Serial, c.VBIOS = c.ask(c.dir, "serial_number"), c.ask(c.dir, "vbios_version")
}

func isAwakeOnAMDGPU(c *card) bool {
	return c.Driver == "amdgpu" && !c.Asleep && !c.Health.Has(device.FaultLost)
}

// askAMDErrors reads the uncorrected errors of each block of the chip, and the pages that await retirement.
// It leaves xgmi_error alone, which a read would clear.
func (s *scan) askAMDErrors(c *card) {
	const memoryBlock = "umc"
	inBlocks := map[string]uint64{}
	for _, file := range c.dir.list("ras") {
		if file == "gpu_vram_bad_pages" {
			c.askBadPages("ras/" + file)
		}
		block, isCount := strings.CutSuffix(file, "_err_count")
		if !isCount {
			continue
		}
		counts := c.ask(c.dir, "ras/"+file)
		uncorrected := decimal(field(counts, "ue", ':'))
		c.Health.DeferredErrors += orZero(decimal(field(counts, "de", ':')))
		switch {
		case block == memoryBlock && uncorrected == nil: // as during a reset
			s.root.gaps.add(device.Unchecked{What: "memory errors of " + c.ID, Why: "its driver gives no count now", Device: device.ID(c.ID)})
		case block == memoryBlock:
			c.Health.ECCUncorrected, c.Health.ECCCorrected = uncorrected, decimal(field(counts, "ce", ':'))
		case orZero(uncorrected) > 0:
			inBlocks[block] = *uncorrected
		}
	}
	if len(inBlocks) > 0 {
		c.Health.BlockErrors = inBlocks
	}
}

// askBadPages reads lines of "0xPAGE : 0xSIZE : FLAG". A page with the flag R is retired, and does no more harm.
// F should mean that retiring it failed, but Linux 6.1 prints it for every retired page: amdgpu_ras_badpages_read
// looks a page's number up among addresses. So it counts only beside an R.
func (c *card) askBadPages(file string) {
	pages := c.askAll(c.dir, file)
	c.Health.RepairPending = strings.Contains(pages, ": P")
	c.Health.UnretiredPages = strings.Contains(pages, ": F") && strings.Contains(pages, ": R")
}

// amdHeatReasons name bits 32 to 47 of indep_throttle_status, as amdgpu_smu.h does. The other bits are limits of power
// and current, which a busy card meets by design. The two without a name here are about an APU's processor cores.
var amdHeatReasons = [...]string{
	"temp_gpu", "", "temp_mem", "temp_edge", "temp_hotspot", "temp_soc", "temp_vr_gfx", "temp_vr_soc",
	"temp_vr_mem0", "temp_vr_mem1", "temp_liquid0", "temp_liquid1", "vrhot0", "vrhot1", "", "prochot_gfx",
}

// askAMDThrottles reads what holds the clocks down: the power limit, and heat.
func (*scan) askAMDThrottles(c *card) {
	sensors := hwmon(c.dir)
	watts := func(file string) int { return int(orZero(decimal(c.ask(c.dir, sensors+file))) / 1e6) }
	c.Health.PowerLimitWatts, c.Health.DefaultPowerLimitWatts = watts("power1_cap"), watts("power1_cap_default")

	var buf page
	metrics := c.askInto(buf[:], c.dir, "gpu_metrics")
	if isInstinctsLayout := len(metrics) >= 4 && metrics[2] == 1 && metrics[3] >= 4; isInstinctsLayout {
		c.Health.AddUnread("the throttling", "devctl does not read this version of the driver's gpu_metrics")
	}

	const firstHeatBit = 32
	var reasons []string
	for i, reason := range amdHeatReasons {
		// A Radeon reports its hot spot even when cold, so there only its sensor counts.
		isUncertain := reason == "temp_hotspot" && (!strings.HasPrefix(c.Arch, "gfx9") || c.Memory.Unified)
		if amdThrottleStatus(metrics)>>(firstHeatBit+i)&1 == 1 && reason != "" && !isUncertain {
			reasons = append(reasons, reason)
		}
	}
	c.Health.HeatThrottles = reasons
}

// amdThrottleStatus returns indep_throttle_status of the versions of gpu_metrics that have it, and otherwise 0.
func amdThrottleStatus(metrics []byte) uint64 {
	const headerSize, fieldSize = 4, 8
	if len(metrics) < headerSize {
		return 0
	}
	var offset int
	switch format, content := metrics[2], metrics[3]; {
	case format == 1 && content == 3:
		offset = 112
	case format == 2 && content >= 2 && content <= 4:
		offset = 120
	default:
		return 0
	}
	if len(metrics) < offset+fieldSize {
		return 0
	}
	status := binary.LittleEndian.Uint64(metrics[offset:])
	if status == math.MaxUint64 { // the driver leaves a field that it does not fill all ones
		return 0
	}
	return status
}
