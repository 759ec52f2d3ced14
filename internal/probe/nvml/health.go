package nvml

import (
	"cmp"
	"fmt"

	"devctl/internal/device"
)

const (
	modeProhibited = 2
	modeExclusive  = 3

	recoveryActionField fieldID = 230
	// Drivers that lack that field have these two flags.
	resetField         fieldID = 226
	drainAndResetField fieldID = 227
)

// recoveries is indexed by nvmlDeviceGpuRecoveryAction_t. The last is newer than the header that the tests have.
var recoveries = []device.Recovery{
	"", device.RecoverByReset, device.RecoverByReboot, device.RecoverByDrain, device.RecoverByDrainAndReset,
	device.RecoverDomain,
}

func readRecoveryAction(g *gpu) {
	action, hasAction := g.facts(recoveryActionField)[recoveryActionField]
	h := &g.Health
	h.RecoveryAnswered = hasAction
	switch {
	case action >= uint64(len(recoveries)):
		h.Recovery = device.Recovery(fmt.Sprintf("recovery (action %d)", action))
	case hasAction: // an earlier call may have ended in "reset required"
		h.Recovery = cmp.Or(recoveries[action], h.Recovery)
	case g.sum(drainAndResetField) != 0:
		h.Recovery = device.RecoverByDrainAndReset
	case g.sum(resetField) != 0:
		h.Recovery = device.RecoverByReset
	}
}

func readComputeMode(g *gpu) {
	switch mode, _ := g.number("nvmlDeviceGetComputeMode"); mode {
	case modeProhibited:
		g.Health.ComputeMode = device.ModeProhibited
	case modeExclusive:
		g.Health.ComputeMode = device.ModeExclusive
		if g.detail < device.DetailRow { // any process takes it up, so its state depends on them
			g.take([]step{{device.DetailState, "the processes", readProcesses, false}})
		}
	}
}

func readPersistenceMode(g *gpu) {
	if mode, ok := g.number("nvmlDeviceGetPersistenceMode"); ok {
		g.Persistent = new(mode != 0)
	}
}

func readInfoROM(g *gpu) { g.call("nvmlDeviceValidateInforom") } // which fails if it is corrupt
