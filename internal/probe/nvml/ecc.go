package nvml

import (
	"structs"
)

const (
	correctedErrors   = 0 // of nvmlMemoryErrorType_t
	uncorrectedErrors = 1 // of nvmlMemoryErrorType_t
	sinceDriverLoad   = 0 // of nvmlEccCounterType_t
	featureDisabled   = 0 // of nvmlEnableState_t

	retiredForCorrectedField   fieldID = 29
	retiredForUncorrectedField fieldID = 30
)

type sramErrors struct {
	_                 structs.HostLayout
	Version           uint32
	_                 [3]uint64 // counts for the card's life
	Parity            uint64    `c:"volatileUncParity"`
	DoubleBit         uint64    `c:"volatileUncSecDed"`
	_                 [6]uint64 // corrected errors, and counts by unit
	ThresholdExceeded uint32    `c:"bThresholdExceeded"`
}

// spareRows counts the memory banks by how many spare rows they have left. Low is one.
type spareRows struct {
	_                             structs.HostLayout
	Max, High, Partial, Low, None uint32
}

func readMemoryErrors(g *gpu) {
	var count uint64
	if !g.get("nvmlDeviceGetTotalEccErrors", uncorrectedErrors, sinceDriverLoad, &count) {
		return // it has no ECC, or that is off
	}
	g.Health.ECCUncorrected = &count
	sram := sramErrors{Version: structVersion[sramErrors](1)}
	if g.get("nvmlDeviceGetSramEccErrorStatus", &sram) {
		g.Health.SRAMUncorrected = sram.Parity + sram.DoubleBit
		g.Health.SRAMWornOut = sram.ThresholdExceeded != 0
	}
}

func readCorrectedErrors(g *gpu) {
	var count uint64
	if g.Health.ECCUncorrected != nil && g.get("nvmlDeviceGetTotalEccErrors", correctedErrors, sinceDriverLoad, &count) {
		g.Health.ECCCorrected = &count
	}
}

// readRepairs reads remapped rows, or the retired pages of GPUs before Ampere.
func readRepairs(g *gpu) {
	var corrected, uncorrected, isPending, hasFailed uint32
	switch {
	case g.get("nvmlDeviceGetRemappedRows", &corrected, &uncorrected, &isPending, &hasFailed):
		g.Health.RepairPending, g.Health.RepairFailed = isPending != 0, hasFailed != 0
		g.Health.RemappedRows = int(uncorrected)
	case g.get("nvmlDeviceGetRetiredPagesPendingStatus", &isPending):
		g.Health.RepairPending = isPending != 0
	}
}

func readUnrepairable(g *gpu) {
	flag, _ := g.number("nvmlDeviceGetUnrepairableMemoryFlag_v1")
	g.Health.Unrepairable = flag != 0
}

// unitRepairs says whether spares are to replace a memory channel, or a cluster of multiprocessors.
type unitRepairs struct {
	_       structs.HostLayout
	Version uint32
	Channel uint32 `c:"bChannelRepairPending"`
	TPC     uint32 `c:"bTpcRepairPending"`
}

func readUnitRepairs(g *gpu) {
	pending := unitRepairs{Version: structVersion[unitRepairs](1)}
	if g.get("nvmlDeviceGetRepairStatus", &pending) {
		g.Health.ChannelRepairPending, g.Health.TPCRepairPending = pending.Channel != 0, pending.TPC != 0
	}
}

// readWear reads how much of the spare memory is used up. A card has either rows or pages to spare.
func readWear(g *gpu) {
	var banks spareRows
	if g.get("nvmlDeviceGetRowRemapperHistogram", &banks) {
		g.Health.BanksNearlySpent = int(banks.Low + banks.None)
	}
	g.Health.RetiredPages = int(g.sum(retiredForCorrectedField, retiredForUncorrectedField))
}

func readECCMode(g *gpu) {
	var current, pending uint32
	if g.get("nvmlDeviceGetEccMode", &current, &pending) {
		g.Health.ECCOff = current == featureDisabled
	}
}
