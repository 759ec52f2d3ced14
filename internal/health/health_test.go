package health

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"devctl/internal/device"
	"devctl/internal/stack"
	lit "devctl/internal/testbed/literal"
)

type cards = []device.Device

// conclude gives each GPU's state, with the severities and codes of its findings.
func conclude(facts *device.Inventory) string {
	inv := Explain(stack.Number(Judge(facts)))
	var all []string
	for _, d := range inv.Select(func(d *device.Device) bool { return d.Kind.IsGPU() }) {
		text := string(d.State)
		for _, f := range inv.Findings {
			if f.Device == d.ID {
				text += fmt.Sprintf(" %s:%s", f.Severity, f.Code)
			}
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}

func TestStatesAndFindings(t *testing.T) {
	ecc := func(n uint64) lit.Change { return func(d *device.Device) { d.Health.ECCUncorrected = &n } }
	carveOut := func(total, dedicated uint64) lit.Change {
		return func(d *device.Device) {
			d.Memory = device.Memory{Unified: true, Total: lit.GiB(total), Dedicated: lit.GiB(dedicated)}
		}
	}
	const render = "/dev/dri/renderD128"
	for title, c := range map[string]struct {
		cards cards
		want  string
	}{
		"healthy":    {cards{lit.NVIDIA(ecc(0)), lit.AMD(1), lit.Intel()}, "ready, ready, ready"},
		"ECC errors": {cards{lit.NVIDIA(ecc(2)), lit.NVIDIA()}, "unusable error:memory-errors, ready"},
		"the root cause is given, whichever source saw it first": {
			cards{lit.NVIDIA(lit.Faulty(device.FaultHung), lit.Faulty(device.FaultLost))}, "unusable error:lost",
		},
		"one forbidden render node stops ROCm for all": {
			cards{lit.AMD(1), lit.AMD(2, lit.Node(render, device.NoPermission)), lit.NVIDIA()},
			"ready info:no-permission, unusable error:no-permission, ready",
		},
		"one that is not granted does not": {
			cards{lit.AMD(1), lit.AMD(2, lit.Node(render, device.Denied))}, "ready, hidden info:not-in-container",
		},
		"no GPU is granted":                   {cards{lit.AMD(1, lit.Node(render, device.Missing))}, "hidden warning:not-in-container"},
		"a carve-out that ROCm cannot use":    {cards{lit.AMD(1, carveOut(15, 96))}, "ready warning:memory-limit"},
		"a small carve-out beside a big pool": {cards{lit.AMD(1, carveOut(108, 1))}, "ready"},
		"a carve-out that is the pool":        {cards{lit.AMD(1, carveOut(96, 96))}, "ready"},
	} {
		facts := lit.Machine(nil, c.cards...)
		before := facts.Clone()
		if got := conclude(facts); got != c.want {
			t.Errorf("%s: got %q, want %q", title, got, c.want)
		}
		if !reflect.DeepEqual(facts, before) {
			t.Errorf("%s: a stage changed its input", title)
		}
	}
}

func TestAMaskHidesOrLeavesInDoubt(t *testing.T) {
	mask := map[string]string{"CUDA_VISIBLE_DEVICES": "1"}
	if got := conclude(lit.Machine(mask, lit.NVIDIA(), lit.NVIDIA())); got != "hidden info:masked, ready" {
		t.Errorf("identical cards: %s", got)
	}
	got := conclude(lit.Machine(mask, lit.NVIDIA(), lit.NVIDIA(lit.Model(0x2684))))
	if got != "unknown info:incomplete, unknown info:incomplete" {
		t.Errorf("mixed models: %s", got)
	}
}
