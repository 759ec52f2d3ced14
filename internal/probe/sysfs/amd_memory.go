//go:build unix

package sysfs

import (
	"cmp"

	"devctl/internal/device"
)

// askAMDMemory reads amdgpu's memory counters, which are safe while the card sleeps.
func (s *scan) askAMDMemory(c *card) {
	counter := func(name string) *uint64 { return decimal(c.ask(c.dir, "mem_info_"+name)) }
	m := &c.Memory
	bank, vram := c.bank, counter("vram_total")
	if m.Unified {
		m.Dedicated, m.Shared = vram, counter("gtt_total")
	}
	if !m.Unified || usesCarveOut(bank, vram, device.AtMost(m.Shared, s.ram.Total)) {
		m.Total = cmp.Or(vram, bank)
		used := counter("vram_used")
		m.Free = device.Remainder(m.Total, used)
		if m.Unified {
			m.Held = used
		}
		return
	}
	m.Total = device.AtMost(cmp.Or(bank, m.Shared), s.ram.Total)
	m.Held = counter("gtt_used")
	m.Free = device.AtMost(device.Remainder(m.Total, m.Held), s.ram.Free)
}

// usesCarveOut reports whether programs on an APU allocate from its carve-out (VRAM) and not from system memory (GTT).
//
// ROCm never uses both. Before Linux 6.10 it gets the carve-out; from then on system memory, however large the
// carve-out; and with amdgpu's apu_prefer_gtt, the larger. In each, amdgpu_amdkfd_get_local_mem_info gives KFD's bank
// the size of the pool in use, so the bank tells, also where a distribution has backported the change.
func usesCarveOut(bank, carveOut, shared *uint64) bool {
	switch {
	case carveOut == nil:
		return false
	case bank != nil:
		return *bank == *carveOut
	}
	return shared != nil && *carveOut >= *shared // without ROCm, the larger pool
}
