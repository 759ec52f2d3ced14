package kmsg

import (
	"strings"

	"devctl/internal/device"
)

// phrases are some words of a driver, and what they mean. The first that a line has counts.
// Those that raise or end an event are longer than a process's name, where the line can hold one.
type phrases []struct {
	words string
	message
}

// read goes on to startFailures, which the kernel may write in any driver's name.
func (own phrases) read(text string) message {
	for _, list := range [...]phrases{own, startFailures} {
		for _, p := range list {
			if strings.Contains(text, p.words) {
				p.addr = firstAddress(text)
				return p.message
			}
		}
	}
	return message{}
}

func means(effect device.LogEffect, meaning string) message {
	return message{effect: effect, meaning: meaning}
}

func explains(effect device.LogEffect, meaning string) message {
	return message{effect: effect, meaning: meaning, ofStart: true}
}

func whileStarting(m message) message {
	m.whileStarting = true
	return m
}

var (
	fellOff      = means(device.LogLost, "it fell off the bus")
	failedReset  = means(device.LogStopped, "a reset failed")
	failedResume = means(device.LogStopped, "it did not resume")
	wedged       = means(device.LogStopped, "the driver gave it up as wedged")
	wornOut      = means(device.LogWornOut, "it has more bad pages than its vendor allows")

	silentScheduler     = means(device.LogSuspect, "its scheduler's firmware stopped answering")
	silentPowerFirmware = means(device.LogSuspect, "its power firmware stopped answering")

	noFirmware = explains(device.LogNoFirmware, "a firmware file was missing")
	noPower    = explains(device.LogNoPower, "it did not wake from sleep")
	notStarted = explains(device.LogNotStarted, "the driver failed to start it")
	unsigned   = explains(device.LogUnsignedModule, "a module was refused for its signature")
)

var startFailures = phrases{
	{"Direct firmware load for ", noFirmware},
	{"firmware: failed to load ", noFirmware}, // Debian's words
	{"Failed to load firmware ", noFirmware},
	{"change power state from D3", noPower},
	{"change power state, currently in D3", noPower},
	{"Your graphics device ", explains(device.LogOldKernel, "a driver did not support it yet")},
	{"probe with driver ", notStarted},
	{": probe of ", notStarted},
	{"RmInitAdapter failed", notStarted},
}

var refusals = phrases{{" is rejected", unsigned}, {": unsigned module loading is", unsigned}}

// pciPhrases has "[10de:2330] type 00 class 0x030200", with which the bus finds a card anew.
var pciPhrases = phrases{{"] type ", message{progress: foundAnew}}}

var nvidiaPhrases = phrases{
	{"loading NVIDIA UNIX", message{progress: started}},
	{"fallen off the bus and is not", whileStarting(fellOff)},
	{"fallen off the bus", fellOff},
}

// amdPhrases are all on paths that the driver takes only after a failure: see amdgpu_device.c, amdgpu_ras.c,
// amdgpu_ras_eeprom.c, mes_v11_0.c and smu_cmn.c.
// A ring's timeout or a page fault is a program's, unless a reset follows.
var amdPhrases = phrases{
	{"device lost from bus", fellOff},
	{"GPU Recovery Failed", failedReset},
	{"GPU reset end with ret = -", failedReset},
	{"ASIC reset failed", failedReset},
	{"resume of IP block <", failedResume},
	{"amdgpu_device_ip_resume failed", failedResume},
	{"wedged, needs recovery", wedged},
	{"uncorrectable hardware error(", means(device.LogStopped, "an uncorrectable hardware error")},
	{"GPU reset begin!", means(device.LogSuspect, "a reset began and has not ended")},
	{"GPU recovery disabled", means(device.LogSuspect, "it hung while recovery was turned off")},
	{"MES failed to respon", silentScheduler},
	{") failed to respond", silentScheduler}, // as in MES(1)
	{"not done with your previous command", silentPowerFirmware},
	{"SMU: No response", silentPowerFirmware},
	{"wedged, but no recovery needed", message{progress: wasReset}},
	{"wedged, but recovered through reset", message{progress: wasReset}},
	{"reaches threshold value", wornOut},
	{" exceed threshold:", wornOut},
	{"exceeds 90% of threshold", means(device.LogWorn, "it has nearly as many bad pages as its vendor allows")},
	{"finishing device.", message{progress: released}},
}

var intelPhrases = phrases{
	{"Failed to initialize GPU", whileStarting(wedged)},
	{"Failed to reset chip", failedReset},
	{": reset failed (", failedReset},
	{"declaring it wedged", wedged},
	{"has declared device", wedged},
	{"wedged, needs recovery", wedged},
	{"Resetting chip for", message{progress: wasReset}}, // i915 logs no success, but would log another failure
}
