package pick

import (
	"errors"
	"strings"
	"testing"

	"devctl/internal/device"
	"devctl/internal/health"
	"devctl/internal/notation"
	"devctl/internal/stack"
	lit "devctl/internal/testbed/literal"
)

type cards = []device.Device

func isClaimed(d *device.Device) { d.Claim = &device.Claim{PID: 7} }

func used(role device.ProcessRole) lit.Change {
	return func(d *device.Device) { d.Usage.Processes = []device.Process{{PID: 7, Role: role}} }
}

func inContainer(d *device.Device) { d.Usage.Seen = device.SeenContainer }

func awaitsRepair(d *device.Device) { d.Health.RepairPending = true }

// outcome is the buses of the chosen cards, "cpu", "wait" for a refusal that may pass, or "never".
func outcome(r Request, all cards) string {
	result, err := Best(health.Explain(stack.Number(health.Judge(lit.Machine(nil, all...)))), r)
	if refusal, ok := errors.AsType[*Refusal](err); ok && refusal.Temporary {
		return "wait"
	}
	if err != nil {
		return "never"
	}
	var chosen []string
	for _, d := range result.Chosen {
		chosen = append(chosen, strings.TrimSuffix(strings.TrimPrefix(string(d.ID), "0000:0"), ":00.0"))
	}
	return strings.Join(chosen, " ")
}

func TestChoice(t *testing.T) {
	job := Request{Confine: true, Exclusive: true}
	integrated, lost := lit.Intel(lit.Kind(device.Integrated)), lit.NVIDIA(lit.Faulty(device.FaultLost))
	reserved := lit.NVIDIA(func(d *device.Device) { d.Driver = "vfio-pci" })
	twoFamilies := cards{lit.Intel(), lit.Intel(lit.Model(0x56a0))}
	for title, c := range map[string]struct {
		request Request
		cards   cards
		want    string
	}{
		"kind before memory":                {Request{}, cards{integrated, lit.AMD(1, lit.Free(1))}, "2"},
		"then free memory":                  {Request{}, cards{lit.NVIDIA(lit.Free(70)), lit.NVIDIA()}, "2"},
		"then the runtime's order":          {Request{}, cards{lit.AMD(2), lit.AMD(1)}, "2"},
		"unclaimed before memory":           {Request{}, cards{lit.NVIDIA(isClaimed), lit.NVIDIA(lit.Free(70))}, "2"},
		"free before memory":                {Request{}, cards{lit.NVIDIA(load(97), lit.Free(70)), lit.NVIDIA(load(9), lit.Free(50))}, "2"},
		"a process is not idle":             {Request{}, cards{lit.NVIDIA(load(0), used(device.RoleCompute)), lit.NVIDIA(load(0), lit.Free(50))}, "2"},
		"a desktop is":                      {Request{}, cards{lit.NVIDIA(load(0), used(device.RoleGraphics)), lit.NVIDIA(load(0), lit.Free(50))}, "1"},
		"idle before unknown":               {Request{}, cards{lit.Intel(), lit.NVIDIA(load(0), lit.Free(50))}, "2"},
		"unknown before known work":         {Request{}, cards{lit.NVIDIA(load(97), lit.Free(70)), lit.NVIDIA(lit.Free(50))}, "2"},
		"idle can be demanded":              {Request{Idle: true}, cards{lit.NVIDIA(load(10))}, "wait"},
		"but not of an unknown":             {Request{Idle: true}, cards{lit.NVIDIA()}, "never"},
		"nor where others hide":             {Request{Idle: true}, cards{lit.NVIDIA(load(0), lit.Free(20), inContainer)}, "wait"},
		"a waiter waits for load":           {Request{Exclusive: true}, cards{integrated, lit.NVIDIA(load(50), lit.Free(70))}, "wait"},
		"and for a full card":               {Request{Exclusive: true}, cards{lit.NVIDIA(lit.Free(39))}, "wait"},
		"healthy before memory":             {Request{}, cards{lit.NVIDIA(awaitsRepair), lit.NVIDIA(lit.Free(50))}, "2"},
		"the CPU where there is no GPU":     {job, nil, "cpu"},
		"but not if a GPU was asked for":    {Request{GPU: true}, nil, "never"},
		"a broken card is skipped":          {job, cards{lost, lit.NVIDIA()}, "2"},
		"but not for the CPU in a job":      {job, cards{lost}, "never"},
		"unless that is asked for":          {Request{Confine: true, Kinds: []device.Kind{device.CPU}}, cards{lost}, "cpu"},
		"even if it is a guest's":           {job, cards{reserved}, "never"},
		"a guest's leaves the host its own": {job, cards{reserved, integrated}, "2"},
		"a broken one does not":             {job, cards{lost, integrated}, "never"},
		"a job takes no GPU in use":         {job, cards{lit.NVIDIA(used(device.RoleCompute))}, "wait"},
		"but one with a desktop":            {job, cards{lit.NVIDIA(load(49), used(device.RoleGraphics))}, "1"},
		"or one that it can share":          {Request{Exclusive: true, Shares: true}, cards{lit.NVIDIA(load(99), used(device.RoleCompute))}, "1"},
		"if that is not claimed":            {Request{Exclusive: true, Shares: true}, cards{lit.NVIDIA(isClaimed)}, "wait"},
		"free before in use":                {Request{}, cards{lit.NVIDIA(load(0), used(device.RoleCompute)), lit.NVIDIA(load(30), lit.Free(50))}, "2"},
		"the best is always named":          {Request{}, cards{integrated, lit.NVIDIA(isClaimed)}, "2"},
		"a job waits for a better kind":     {job, cards{integrated, lit.NVIDIA(isClaimed)}, "wait"},
		"memory may come free":              {Request{MinFree: 40 << 30}, cards{lit.NVIDIA(lit.Free(1))}, "wait"},
		"but cannot grow":                   {Request{MinFree: 90 << 30}, cards{lit.NVIDIA()}, "never"},
		"several are of one vendor":         {Request{Count: 2}, cards{lit.NVIDIA(), lit.AMD(1), lit.AMD(2)}, "2 3"},
		"torch uses one Intel family":       {Request{Count: 2, Confine: true}, twoFamilies, "never"},
		"an address needs no runtime":       {Request{Count: 2, For: notation.PCI}, twoFamilies, "1 2"},
		"cuda:N is its owner's":             {Request{For: notation.Torch}, cards{lit.AMD(1), lit.NVIDIA(lit.Free(70))}, "2"},
	} {
		if got := outcome(c.request, c.cards); got != c.want {
			t.Errorf("%s: got %s, want %s", title, got, c.want)
		}
	}
}
