package kmsg

import (
	"strconv"
	"strings"

	"devctl/internal/device"
)

// readXid reads "PCI:0000:01:00 GPU-I:05): 94, pid=7194, name=python, text".
func readXid(text string) (m message) {
	place, report, _ := strings.Cut(text, "): ")
	digits, detail, _ := strings.Cut(report, ",")
	code, _ := strconv.Atoi(digits)
	const recoveryActionChanged = 154
	switch {
	case code != recoveryActionChanged:
		m.effect, m.meaning = xidMeaning(code, detail)
	case strings.HasSuffix(detail, "(None)"):
		m.progress = wasReset
	case strings.HasSuffix(detail, "IMEX Domain)"): // which stops only jobs that span hosts
		m = means(device.LogSuspect, "the driver asked to recover its IMEX domain")
		m.progress = askedForRecovery
	default:
		m.progress = askedForRecovery
		m.effect = device.LogStopped
		m.meaning = "the driver asked for a recovery"
	}
	if m.addr = firstAddress(place); m.addr == 0 {
		return message{}
	}
	return m
}

// xidMeaning follows NVIDIA's catalogue. It has nothing for the codes that blame a program, or that may be ignored.
func xidMeaning(code int, detail string) (device.LogEffect, string) {
	switch code {
	case 79:
		return device.LogLost, "it fell off the bus"
	case 48, 95:
		return device.LogMemory, "an uncorrected memory error"
	case 64:
		return device.LogStopped, "faulty memory could not be retired"
	case 140:
		return device.LogStopped, "a memory error from which the driver could not recover"
	case 119, 120:
		return device.LogStopped, "its firmware stopped answering"
	case 46, 62, 110, 136, 143, 151, 155, 156, 158:
		return device.LogStopped, "a fault that needs a reset"
	case 74:
		return device.LogStopped, "an NVLink error"
	case 144, 145, 146, 147, 148, 149, 150:
		if strings.Contains(detail, " Fatal") { // and not "Nonfatal"
			return device.LogStopped, "a fatal NVLink error"
		}
	case 54:
		return device.LogSuspect, "its power cable was not connected"
	case 109: // the catalogue asks for a reset, but games raise it on cards that go on working
		return device.LogSuspect, "a switch between programs timed out"
	}
	return "", ""
}

// readNVSwitch reads "0: SXid (PCI:0000:a9:00.0): 20034, Fatal, text".
// The address is the switch's, which all cards use.
func readNVSwitch(text string) message {
	if !strings.Contains(text, ": SXid (") || !strings.Contains(text, ", Fatal") {
		return message{}
	}
	return means(device.LogSwitch, "a fatal error in an NVSwitch")
}
