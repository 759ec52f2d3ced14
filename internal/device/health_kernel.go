package device

import (
	"fmt"
	"slices"
	"strings"
)

// KernelHealth holds the facts of health that the kernel's files and log give.
type KernelHealth struct {
	// HotSensor is the sensor that is furthest past its critical temperature.
	HotSensor *HotSensor `json:"hot_sensor,omitempty"`
	// HeatThrottles are the reasons, in the driver's words, for which heat now lowers the clocks.
	HeatThrottles []string `json:"heat_throttles,omitempty"`
	// BlockErrors counts uncorrected errors in the parts of the chip other than its main memory.
	BlockErrors map[string]uint64 `json:"block_errors,omitempty"`
	// PCIeErrors has an entry for each place on the way to the processor that has counted any.
	PCIeErrors []PCIeErrors `json:"pcie_errors,omitempty"`
	// DeferredErrors counts uncorrectable errors in memory that no program has read yet.
	DeferredErrors uint64 `json:"deferred_errors,omitzero"`
	// UnretiredPages is set if the driver could not take some bad pages out of use.
	UnretiredPages bool `json:"unretired_pages,omitzero"`
	// PowerError is set if the kernel has given up suspending and waking the card, after a failure.
	PowerError bool `json:"power_error,omitzero"`
	// UptimeSeconds is the longest that the card's counters can have run.
	UptimeSeconds uint64 `json:"-"`
	// Logged has the first event of each kind that the kernel log holds against the card since its last recovery.
	Logged []LogEvent `json:"kernel_log,omitempty"`
	// FailedStart is the log's reason why a driver did not start the card. A later start may have
	// worked without a word, so it explains a card that is unusable and never makes one so.
	FailedStart LogEvent `json:"failed_start,omitzero"`
}

// HotSensor is a reading at or past a critical temperature.
type HotSensor struct {
	Name     string  `json:"name"`
	Celsius  float64 `json:"celsius"`
	Critical float64 `json:"critical_celsius"`
	Assumed  bool    `json:"critical_assumed,omitzero"` // the card gives no limit of its own
}

// PCIeErrors is what Advanced Error Reporting has counted in one place since the machine started.
type PCIeErrors struct {
	Port      string `json:"port,omitempty"`  // the address of a port above the card; empty for the card itself
	Shared    bool   `json:"shared,omitzero"` // other devices are behind the port too, and may be the cause
	Fatal     uint64 `json:"fatal,omitzero"`
	NonFatal  uint64 `json:"nonfatal,omitzero"`
	Corrected uint64 `json:"corrected,omitzero"`
}

// LogEvent is a line of the kernel log that concerns a card.
type LogEvent struct {
	Effect  LogEffect `json:"effect"`
	Meaning string    `json:"meaning"`
	Line    string    `json:"line"`
	Seconds uint64    `json:"seconds_after_boot"`
	// Requested is set if the driver went on to ask for a recovery. The event is past once it no longer asks.
	Requested bool `json:"recovery_requested,omitzero"`
}

// Describe gives the event as a finding's evidence.
func (e LogEvent) Describe() string {
	return fmt.Sprintf("%s, %d s after boot, says the kernel log (%s)", e.Meaning, e.Seconds, e.Line)
}

// LogEffect is what a logged event means for a card.
type LogEffect string

// The effects.
const (
	LogLost    LogEffect = "lost"
	LogStopped LogEffect = "stopped" // it does not work until it is reset
	LogMemory  LogEffect = "memory"  // the same, for an uncorrected error that the driver also counts
	LogSwitch  LogEffect = "switch"  // a switch between the cards has failed
	LogSuspect LogEffect = "suspect" // it may work still
	LogResets  LogEffect = "resets"  // it has recovered, again and again
	LogWorn    LogEffect = "worn"    // it has nearly as many bad pages as its vendor allows
	LogWornOut LogEffect = "worn-out"
)

// The effects of a failed start.
const (
	LogNotStarted     LogEffect = "not-started" // for no reason that devctl knows
	LogNoFirmware     LogEffect = "no-firmware"
	LogNoPower        LogEffect = "no-power"
	LogOldKernel      LogEffect = "old-kernel"
	LogUnsignedModule LogEffect = "unsigned-module"
)

// Wiring is a reason why a link may fall short of what its two ends claim, with nothing wrong.
type Wiring string

// The reasons. An ordinary slot has none.
const (
	WiredBuiltIn Wiring = "built-in" // in a laptop or the like, with as many lanes as its vendor chose
	WiredSplit   Wiring = "split"    // the board divides the slot's lanes between two devices
	WiredVirtual Wiring = "virtual"  // a hypervisor makes the ports up
)

// IsMobileModel recognises names such as "RTX 4070 Laptop GPU", "Radeon RX 6800M" and "Arc A770M".
func IsMobileModel(name string) bool {
	if strings.Contains(name, "Laptop") || strings.Contains(name, "Mobile") {
		return true
	}
	coversSeveralModels := strings.Contains(name, "/")
	return !coversSeveralModels && slices.ContainsFunc(strings.Fields(name), func(word string) bool {
		return strings.HasSuffix(word, "0M")
	})
}
