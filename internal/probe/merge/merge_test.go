package merge

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"devctl/internal/device"
	"devctl/internal/health"
	"devctl/internal/probe/metal"
	"devctl/internal/probe/pciids"
	"devctl/internal/probe/source"
	"devctl/internal/stack"
)

func report(r device.Runtime, devices ...source.Reading) source.Report {
	return source.Report{Probe: device.Probe{Name: r, Status: device.OK}, Devices: devices}
}

func onMac(gpus ...metal.GPU) (rows []string) {
	cpu := source.CPU("", device.Memory{Total: new(uint64(24 << 30))})
	inv := Facts("darwin", []source.Reading{cpu}, map[device.Runtime]source.Report{device.Metal: report(device.Metal, metal.Describe(gpus)...)})
	inv = stack.Number(health.Judge(inv)).Inventory
	for d := range inv.All() {
		n := d.Names
		rows = append(rows, fmt.Sprint(d.Vendor, "|", d.Name, "|", d.Kind, "|", d.Memory.Unified, "|", device.GiB(*d.Memory.Total), "|",
			n.Torch.String(), "|", n.DLPack.String(), "|", n.Wgpu.String()))
	}
	return rows
}

func TestAppleSiliconShowsMetalsLimitApartFromRAM(t *testing.T) {
	got := onMac(metal.GPU{Name: "Apple M4 Pro", RegistryID: 1, Unified: true, WorkingSet: 19069665280})
	want := []string{"apple|M4 Pro|integrated|true|17.8|mps|8:0|IntegratedGpu(0)", "|CPU|cpu|false|24|cpu|1:0|Cpu"}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %q", got)
	}
}

func TestMPSIsTheFirstGPUThatIsNotLowPower(t *testing.T) {
	radeon := metal.GPU{Name: "AMD Radeon Pro W5700X", RegistryID: 2, WorkingSet: 16 << 30}
	identicalCard := radeon
	identicalCard.RegistryID++
	got := onMac(metal.GPU{Name: "Intel(R) UHD Graphics 630", RegistryID: 1, Unified: true, LowPower: true, WorkingSet: 3 << 29}, radeon, identicalCard)
	want := []string{
		"intel|UHD Graphics 630|integrated|true|1.5||8:0|IntegratedGpu(0)",
		"amd|Radeon Pro W5700X|discrete|false|16|mps|8:1|DiscreteGpu(0)",
		"amd|Radeon Pro W5700X|discrete|false|16||8:2|DiscreteGpu(1)",
	}
	if !reflect.DeepEqual(got[:3], want) {
		t.Fatalf("got %q", got)
	}
}

// DXGI gives identical cards only LUIDs and NVML only addresses; CUDA, which comes later, has both.
func TestALaterReportTellsIdenticalCardsApart(t *testing.T) {
	reports := map[device.Runtime]source.Report{}
	for _, r := range []device.Runtime{device.DXGI, device.NVML, device.CUDA} {
		var identical []source.Reading
		for i := range 2 {
			d, card := pciids.Describe(0x10de, 0x2684), i
			if r == device.NVML {
				card = 1 - i
			}
			d.Index = &i
			if r != device.DXGI {
				d.PCI = device.NewPCIAddr(0, uint32(card+1), 0, 0)
			}
			if r != device.NVML {
				d.LUID = fmt.Sprint("luid", card)
			}
			identical = append(identical, d)
		}
		reports[r] = report(r, identical...)
	}
	files := []source.Reading{source.CPU("", device.Memory{})}
	inv := Facts("windows", files, reports)
	if index, _ := inv.Devices[0].Index(device.NVML); len(inv.Devices) != 3 || inv.Devices[0].LUID != "luid0" || index != 1 {
		t.Fatalf("got %+v", inv.Devices)
	}
	first, again := Facts("windows", files, reports), Facts("windows", files, reports)
	if !reflect.DeepEqual(first, again) || first.Devices[0].Names.Torch.Known() {
		t.Fatal("merging changed its input, or depends on the order of a map")
	}
}

func TestEveryFactOfAReadingHasAPlaceInTheDevice(t *testing.T) {
	mergedByHand := []string{"ID", "Named", "Index", "Adapter", "OpenTo", "Partitions"}
	for field := range reflect.TypeFor[source.Reading]().Fields() {
		identicalCard, _ := reflect.TypeFor[device.Device]().FieldByName(field.Name)
		if name := field.Name; identicalCard.Type != field.Type && !slices.Contains(mergedByHand, name) {
			t.Errorf("Device has no field %s of the same type, so the merge would drop it", name)
		}
	}
}

func adapter(index int, driver, uuid string) source.Reading {
	s := pciids.Describe(0x1002, 0x744c)
	s.Index, s.Adapter, s.UUID = &index, &device.Adapter{Index: index, Driver: driver, Nth: &index}, uuid
	return s
}

func TestOneDriverListsNoCardTwice(t *testing.T) {
	cpu, inFiles := source.CPU("", device.Memory{}), pciids.Describe(0x1002, 0x744c)
	inFiles.ID, inFiles.Driver = "card", "amdgpu"
	for title, c := range map[string]struct {
		files    []source.Reading
		adapters []source.Reading
		want     int
	}{
		"pairs that share a UUID": {
			nil, []source.Reading{adapter(0, "radv", "GPU-1"), adapter(1, "radv", "GPU-1"), adapter(2, "radv", "GPU-2"), adapter(3, "radv", "GPU-2")}, 4,
		},
		"two drivers for one card":         {nil, []source.Reading{adapter(0, "radv", "GPU-1"), adapter(1, "amdvlk", "GPU-1")}, 1},
		"a driver that is installed twice": {[]source.Reading{inFiles}, []source.Reading{adapter(0, "radv", ""), adapter(1, "radv", "")}, 1},
	} {
		inv := Facts("linux", append(c.files, cpu), map[device.Runtime]source.Report{device.Vulkan: report(device.Vulkan, c.adapters...)})
		if got := len(inv.Devices) - 1; got != c.want {
			t.Errorf("%s: %d GPUs, want %d", title, got, c.want)
		}
	}
}

func TestGPUsThatFailBeforeTheySayWhoTheyAreAddNoCard(t *testing.T) {
	files := []source.Reading{source.CPU("", device.Memory{})}
	for bus := range uint32(3) {
		card := pciids.Describe(0x10de, 0x2330)
		card.PCI, card.OpenTo = device.NewPCIAddr(0, bus, 0, 0), []device.Runtime{device.NVML}
		card.ID = card.PCI.String()
		files = append(files, card)
	}
	anonymous := source.Numbered(device.NVML, 0)
	anonymous.Health.Add(device.FaultCrashed, "it crashed")
	broken := source.Report{Probe: device.Probe{Name: device.NVML, Status: device.Failed}, Devices: []source.Reading{anonymous}}
	if inv := Facts("linux", files, map[device.Runtime]source.Report{device.NVML: broken}); len(inv.Devices) != len(files) {
		t.Errorf("%d devices from %d", len(inv.Devices), len(files))
	}
}

func TestALibrarysFreeMemoryOverridesTheFiles(t *testing.T) {
	sized := func(total uint64, free *uint64) source.Reading {
		card := pciids.Describe(0x8086, 0xe20b)
		card.ID, card.PCI = "card", device.NewPCIAddr(0, 3, 0, 0)
		card.Memory = device.Memory{Total: &total, Free: free}
		return card
	}
	inFiles := sized(12, new(uint64(11)))
	for title, c := range map[string]struct{ seen, want source.Reading }{
		"both figures come from the library that has free memory": {sized(10, new(uint64(3))), sized(10, new(uint64(3)))},
		"a total alone does not replace the files' pair":          {sized(10, nil), inFiles},
	} {
		reports := map[device.Runtime]source.Report{device.LevelZero: report(device.LevelZero, c.seen)}
		inv := Facts("linux", []source.Reading{inFiles, source.CPU("", device.Memory{})}, reports)
		if got := inv.Devices[0].Memory; !reflect.DeepEqual(got, c.want.Memory) {
			t.Errorf("%s: %d of %d are free", title, *got.Free, *got.Total)
		}
	}
}

func TestMergingConcludesNoState(t *testing.T) {
	sleeper := pciids.Describe(0x10de, 0x2684)
	sleeper.ID, sleeper.PCI, sleeper.Asleep = "card", device.NewPCIAddr(0, 1, 0, 0), true
	files := []source.Reading{sleeper, source.CPU("", device.Memory{})}
	if d := Facts("linux", files, nil).Devices[0]; d.State != "" || !d.Asleep {
		t.Errorf("unasked, its state is %q, and asleep is %v", d.State, d.Asleep)
	}
	seen := source.Numbered(device.NVML, 0)
	seen.PCI = sleeper.PCI
	if d := Facts("linux", files, map[device.Runtime]source.Report{device.NVML: report(device.NVML, seen)}).Devices[0]; d.State != "" || d.Asleep {
		t.Errorf("woken, its state is %q, and asleep is %v", d.State, d.Asleep)
	}
}
