package nvml

import (
	"time"

	"devctl/internal/device"
)

// clockReasons is a set of reasons why the clocks are below their maximum.
type clockReasons uint64

const (
	gpuIdle          clockReasons = 0x1
	hardwareSlowdown clockReasons = 0x8
	softwareThermal  clockReasons = 0x20
	hardwareThermal  clockReasons = 0x40
	powerBrake       clockReasons = 0x80

	hardwareThermalTimeField fieldID = 270
	powerBrakeTimeField      fieldID = 271

	// The same two, as driver 580.65 numbers them.
	hardwareThermalTimeField580 fieldID = 252
	powerBrakeTimeField580      fieldID = 253
)

func (r clockReasons) has(reason clockReasons) bool { return r&reason != 0 }

func readSlowdown(g *gpu) {
	reasons := g.clockReasons()
	g.Health.PowerBrake = reasons.has(powerBrake)
	switch {
	case reasons.has(hardwareThermal):
		g.Health.Slowdown = device.SlowedByHeat
	case reasons.has(powerBrake):
		g.Health.Slowdown = device.SlowedByPowerBrake
	case reasons.has(hardwareSlowdown) && g.slowdownLasts():
		g.Health.Slowdown = device.SlowedByHardware
	case reasons.has(softwareThermal) && !reasons.has(gpuIdle): // some laptops show it whenever they idle
		g.Health.Slowdown = device.SlowedByDriver
	}
}

// slowdownLasts looks again, since the hardware also slows down for a moment whenever the clocks change.
func (g *gpu) slowdownLasts() bool {
	time.Sleep(50 * time.Millisecond)
	return g.clockReasons().has(hardwareSlowdown)
}

func (g *gpu) clockReasons() clockReasons {
	var reasons clockReasons
	if g.get("nvmlDeviceGetCurrentClocksEventReasons", &reasons) ||
		g.get("nvmlDeviceGetCurrentClocksThrottleReasons", &reasons) {
		return reasons
	}
	return 0
}

// readPastSlowdowns asks by both numberings. The other one names 32-bit settings
// of power smoothing, which read as nanoseconds cannot add up to the shortest time that counts.
func readPastSlowdowns(g *gpu) {
	const shortest = 10 * time.Second
	slowed := time.Duration(g.sum(
		hardwareThermalTimeField, powerBrakeTimeField, hardwareThermalTimeField580, powerBrakeTimeField580))
	if slowed >= shortest {
		g.Health.SlowdownSeconds = int(slowed.Seconds())
	}
}

func readPowerLimit(g *gpu) {
	if milliwatts, ok := g.number("nvmlDeviceGetEnforcedPowerLimit"); ok {
		byDefault, _ := g.number("nvmlDeviceGetPowerManagementDefaultLimit") // each board's vendor has its own
		g.Health.PowerLimitWatts, g.Health.DefaultPowerLimitWatts = milliwatts/1000, byDefault/1000
	}
}
