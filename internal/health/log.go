package health

import (
	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

// needsNoRecovery reports whether the driver has answered that the card is fine now. Silence is no such answer.
func needsNoRecovery(h *device.Health) bool { return h.RecoveryAnswered && h.Recovery == "" }

// forgetPastEvents drops the events for which the driver asked for a recovery that it no longer asks for.
// A card that answers is not lost either, whatever the log says; judgeEvent reports that line.
func forgetPastEvents(h *device.Health) {
	if !needsNoRecovery(h) {
		return
	}
	for _, observed := range h.All() {
		if observed.IsFromLog {
			h.Remove(observed.Fault)
		}
	}
	var standing []device.LogEvent
	for _, event := range h.Logged {
		if !event.Requested {
			standing = append(standing, event)
		}
	}
	h.Logged = standing
}

// loggedEvents returns a rule for each of a card's events.
func loggedEvents(d *device.Device) (rules []device.Rule) {
	for _, event := range d.Health.Logged {
		rules = append(rules, func(inv *device.Inventory, _ *device.Device) device.Verdict {
			v := judgeEvent(inv, d, event)
			if needsNoRecovery(&d.Health) { // the present outranks the past, so jobs may run
				v.State = ""
			}
			return v
		})
	}
	return rules
}

func judgeEvent(inv *device.Inventory, d *device.Device, event device.LogEvent) device.Verdict {
	// A reset need not be logged. It ends an event only by ending the driver's request.
	text, fix := event.Describe(), kit.Reboot
	if event.Requested && d.Health.RecoveryAnswered {
		fix = howToReset(inv, d)
	}
	switch event.Effect {
	case device.LogLost:
		if !d.Health.Has(device.FaultLost) { // which has its own finding
			return lostVerdict(inv, d, text)
		}
	case device.LogMemory:
		if count := d.Health.ECCUncorrected; count != nil && *count == 0 {
			return device.Warn(device.CodeKernelLog, text+"; the driver counts none now, as after a reset", fix)
		}
		return device.Broken(device.CodeKernelLog, text, fix)
	case device.LogStopped:
		return device.Broken(device.CodeKernelLog, text, fix)
	case device.LogSuspect, device.LogResets:
		return device.Warn(device.CodeKernelLog, text, "read dmesg around that line; "+fix)
	case device.LogSwitch: // a job on one card needs no switch
		return device.Impaired(device.CodeKernelLog, "its links to other cards are in doubt: "+text,
			"when all jobs end, reboot; have the board that holds the switch inspected if this recurs")
	case device.LogWorn:
		return device.Warn(device.CodeMemoryErrors, text, "plan to "+kit.Replace)
	case device.LogWornOut:
		return device.Broken(device.CodeMemoryErrors, text, kit.Replace)
	}
	return device.Verdict{}
}
