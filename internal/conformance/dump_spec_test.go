//go:build conformance

package conformance

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// This file turns a dump of a real NVIDIA machine into the spec of a made-up one.

// record is a line of key=value. A key that is absent was N/A, and a value of !N was the return code N.
type record map[string]string

func (r record) has(key string) bool { return r.value(key) != "" }

// value is "" where the driver gave none.
func (r record) value(key string) string {
	if strings.HasPrefix(r[key], "!") {
		return ""
	}
	return r[key]
}

func (r record) int(key string) int {
	n, _ := strconv.ParseInt(r[key], 0, 64)
	return int(n)
}

type dump struct {
	header                  record
	gpus, slices, processes []record
}

func parseDump(text string) dump {
	d := dump{header: record{}}
	lists := map[string]*[]record{"gpu": &d.gpus, "mig": &d.slices, "proc": &d.processes}
	for line := range strings.Lines(text) {
		sort, rest, _ := strings.Cut(line, " ")
		if lists[sort] == nil {
			key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			d.header[key] = value
			continue
		}
		r := record{}
		for word := range strings.FieldsSeq(rest) {
			key, value, _ := strings.Cut(word, "=")
			r[key] = value
		}
		*lists[sort] = append(*lists[sort], r)
	}
	return d
}

// driver is the major version.
func (d dump) driver() int {
	major, _, _ := strings.Cut(d.header["driver"], ".")
	n, _ := strconv.Atoi(major)
	return n
}

func (d dump) slicesOf(gpu int) []record {
	return slices.DeleteFunc(slices.Clone(d.slices), func(slice record) bool { return slice.int("gpu") != gpu })
}

// processesOn returns those of one of a GPU's slices or, for nil, those that are on none.
func (d dump) processesOn(gpu int, slice record) []record {
	return slices.DeleteFunc(slices.Clone(d.processes), func(p record) bool {
		return p.int("gpu") != gpu || p["gi"] != slice["gi"] || p["ci"] != slice["ci"]
	})
}

// askedBy has, for a key of a dump, the functions (without nvmlDevice) or fields that fail where it has no value.
var askedBy = map[string]string{
	"name": "GetName", "uuid": "GetUUID", "minor": "GetMinorNumber", "sm": "GetCudaComputeCapability",
	"serial": "GetSerial", "vbios": "GetVbiosVersion", "total": "GetMemoryInfo", "mig": "GetMigMode",
	"load": "GetUtilizationRates", "temp": "GetTemperature", "mw": "GetPowerUsage",
	"slow_temp": "GetTemperatureThreshold", "margin": "GetMarginTemperature", "slow_margin": "field194",
	"limit_mw": "GetEnforcedPowerLimit", "default_mw": "GetPowerManagementDefaultLimit",
	"width": "GetCurrPcieLinkWidth", "max_width": "GetMaxPcieLinkWidth", "replays": "field94",
	"gen": "GetCurrPcieLinkGeneration", "max_gen": "GetMaxPcieLinkGeneration",
	"reasons": "GetCurrentClocksEventReasons GetCurrentClocksThrottleReasons", "hw_thermal_ns": "field270",
	"mode": "GetComputeMode", "virt": "GetVirtualizationMode", "licensed": "GetGridLicensableFeatures_v4",
	"ecc": "GetEccMode", "ecc_uncorrected": "GetTotalEccErrors", "sram_parity": "GetSramEccErrorStatus",
	"rows_pending": "GetRemappedRows", "banks": "GetRowRemapperHistogram", "channel_repair": "GetRepairStatus",
	"pages_pending": "GetRetiredPagesPendingStatus", "pages_dbe": "field30", "unrepairable": "GetUnrepairableMemoryFlag_v1",
	"recovery": "field230", "reset_required": "field226", "drain_and_reset": "field227",
	"fabric": "GetGpuFabricInfo GetGpuFabricInfoV", "nvlinks": "GetNvLinkState field91 field165",
	"switch_links": "field147", "remote": "GetNvLinkRemoteDeviceType",
}

// askedAlwaysBy has the same for keys that a dump has only for a failure.
var askedAlwaysBy = map[string]string{
	"handle": "GetHandleByIndex_v2", "inforom": "ValidateInforom", "pci": "GetPciInfo_v3",
	"procs": "GetComputeRunningProcesses_v2 GetComputeRunningProcesses_v3 " +
		"GetGraphicsRunningProcesses_v2 GetGraphicsRunningProcesses_v3",
}

const firstWithProcesses = 450

// addedIn has the functions that came with a major version of the driver.
var addedIn = map[int]string{
	384: "GetPciInfo_v3 GetCudaComputeCapability GetFieldValues",
	firstWithProcesses: "GetMigMode GetRemappedRows " +
		"GetComputeRunningProcesses_v2 GetGraphicsRunningProcesses_v2 GetMPSComputeRunningProcesses_v2",
	460: "GetRowRemapperHistogram",
	470: "GetNvLinkRemoteDeviceType GetGridLicensableFeatures_v4",
	510: "GetMemoryInfo_v2 GetComputeRunningProcesses_v3 GetGraphicsRunningProcesses_v3 GetMPSComputeRunningProcesses_v3",
	525: "GetGpuFabricInfo field165",
	535: "GetCurrentClocksEventReasons GetSramEccErrorStatus",
	550: "GetGpuFabricInfoV",
	570: "GetMarginTemperature",
	580: "GetRepairStatus",
}

// sameValue has the keys whose values the fake takes as they are, with the word for each.
var sameValue = map[string]string{
	"pci": "pci", "name": "name", "uuid": "uuid", "minor": "minor", "sm": "sm", "serial": "serial", "vbios": "vbios",
	"kind": "type", "total": "mem", "free": "free", "reserved": "reserved", "load": "load", "temp": "celsius",
	"mw": "milliwatts", "slow_temp": "slow_celsius", "margin": "margin", "slow_margin": "slow_margin",
	"replays": "replays", "reasons": "throttle", "ecc_uncorrected": "ecc", "ecc_corrected": "corrected", "sram_worn": "sram_worn",
	"rows_uncorrected": "remapped", "channel_repair": "channel_repair", "tpc_repair": "tpc_repair",
	"unrepairable": "unrepairable", "recovery": "recovery", "reset_required": "reset_required",
	"drain_and_reset": "drain_and_reset", "fabric": "fabric", "fabric_status": "fabric_status",
	"fabric_mask": "fabric_health", "fabric_summary": "fabric_summary", "nvlinks": "nvlink_states",
	"remote": "nvlink_remote", "switch_links": "nvlink_switched",
}

// otherKeys are worked out below, or are facts that devctl does not ask for.
var otherKeys = strings.Fields(`id used card_gen hw_brake_ns ecc_lifetime sram_secded rows_corrected
	rows_failed pages_sbe gpu index gi ci`)

// spec describes the machine. A dump has no sysfs, so each slot is as wide as its card, and Windows is met through WSL.
func (d dump) spec(t *testing.T) []string {
	host := "host nvidia=" + d.header["driver"]
	if d.header.has("cuda") {
		host += " cuda=" + d.header["cuda"]
	}
	if d.header["os"] == "windows" {
		host += " nodes=dxg"
	}
	lines := []string{host}
	for i, gpu := range d.gpus {
		words := d.answers(t, gpu, d.processesOn(i, nil))
		d.addCard(words, gpu)
		lines = append(lines, words.line("gpu"))
		for _, slice := range d.slicesOf(i) {
			lines = append(lines, d.answers(t, slice, d.processesOn(i, slice)).line("mig"))
		}
	}
	for i := range d.header.int("nvswitches") {
		lines = append(lines, fmt.Sprintf("gpu pci=0fff:%02x:00.0 id=10de:1af1 class=068000 unlisted=1", i))
	}
	return lines
}

func (r record) line(sort string) string {
	for _, key := range slices.Sorted(maps.Keys(r)) {
		sort += " " + key + "=" + r[key]
	}
	return sort
}

// answers returns the words by which the fake NVML answers for a GPU or a slice as the real one did.
func (d dump) answers(t *testing.T, r record, processes []record) record {
	const notSupported, functionNotFound = "3", "13"
	words := record{}
	fail := func(calls, code string) {
		for call := range strings.FieldsSeq(calls) {
			if !strings.HasPrefix(call, "field") {
				call = "nvmlDevice" + call
			}
			words[call] = code
		}
	}
	for key, calls := range askedBy {
		if r[key] == "" {
			fail(calls, notSupported)
		}
	}
	for key, value := range r {
		calls := cmp.Or(askedBy[key], askedAlwaysBy[key])
		if code, hasFailed := strings.CutPrefix(value, "!"); hasFailed {
			fail(calls, code)
		} else if sameValue[key] != "" {
			words[sameValue[key]] = value
		}
		if calls == "" && sameValue[key] == "" && !slices.Contains(otherKeys, key) {
			t.Errorf("the key %s is not replayed", key)
		}
	}
	for version, calls := range addedIn {
		if d.driver() < version {
			fail(calls, functionNotFound)
		}
	}
	var programs []string
	for _, p := range processes {
		name := strings.NewReplacer(":", "", ",", "").Replace(cmp.Or(p["name"], "unknown"))
		programs = append(programs, strings.Join([]string{name, p["type"], cmp.Or(p["used"], "-"), p["pid"]}, ":"))
	}
	words["programs"] = strings.Join(programs, ",")
	return words
}

// addCard adds the words for a whole card's files, and for the answers that the fake takes in another form.
func (d dump) addCard(words, r record) {
	set := func(word string, value any, when bool) {
		if when {
			words[word] = fmt.Sprint(value)
		}
	}
	words["driver"], words["id"] = "nvidia", fmt.Sprintf("10de:%04x", r.int("id")>>16)
	set("nofiles", 1, d.header["os"] == "windows")
	set("speed", r.int("sm")/10, true)
	set("mig", 1, r["mig"] == "1")

	speeds := []string{"2.5", "2.5", "5", "8", "16", "32", "64"}
	set("lanes", fmt.Sprintf("%d/%d/%[2]d", r.int("width"), r.int("max_width")), r.has("width"))
	set("link_gen", fmt.Sprintf("%d/%d/%[2]d", r.int("gen"), r.int("max_gen")), r.has("gen"))
	card := speeds[cmp.Or(r.int("card_gen"), r.int("max_gen"))]
	set("gen", speeds[r.int("gen")]+"/"+card+"/"+speeds[r.int("max_gen")], r.has("gen"))

	set("power_limit", r.int("limit_mw")/1000, r.has("limit_mw"))
	set("power_default", r.int("default_mw")/1000, r.has("default_mw"))
	set("slowed_seconds", (r.int("hw_thermal_ns")+r.int("hw_brake_ns"))/1e9, true)
	set("mode", "prohibited", r["mode"] == "2")
	set("mode", "exclusive", r["mode"] == "3")
	set("guest", "passthrough", r["virt"] == "1")
	set("guest", "licensed", r["virt"] == "2")
	set("guest", "unlicensed", r["virt"] == "2" && r["licensed"] == "0")

	set("ecc", "off", r["ecc"] == "0")
	set("sram", r.int("sram_parity")+r.int("sram_secded"), true)
	set("retired", r.int("pages_sbe")+r.int("pages_dbe"), true)
	set("repair", "pending", r["rows_pending"] == "1" || r["pages_pending"] == "1")
	set("repair", "failed", r["rows_failed"] == "1")
	if banks := strings.Split(r["banks"], "/"); len(banks) == 5 {
		words["low_banks"], words["spent_banks"] = banks[3], banks[4]
	}
}
