package render

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/fleet"
	"devctl/internal/health"
)

func (m *metrics) addReadings(d *device.Device, labels ...label) {
	links := d.Health.NVLink
	load := optional(d.Usage.Percent, func(percent int) string { return decimal(float64(percent) / 100) })
	usable := knownIf(d.State != device.Unknown, bit(d.State.Usable()))
	claimed := knownIf(d.Kind.IsGPU(), bit(d.Claim != nil))
	ecc := optionalUint(d.Health.ECCUncorrected)
	add := func(name, help string, v Value) { m.add(gauge{name, help}, v, labels...) }
	add("devctl_device_usable", "Whether a job could start on the device.", usable)
	add("devctl_device_claimed", "Whether a job holds a claim on the device.", claimed)
	add("devctl_device_memory_total_bytes", "Memory that the device can use.", optionalUint(d.Memory.Total))
	add("devctl_device_memory_free_bytes", "Memory that is free.", optionalUint(d.Memory.Free))
	add("devctl_device_load_ratio", "Share of the time that the device is busy.", load)
	add("devctl_device_temperature_celsius", "Temperature of the chip.", optionalFloat(d.Usage.Celsius))
	add("devctl_device_power_watts", "Power drawn.", optionalFloat(d.Usage.Watts))
	add("devctl_device_ecc_uncorrected_errors", "Uncorrected ECC errors since the driver was loaded.", ecc)
	add("devctl_device_ecc_corrected_errors", "Corrected ECC errors since the driver was loaded.", optionalUint(d.Health.ECCCorrected))
	add("devctl_device_link_lanes", "Width of the PCIe link.", knownIf(d.Link.Width > 0, count(d.Link.Width)))
	add("devctl_device_nvlinks", "NVLinks that the device has.", knownIf(links.Links > 0, count(links.Links)))
	add("devctl_device_nvlinks_up", "NVLinks that carry traffic.", knownIf(links.Links > 0, count(links.Up())))
}

// The other gauges. list and check share none, so both files can lie in one collector's directory.
var (
	deviceInfo     = gauge{"devctl_device_info", "What the device is."}
	slowdownInfo   = gauge{"devctl_device_slowdown_info", "Why the device holds its clocks down, while it does."}
	gpuCount       = gauge{"devctl_gpus", "Physical GPUs, usable or not."}
	probeInfo      = gauge{"devctl_probe_info", "The result of loading each library."}
	listFinding    = gauge{"devctl_finding", "A current finding."}
	listStatus     = gauge{"devctl_status", statusHelp}
	listUnchecked  = gauge{"devctl_unchecked", uncheckedHelp}
	checkUnchecked = gauge{"devctl_check_unchecked", uncheckedHelp}
	checkStatus    = gauge{"devctl_check_status", statusHelp}
	checkHosts     = gauge{"devctl_check_hosts", "Hosts that were checked."}
	checkFinding   = gauge{"devctl_check_finding", "A current finding."}
)

const (
	statusHelp    = "0 healthy, 1 warnings, 2 errors, 3 could not tell."
	uncheckedHelp = "Something that was not checked; failed if the check should have worked."
)

func bit(set bool) Value {
	if set {
		return count(1)
	}
	return count(0)
}

// knownIf gives a value that only some devices have.
func knownIf(isKnown bool, v Value) Value {
	if !isKnown {
		return Value{}
	}
	return v
}

// metrics turns inventories and reports into samples. Prometheus refuses a file
// that has a series twice, so if a host or a device comes twice, its first samples stand.
type metrics struct {
	exposition
	seed     maphash.Seed
	subjects map[uint64]bool // a fleet has very many, so only hashes are kept
}

func newMetrics() *metrics {
	return &metrics{exposition{samples: map[gauge]*spool{}}, maphash.MakeSeed(), map[uint64]bool{}}
}

// isNew reports whether a subject, given by its labels, comes up for the first time.
func (m *metrics) isNew(labels ...label) bool {
	return isFirst(m.subjects, maphash.Bytes(m.seed, appendLabels(make([]byte, 0, 128), labels)))
}

func isFirst[T comparable](seen map[T]bool, key T) bool {
	wasSeen := seen[key]
	seen[key] = true
	return !wasSeen
}

// addOnce marks that something holds.
func (m *metrics) addOnce(g gauge, labels ...label) {
	if m.isNew(labels...) {
		m.add(g, count(1), labels...)
	}
}

func (o Output) deviceMetrics(l List) error {
	m := newMetrics()
	for inv := range l.Hosts {
		where := label{"host", when(l.Many, inv.Host)}
		inv = l.Keep.apply(inv)
		if m.isNew(where) {
			m.addHost(where, inv)
		}
		for _, f := range fleet.FindingsOf(inv) {
			m.addFinding(listFinding, where, f)
		}
	}
	return o.writeExposition(&m.exposition)
}

func (m *metrics) addDevice(where label, d *device.Device) {
	which := label{"device", string(d.ID)}
	m.add(deviceInfo, count(1), where, which,
		label{"vendor", string(d.Vendor)},
		label{"name", d.Name},
		label{"kind", string(d.Kind)},
		label{"state", string(d.State)},
		label{"partition", string(d.Partition)},
		label{"uuid", d.UUID},
		label{"driver", d.Driver},
		label{"driver_version", d.DriverVersion},
		label{"arch", d.Arch},
	)
	m.addReadings(d, where, which)
	if reason := cmp.Or(string(d.Health.Slowdown), strings.Join(d.Health.HeatThrottles, ",")); reason != "" {
		m.add(slowdownInfo, count(1), where, which, label{"reason", reason})
	}
}

func (m *metrics) addHost(where label, inv *device.Inventory) {
	gpus, ids := 0, map[string]bool{}
	for d := range inv.All() {
		if isFirst(ids, device.Printable(string(d.ID))) {
			m.addDevice(where, d)
		}
		if d.Kind.IsGPU() && d.Partition == "" {
			gpus++
		}
	}
	m.add(gpuCount, count(gpus), where)
	probeFailed := false
	for _, u := range health.Unchecked(inv) {
		m.addUnchecked(listUnchecked, where, u)
		probeFailed = probeFailed || u.Failed
	}
	m.add(listStatus, count(int(fleet.LevelOf(fleet.FindingsOf(inv), probeFailed))), where)
	for _, p := range inv.Probes {
		m.addOnce(probeInfo, where, label{"probe", string(p.Name)}, label{"status", string(p.Status)})
	}
}

func (m *metrics) addFinding(g gauge, where label, f device.Finding) {
	m.addOnce(g, where, label{"device", string(f.Device)},
		label{"code", string(f.Code)}, label{"severity", string(f.Severity)})
}

func (m *metrics) addUnchecked(g gauge, where label, u device.Unchecked) {
	m.addOnce(g, where, label{"what", u.What}, label{"failed", strconv.FormatBool(u.Failed)})
}

func (o Output) checkMetrics(r fleet.Report) error {
	m := newMetrics()
	where := func(host string) label { return label{"host", when(r.Hosts > 1, host)} }
	m.add(checkStatus, count(int(r.Status)))
	m.add(checkHosts, count(r.Hosts))
	for _, f := range r.Findings {
		m.addFinding(checkFinding, where(f.Host), f)
	}
	for _, u := range r.Unchecked {
		if len(u.Names) == 0 { // it is about the input as a whole
			u.Names = []string{""}
		}
		for _, host := range slices.Sorted(slices.Values(u.Names)) {
			m.addUnchecked(checkUnchecked, where(host), u.Unchecked)
		}
	}
	return o.writeExposition(&m.exposition)
}
