package health

import (
	"fmt"
	"testing"

	"devctl/internal/device"
	lit "devctl/internal/testbed/literal"
)

func TestALoggedMemoryErrorYieldsToTheDriversCount(t *testing.T) {
	logged := func(d *device.Device) { d.Health.Logged = []device.LogEvent{{Effect: device.LogMemory}} }
	cleared := func(d *device.Device) { d.Health.ECCUncorrected = new(uint64(0)) }
	got := conclude(lit.Machine(nil, lit.NVIDIA(logged), lit.NVIDIA(logged, cleared)))
	if got != "unusable error:kernel-log, ready warning:kernel-log" {
		t.Error(got)
	}
}

func TestAFatalErrorIsTheCardsOnlyOnAPortOfItsOwn(t *testing.T) {
	for isShared, want := range map[bool]string{false: "ready error:pcie-errors", true: "ready warning:pcie-errors"} {
		card := lit.NVIDIA(func(d *device.Device) {
			d.Health.PCIeErrors = []device.PCIeErrors{{Port: "0000:00:01.0", Shared: isShared, Fatal: 1}}
		})
		if got := conclude(lit.Machine(nil, card)); got != want {
			t.Errorf("shared %v: got %q, want %q", isShared, got, want)
		}
	}
}

func TestWhichFaultsPassBetweenACardAndItsParts(t *testing.T) {
	lost := lit.Faulty(device.FaultLost)
	part := func(id device.ID, kind device.Partition, changes ...lit.Change) device.Device {
		d := lit.NVIDIA(changes...)
		d.ID, d.Partition = id, kind
		return d
	}
	with := func(parts ...device.Device) lit.Change { return func(d *device.Device) { d.Partitions = parts } }
	const slice, function = device.MIGSlice, device.VirtualFunction
	for title, c := range map[string]struct {
		card device.Device
		want string // the states of the card and its parts
	}{
		"a slice shares its card's fault":  {lit.NVIDIA(lost, with(part("a", slice))), "[unusable unusable]"},
		"a virtual function does not":      {lit.NVIDIA(lost, with(part("a", function))), "[unusable ready]"},
		"a card lives by any of its parts": {lit.NVIDIA(with(part("a", slice, lost), part("b", slice))), "[ready unusable ready]"},
		"and fails with the last of them":  {lit.NVIDIA(with(part("a", slice, lost), part("b", slice, lost))), "[unusable unusable unusable]"},
	} {
		var states []device.State
		for _, d := range Judge(lit.Machine(nil, c.card)).Select(func(d *device.Device) bool { return d.Kind.IsGPU() }) {
			states = append(states, d.State)
		}
		if got := fmt.Sprint(states); got != c.want {
			t.Errorf("%s: got %s, want %s", title, got, c.want)
		}
	}
}
