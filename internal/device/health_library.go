package device

import "slices"

// LibraryHealth holds the facts of health that a vendor's management library gives.
type LibraryHealth struct {
	ECCUncorrected  *uint64 `json:"ecc_uncorrected,omitempty"`
	ECCCorrected    *uint64 `json:"ecc_corrected,omitempty"`
	ECCOff          bool    `json:"ecc_off,omitzero"`          // it has ECC, which is switched off
	SRAMUncorrected uint64  `json:"sram_uncorrected,omitzero"` // since the driver was loaded
	SRAMWornOut     bool    `json:"sram_worn_out,omitzero"`    // its errors are past the vendor's threshold

	RepairPending    bool `json:"repair_pending,omitzero"` // a row remap or page retirement
	RepairFailed     bool `json:"repair_failed,omitzero"`
	RemappedRows     int  `json:"remapped_rows,omitzero"`      // for uncorrected errors, in the card's life
	BanksNearlySpent int  `json:"banks_nearly_spent,omitzero"` // with at most one spare row
	RetiredPages     int  `json:"retired_pages,omitzero"`

	Unrepairable         bool `json:"unrepairable_memory,omitzero"`
	ChannelRepairPending bool `json:"channel_repair_pending,omitzero"`
	TPCRepairPending     bool `json:"tpc_repair_pending,omitzero"`
	InfoROMCorrupt       bool `json:"inforom_corrupt,omitzero"`

	Recovery Recovery `json:"recovery,omitempty"`
	// RecoveryAnswered is set if the driver was asked for Recovery and could say, so that "" means none.
	RecoveryAnswered bool `json:"recovery_answered,omitzero"`

	ComputeMode ComputeMode `json:"compute_mode,omitempty"`
	HostsVGPUs  bool        `json:"hosts_vgpus,omitzero"`   // it is divided among virtual machines
	Unlicensed  bool        `json:"unlicensed,omitzero"`    // a virtual GPU that needs a licence and has none
	FailedQuery string      `json:"failed_query,omitempty"` // a call for its health that it supports, and that failed
	// Unread is what else a library was asked for and failed to give.
	Unread []Unchecked `json:"unread,omitempty"`

	Slowdown        Slowdown `json:"slowdown,omitempty"`
	PowerBrake      bool     `json:"power_brake,omitzero"`      // also where heat is the worse reason
	SlowdownSeconds int      `json:"slowdown_seconds,omitzero"` // by the hardware, since the driver was loaded

	PowerLimitWatts        int `json:"power_limit_watts,omitzero"`
	DefaultPowerLimitWatts int `json:"default_power_limit_watts,omitzero"`

	PCIeReplays uint64 `json:"pcie_replays,omitzero"` // packets that its link sent again, since the card's reset

	// IsJoiningFabric is set while the GPU registers with the NVLink fabric, as it does whenever its driver starts.
	IsJoiningFabric bool         `json:"joining_fabric,omitzero"`
	NVLink          NVLinkHealth `json:"nvlink,omitzero"`
}

func (h *LibraryHealth) isUnread(what string) bool {
	return slices.ContainsFunc(h.Unread, func(u Unchecked) bool { return u.What == what })
}

// AddUnread records the first failure to read something.
func (h *LibraryHealth) AddUnread(what, why string) {
	if !h.isUnread(what) {
		h.Unread = append(slices.Clip(h.Unread), Unchecked{What: what, Why: why})
	}
}

// What can be unread, where having none of it would be a fault.
const (
	TheNVLinks   = "the NVLinks"
	TheMIGSlices = "the MIG slices"
)

// NVMLHasRead reports whether NVML was able to say how many of something a card has.
func (d *Device) NVMLHasRead(what string) bool {
	return d.Reported(NVML) && !d.Health.Faulty() && d.Health.FailedQuery == "" && !d.Health.isUnread(what)
}

// FaultDrained is a card that an operator has taken out of service.
const FaultDrained Fault = "drained"

// Recovery is the action that a driver asks an operator for. Newer drivers may ask for others than these.
type Recovery string

// The actions.
const (
	RecoverByReset         Recovery = "reset"
	RecoverByReboot        Recovery = "reboot"
	RecoverByDrain         Recovery = "drain of peer traffic"
	RecoverByDrainAndReset Recovery = "drain and reset"
	RecoverDomain          Recovery = "recovery of its IMEX domain" // the hosts that share memory over NVLink
)

// Slowdown is the worst reason why a device holds its clocks down. Idling and a power cap are none.
type Slowdown string

// The reasons.
const (
	SlowedByHeat       Slowdown = "hardware-thermal"
	SlowedByPowerBrake Slowdown = "power-brake"
	SlowedByHardware   Slowdown = "hardware" // which does not say why
	SlowedByDriver     Slowdown = "software-thermal"
)

// NVLinkHealth is the condition of a GPU's NVLinks. Its counters run from when the driver was loaded.
type NVLinkHealth struct {
	Links      int             `json:"links,omitzero"`
	Down       int             `json:"down,omitzero"`
	Switched   bool            `json:"switched,omitzero"`   // they are wired to NVSwitches
	Recoveries uint64          `json:"recoveries,omitzero"` // of a link that broke down
	Errors     uint64          `json:"errors,omitzero"`     // that a link made good by sending again
	Fabric     []FabricProblem `json:"fabric,omitempty"`
}

// Up is the number of links that carry traffic.
func (h NVLinkHealth) Up() int { return h.Links - h.Down }

// MostNVLinks is how many links a module of a major compute capability has. Cards have fewer, or none.
func MostNVLinks(generation int) int {
	const pascal, volta, ampere, hopper = 6, 7, 8, 9
	return map[int]int{pascal: 4, volta: 6, ampere: 12, hopper: 18}[min(generation, hopper)]
}

// FabricProblem is something that the NVLink fabric reports of a GPU.
type FabricProblem string

// The problems.
const (
	FabricDegraded       FabricProblem = "degraded bandwidth"
	FabricRerouting      FabricProblem = "route recovery in progress"
	FabricRouteUnhealthy FabricProblem = "an unhealthy route"
	FabricAccessTimeout  FabricProblem = "recovery from an access timeout"
	FabricMisconfigured  FabricProblem = "an incorrect configuration"
	FabricUnhealthy      FabricProblem = "that it is unhealthy"
	FabricLeftOut        FabricProblem = "that the GPU is degraded or has no links, and was left out"
)
