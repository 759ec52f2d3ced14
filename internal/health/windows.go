package health

import (
	"cmp"
	"fmt"

	"devctl/internal/device"
)

const reinstallDriver = "install its vendor's newest driver, and restart Windows"

// deviceManagerCodes has the codes that GPUs get, by Microsoft's list of Device Manager's error messages.
var deviceManagerCodes = map[int]struct {
	meaning, fix string
	isMeant      bool // someone has chosen this
}{
	10: {meaning: "it cannot start"},
	12: {meaning: "it cannot get the addresses that it needs", fix: "turn on Above 4G Decoding in the firmware"},
	14: {meaning: "it waits for a restart", fix: "restart Windows"},
	21: {meaning: "Windows is removing it", fix: "restart Windows", isMeant: true},
	22: {meaning: "it is disabled", fix: "to use it, enable it in Device Manager, under Display adapters", isMeant: true},
	28: {meaning: "it has no driver"},
	29: {meaning: "the firmware has disabled it", fix: "to use it, enable it in the firmware's settings", isMeant: true},
	31: {meaning: "Windows cannot load its driver"},
	43: {
		meaning: "Windows has stopped it because it reported problems",
		fix:     reinstallDriver + "; if the code returns, have the card checked",
	},
	47: {meaning: "it was prepared for removal", fix: "to use it, connect it again", isMeant: true},
	52: {meaning: "Windows cannot verify its driver's signature"},
}

// notStartedByWindows explains a card that Device Manager has, and that no program can use.
func notStartedByWindows(d *device.Device) device.Verdict {
	code := d.Health.ProblemCode
	if code == 0 {
		return device.Broken(device.CodeNoDriver, "it has only Windows' basic display driver, or none", reinstallDriver)
	}
	known := deviceManagerCodes[code]
	text := fmt.Sprintf("%s (code %d in Device Manager)", cmp.Or(known.meaning, "Windows has not started it"), code)
	v := device.Broken(device.CodeNoDriver, text, cmp.Or(known.fix, reinstallDriver))
	if known.isMeant {
		v.Severity = device.Info
	}
	return v
}
