package machine

import (
	"fmt"
	"testing"

	"devctl/internal/device"
	"devctl/internal/stack"
	lit "devctl/internal/testbed/literal"
)

func TestOnlyLibrariesThatCanChangeTheAnswerAreAsked(t *testing.T) {
	named := map[device.Runtime]bool{device.NVML: true, device.LevelZero: true}
	onlyNames := func(s *stack.Situation) { s.Need = device.NeedIdentity.With(device.Need{UUIDs: true}) }
	unnamed := func(s *stack.Situation) { s.Need, s.Named = device.NeedIdentity, nil }
	on := func(cards ...device.Device) stack.Situation {
		return stack.Situation{Inventory: lit.Machine(nil, cards...), Need: device.NeedRow, Named: named}
	}
	with := func(s stack.Situation, change func(*stack.Situation)) stack.Situation {
		change(&s)
		return s
	}
	needing := func(need device.Need) func(*stack.Situation) {
		return func(s *stack.Situation) { s.Need = need }
	}
	h100, geforce, sleeper := lit.NVIDIA(), lit.NVIDIA(lit.Model(0x2684)), lit.NVIDIA(lit.Asleep)
	integrated := lit.Intel(lit.Kind(device.Integrated))
	wsl := func(s *stack.Situation) {
		s.DriverNodes, s.StandIns, s.Probes = true, 2, []device.Probe{{Name: device.NVML, Status: device.OK}}
	}

	for title, c := range map[string]struct {
		situation stack.Situation
		wake      device.Wake
		want      string
	}{
		"no GPU":                       {on(), device.WakeNone, "[]"},
		"nothing needed":               {with(on(h100), needing(device.Need{})), device.WakeNone, "[]"},
		"AMD's files say it all":       {on(lit.AMD(1)), device.WakeNone, "[]"},
		"the files have the names":     {with(on(h100, geforce), onlyNames), device.WakeNone, "[]"},
		"the files lack a name":        {with(on(h100, lit.Intel()), unnamed), device.WakeNone, "[nvml level_zero]"},
		"NVIDIA identical cards":       {on(h100, h100), device.WakeNone, "[nvml]"},
		"identical cards on a desktop": {with(on(h100, h100), func(s *stack.Situation) { s.Display = true }), device.WakeNone, "[nvml vulkan]"},
		"mixed models":                 {on(h100, geforce), device.WakeNone, "[nvml cuda vulkan]"},
		"a check starts CUDA":          {with(on(h100), needing(device.NeedCheck)), device.WakeAll, "[nvml cuda]"},
		"Intel's memory":               {on(lit.Intel()), device.WakeNone, "[level_zero]"},
		"Intel's number is derived":    {with(on(lit.Intel()), needing(device.NeedOrder)), device.WakeNone, "[]"},
		"a kind that IDs do not say":   {on(lit.AMD(1, lit.Kind(device.Other))), device.WakeNone, "[vulkan]"},
		"a sleeper sleeps on":          {on(integrated, sleeper), device.WakeNone, "[]"},
		"also with no rival":           {on(integrated, sleeper), device.WakeRivals, "[]"},
		"a rival wakes it":             {on(h100, sleeper), device.WakeRivals, "[nvml]"},
		"NVML wakes no Radeon":         {on(h100, lit.AMD(1, lit.Asleep)), device.WakeNone, "[nvml]"},
		"WSL has a second GPU": {
			with(on(lit.NVIDIA(lit.Reported(device.NVML, 0))), wsl), device.WakeNone, "[nvml hip level_zero]",
		},
		"Windows": {with(on(), func(s *stack.Situation) { s.OS = "windows" }), device.WakeNone, "[dxgi nvml]"},
	} {
		if got := fmt.Sprint(Selection{}.plan(c.situation, c.wake)); got != c.want {
			t.Errorf("%s: asks %s, want %s", title, got, c.want)
		}
	}
}
