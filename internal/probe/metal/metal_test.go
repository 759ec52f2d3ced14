package metal

import (
	"reflect"
	"slices"
	"testing"
)

func TestTheDefaultDeviceIsAskedForOnlyWhenTheListIsEmpty(t *testing.T) {
	one := func() []GPU { return []GPU{{Name: "Apple M4"}} }
	none := func() []GPU { return nil }
	if got := allOrDefault(none, one); len(got) != 1 {
		t.Errorf("in a sandbox, got %v, want the default device", got)
	}
	allOrDefault(one, func() []GPU {
		t.Error("asked for the default device, which switches GPUs")
		return nil
	})
}

func TestWgpuCountsByLowPowerThenHeadless(t *testing.T) {
	gpus := []GPU{{LowPower: true}, {Headless: true}, {Unified: true, LowPower: true}, {}, {Headless: true}, {}}
	var places []int
	for i, d := range Describe(gpus) {
		places = append(places, *d.Adapter.Nth)
		if *d.Index != i || d.Adapter.Index != i {
			t.Errorf("Metal's device %d has index %d", i, *d.Index)
		}
	}
	if want := []int{4, 2, 0, 0, 3, 1}; !slices.Equal(places, want) {
		t.Errorf("got %v, want %v", places, want)
	}
}

func TestFreeMemoryIsTheSystemsFigureOrUnknown(t *testing.T) {
	size := func(n uint64) *uint64 { return &n }
	for name, c := range map[string]struct {
		gpu  GPU
		want *uint64
	}{
		"unified, with RAM short":     {GPU{Unified: true, WorkingSet: 18, FreeRAM: size(5)}, size(5)},
		"unified, with RAM to spare":  {GPU{Unified: true, WorkingSet: 18, FreeRAM: size(22)}, size(18)},
		"unified, with RAM not known": {GPU{Unified: true, WorkingSet: 18}, nil},
		"unified, with work on it":    {GPU{Unified: true, WorkingSet: 18, FreeRAM: size(22), Used: size(4)}, size(14)},
		"a card":                      {GPU{WorkingSet: 16, Used: size(6)}, size(10)},
		"an overfull card":            {GPU{WorkingSet: 16, Used: size(17)}, size(0)},
		"a card with no statistics":   {GPU{WorkingSet: 16, FreeRAM: size(22)}, nil},
		"a card of unknown size":      {GPU{Used: size(6)}, nil},
	} {
		if got := Describe([]GPU{c.gpu})[0].Memory.Free; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
