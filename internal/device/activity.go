package device

import (
	"slices"
	"strings"
)

const (
	idleBelowPercent = 10
	busyFromPercent  = 50
	// DesktopBytes is more than a compositor, a browser or an idle daemon holds.
	DesktopBytes = 1 << 30
	// idleBytes is the most used memory that no process explains on an idle card. In the public reports
	// of real cards that is at most 244 MiB, and the smallest job that computes holds 286 MiB.
	idleBytes = 256 << 20
	// driverReserve is more than a driver keeps for itself on a card that nothing uses.
	driverReserve = 1 << 30
)

// IsInUse reports whether a new job would hurt someone's work on the device, or would not fit.
// Every command and the queue go by this. Pass a partition through Inventory.Charged first.
func (d *Device) IsInUse() bool { return d.IsOccupied() || d.isUnderLoad() }

// IsOccupied reports whether more than load shows that the device is in use. Load lags behind a job's end.
func (d *Device) IsOccupied() bool { return d.HasJobs() || d.IsMostlyFull() }

// daemons are listed as computing for as long as they run, whether or not they have work.
// The kernel cuts a name to 15 letters. gamescope is a compositor that draws on a compute queue.
var daemons = []string{
	"gnome-remote-desktop-daemon", "gnome-remote-de", "ollama", "ollama.exe", "gamescope", "gamescope-wl",
}

// IsJob reports whether one of the device's processes is someone's work, and not a desktop or an idle daemon.
func (d *Device) IsJob(p Process) bool {
	// In exclusive mode, even an idle daemon keeps every other program out.
	isIdleDaemon := slices.Contains(daemons, p.Command) && p.isSmall() && d.Health.ComputeMode != ModeExclusive
	return p.Computes() && !isIdleDaemon
}

// HasJobs reports whether a job is known to be on the device.
func (d *Device) HasJobs() bool { return slices.ContainsFunc(d.Usage.Processes, d.IsJob) }

func (p Process) isSmall() bool { return p.Bytes != nil && *p.Bytes < DesktopBytes }

// HasLoad reports whether the device is known to be doing more than an idle desktop would.
func (d *Device) HasLoad() bool {
	return d.Usage.Percent != nil && *d.Usage.Percent >= idleBelowPercent
}

// isUnderLoad reports whether the device works half of the time or more, and a job could be the cause.
func (d *Device) isUnderLoad() bool {
	return d.Usage.Percent != nil && *d.Usage.Percent >= busyFromPercent && d.couldJobCauseLoad()
}

// couldJobCauseLoad goes by memory, which a job needs. Without any, a load is a browser's,
// a stuck counter, or the driver clearing ECC memory.
func (d *Device) couldJobCauseLoad() bool {
	couldBeJobs, isKnown := d.usedBeyond(func(p Process) bool { return !d.IsJob(p) && p.isSmall() })
	return !isKnown || couldBeJobs > idleBytes
}

// IsMostlyFull reports whether under half of the device's own memory is free.
// System memory does not count, since any program takes that.
func (d *Device) IsMostlyFull() bool {
	m := d.Memory
	if m.Unified || m.Total == nil || m.Free == nil || d.holdsOnlyCachedFiles() {
		return false
	}
	return *m.Free < *m.Total/2
}

// holdsOnlyCachedFiles is for Grace systems, where the GPU's memory is a NUMA node that the kernel manages. It caches
// files there, and nvml.h warns at nvmlDeviceGetMemoryInfo that a process's pages stay in use after it has ended.
func (d *Device) holdsOnlyCachedFiles() bool {
	isGrace := slices.ContainsFunc([]string{"GH200", "GB200", "GB300"}, func(model string) bool {
		return strings.Contains(d.Name, model)
	})
	return isGrace && d.Usage.Seen == SeenAll && !d.HasJobs()
}

// usedBeyond returns the used memory less that of some processes. It is not known where memory is unified.
func (d *Device) usedBeyond(isExplained func(Process) bool) (bytes uint64, isKnown bool) {
	used := d.Memory.Used()
	if used == nil || d.Memory.Unified {
		return 0, false
	}
	bytes = *used
	for _, p := range d.Usage.Processes {
		if p.Bytes != nil && isExplained(p) {
			bytes -= min(*p.Bytes, bytes)
		}
	}
	return bytes, true
}

// Unexplained returns the used memory that none of the listed processes is known to hold.
func (d *Device) Unexplained() (bytes uint64, isKnown bool) {
	return d.usedBeyond(func(Process) bool { return true })
}

// UnlistedBytes is the used memory that the listed processes leave unexplained, if that is more than a driver keeps; or 0.
func (d *Device) UnlistedBytes() uint64 {
	mayHoldAll := slices.ContainsFunc(d.Usage.Processes, func(p Process) bool { return p.Bytes == nil })
	if unexplained, _ := d.Unexplained(); unexplained > driverReserve && !mayHoldAll && !d.holdsOnlyCachedFiles() {
		return unexplained
	}
	return 0
}

// IsExplained reports whether the listed processes account for the used memory, so that no other job can be on it.
func (d *Device) IsExplained() bool {
	unexplained, isKnown := d.Unexplained()
	return isKnown && unexplained <= idleBytes
}

// HeldBesideDesktop is the used memory that is neither a desktop's nor the kernel's cache, as far as that is known.
func (d *Device) HeldBesideDesktop() uint64 {
	isDesktop := func(p Process) bool { return !d.IsJob(p) }
	mayHoldAll := func(p Process) bool { return isDesktop(p) && p.Bytes == nil }
	if d.holdsOnlyCachedFiles() || slices.ContainsFunc(d.Usage.Processes, mayHoldAll) {
		return 0
	}
	held, _ := d.usedBeyond(isDesktop)
	return held
}

// MayHideJob reports whether a job could be on the device, which neither its processes nor its load would show.
func (d *Device) MayHideJob() bool {
	_, knowsMemory := d.Unexplained()
	hasLoadFigure := d.Usage.Percent != nil
	switch {
	case d.State == Asleep:
		return false
	case (d.Usage.Seen == SeenContainer || d.Usage.Seen == "") && knowsMemory:
		return !d.IsExplained()
	case d.LoadPending && !hasLoadFigure:
		return d.couldJobCauseLoad()
	case !hasLoadFigure && !knowsMemory:
		return d.Usage.Seen == SeenContainer || d.Usage.Seen == SeenOwn
	}
	return !hasLoadFigure && d.HasUnseenUser()
}

// HasUnseenUser reports whether memory or load shows a process that cannot be seen from here.
func (d *Device) HasUnseenUser() bool {
	mayHideAny := d.Usage.Seen != SeenAll && !d.Split() // a split card's processes are its partitions'
	unexplained, _ := d.Unexplained()
	holdsData := d.Kind.IsGPU() && unexplained > driverReserve
	if mayHideAny && len(d.Usage.Processes) == 0 && (d.HasLoad() || holdsData) {
		return true
	}
	return d.UnseenUse() > 0
}

// UnseenUse is the memory that shows processes which cannot be seen from here, or 0.
func (d *Device) UnseenUse() uint64 {
	mayHideJobs := d.Usage.Seen == SeenContainer || d.Usage.Seen == SeenOwn
	if unexplained, _ := d.Unexplained(); mayHideJobs && unexplained > driverReserve {
		return unexplained
	}
	return 0
}
