package device

import "testing"

func TestWhenAGPUIsInUse(t *testing.T) {
	mib := func(n uint64) *uint64 { return new(n << 20) }
	card := func(usedMiB uint64, load int, processes ...Process) Device {
		return Device{
			Kind: Discrete, Memory: Memory{Total: mib(24000), Free: mib(24000 - usedMiB)},
			Usage: Usage{Percent: &load, Processes: processes, Seen: SeenAll},
		}
	}
	with := func(d Device, change func(*Device)) Device { change(&d); return d }
	grace := func(d *Device) { d.Name = "GH200 480GB" }
	browser := Process{Command: "firefox", Role: RoleGraphics, Bytes: mib(700)}
	for name, c := range map[string]struct {
		device  Device
		isInUse bool
	}{
		"an idle notebook":             {card(10, 0, Process{Role: RoleCompute, Bytes: mib(10)}), true},
		"a stuck counter":              {card(244, 100), false},
		"a job that cannot be seen":    {card(587, 50), true},
		"a video in a browser":         {card(900, 90, browser), false},
		"a browser and something else": {card(1000, 90, browser), true},
		"a browser of unknown size":    {card(900, 90, Process{Role: RoleGraphics}), true},
		"a game":                       {card(6000, 90, Process{Role: RoleGraphics, Bytes: mib(6000)}), true},
		"load on unified memory":       {with(card(0, 50), func(d *Device) { d.Memory.Unified = true }), true},
		"load on unknown memory":       {with(card(0, 50), func(d *Device) { d.Memory.Free = nil }), true},
		"half free":                    {card(12000, 0), false},
		"under half free":              {card(12001, 0), true},
		"cached files on Grace":        {with(card(20000, 0), grace), false},
		"Grace seen from a container":  {with(card(20000, 0), func(d *Device) { grace(d); d.Usage.Seen = SeenContainer }), true},
	} {
		if got := c.device.IsInUse(); got != c.isInUse {
			t.Errorf("%s: in use is %v", name, got)
		}
	}
}
