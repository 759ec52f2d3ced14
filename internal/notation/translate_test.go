package notation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"devctl/internal/device"
	"devctl/internal/hint"
)

func translatorFor(inv *device.Inventory, mode Resolve) *Translator {
	return &Translator{Resolve: mode, Inventory: func(device.Need) (*device.Inventory, error) { return inv, nil }}
}

func machineOf(devices ...device.Device) *device.Inventory {
	cpu := device.Device{ID: device.CPUID, Kind: device.CPU, Names: device.Names{
		Torch:  device.TorchName{Type: device.TorchCPU, Index: NoIndex},
		DLPack: device.DLPackName{Type: device.DLCPU},
		Wgpu:   device.WgpuName{Kind: device.CPU, Index: NoIndex},
	}}
	return &device.Inventory{Devices: append(devices, cpu)}
}

func cardAt(bus int, v device.Vendor, uuid string) device.Device {
	addr := device.NewPCIAddr(uint32(bus>>8), uint32(bus&0xff), 0, 0)
	return device.Device{ID: device.ID(addr.String()), PCI: addr, Vendor: v, Kind: device.Discrete, UUID: uuid}
}

// numbered gives a device its compute names.
func numbered(d device.Device, index int) device.Device {
	api := apiOfVendor(d.Vendor)
	d.Names.Torch = device.TorchName{Type: apis[api].torch, Index: index}
	d.Names.DLPack = device.DLPackName{Type: api, Index: index}
	d.SetNumber(d.Vendor.Runtime(), device.NewNumber(index, device.Reported))
	return d
}

// drawn gives a device its graphics names.
func drawn(d device.Device, index int) device.Device {
	d.Names.Wgpu = device.WgpuName{Kind: d.Kind, Index: index}
	d.SetNumber(device.Vulkan, device.NewNumber(index, device.Reported))
	return d
}

// split gives a card a partition for each UUID.
func split(card device.Device, nameType device.Partition, uuids ...string) device.Device {
	for i, uuid := range uuids {
		p := device.Device{ID: card.ID.Part(fmt.Sprint(i)), Vendor: card.Vendor, Kind: card.Kind}
		p.Partition, p.UUID = nameType, uuid
		card.Partitions = append(card.Partitions, numbered(p, i))
	}
	return card
}

func machines() map[string]*device.Inventory {
	radeon := cardAt(0xa, device.AMD, "GPU-7a6a")
	nameless := cardAt(0xa, device.AMD, "")
	nvidia := cardAt(1, device.NVIDIA, "GPU-a0")
	intel := cardAt(1, device.Intel, "GPU-c000")
	wrongTorch := machineOf(numbered(radeon, 0))
	wrongTorch.Torch = &device.Build{Vendor: device.NVIDIA}
	return map[string]*device.Inventory{
		"empty":  {},
		"no GPU": machineOf(),
		"two vendors": machineOf(
			drawn(numbered(cardAt(1, device.NVIDIA, "GPU-a0"), 0), 0),
			drawn(numbered(cardAt(2, device.NVIDIA, "GPU-a01"), 1), 1),
			drawn(numbered(radeon, 0), 2)),
		"identical card UUIDs": machineOf(
			numbered(cardAt(1, device.Intel, "GPU-abcd"), 0), numbered(cardAt(2, device.Intel, "GPU-ABCD"), 1)),
		"partitions":          machineOf(split(radeon, device.ComputePartition, "", "")),
		"repeated UUID":       machineOf(split(radeon, device.ComputePartition, "GPU-7a6a", "GPU-7a6a")),
		"siblings' UUID":      machineOf(split(nameless, device.ComputePartition, "GPU-7a6a", "GPU-7a6a")),
		"slices":              machineOf(split(nvidia, device.MIGSlice, "MIG-50", "MIG-GPU-a0/1/0")),
		"tiles":               machineOf(split(intel, device.Tile, "GPU-c001", "GPU-c002")),
		"torch for the rival": wrongTorch,
	}
}

func TestNamesOfPartitionsAndIdenticalCards(t *testing.T) {
	const refused = "refused: "
	for _, c := range []struct {
		machine, input string
		to             *Notation
		want           string
	}{
		{"partitions", "cuda:1", PCI, "0000:0a:00.1"},
		{"partitions", "cuda:0", PCI, "0000:0a:00.0"},
		{"partitions", "0000:0a:00.1", Torch, "cuda:1"},
		{"partitions", "0000:0a:00.0", Torch, "cuda:0"},
		{"partitions", "GPU-7a6a", DLPack, "10:0"},
		{"partitions", "0000:0a:00.0", UUID, "GPU-7a6a"},
		{"partitions", "0000:0a:00.2", Torch, refused + "no device"},
		{"partitions", "cuda:1", UUID, refused + "has no uuid name"},
		{"repeated UUID", "cuda:1", UUID, refused + "is the whole card's"},
		{"repeated UUID", "GPU-7a", Torch, "cuda:0"},
		{"siblings' UUID", "cuda:1", UUID, refused + "does not tell it from another"},
		{"identical card UUIDs", "xpu:1", UUID, refused + "does not tell it from another"},
		{"identical card UUIDs", "GPU-abcd", Torch, refused + "matches 2 devices"},
		{"two vendors", "GPU-a0", Torch, "cuda:0"},
		{"two vendors", "GPU-a", Torch, refused + "matches 2 devices"},
		{"two vendors", "vulkan:2", Ferrotorch, refused + "vulkan:2 is an AMD device"},
		{"slices", "cuda:1", PCI, "0000:01:00.0"},
		{"slices", "cuda:1", UUID, "MIG-GPU-a0/1/0"},
		{"slices", "0000:01:00.0", Torch, refused + "has no torch name"},
		{"tiles", "xpu:1", PCI, "0000:01:00.0"},
		{"tiles", "xpu:1", UUID, "GPU-c002"},
		{"tiles", "GPU-c0", UUID, "GPU-c000"},
		{"torch for the rival", "0000:0a:00.0", Torch, "cuda:0"},
		{"torch for the rival", "10:0", Torch, "cuda:0"},
		{"no GPU", "10:0", Torch, "cuda:0"},
		{"torch for the rival", "cuda:0", PCI, "0000:0a:00.0"},
		{"two vendors", "10:0", Torch, refused + "means NVIDIA's cards"},
		{"no GPU", "IntegratedGpu(0)", Torch, refused + "no integrated GPU"},
		{"no GPU", "MTL0", TrainStation, refused + "no counterpart in train-station"},
	} {
		n, err := Parse(c.input, nil)
		if err != nil {
			t.Fatal(err)
		}
		out, err := translatorFor(machines()[c.machine], Auto).Translate(n, c.to)
		right := err == nil && out.String() == c.want
		if reason, isRefusal := strings.CutPrefix(c.want, refused); isRefusal {
			right = err != nil && strings.Contains(err.Error(), reason)
		}
		if !right {
			t.Errorf("%s: %s in %s = %v, %v; want %s", c.machine, c.input, c.to.Name, out, err, c.want)
		}
	}
}

func TestEveryNameOfADeviceReadsBackAsIt(t *testing.T) {
	for title, inv := range machines() {
		ix := NewIndex(inv, "")
		for d := range inv.All() {
			for _, to := range All {
				printed, err := ix.NameOf(d, to)
				if err != nil || to.Base() == Vendor {
					continue
				}
				typed, err := Parse(printed.String(), nil)
				if err != nil {
					t.Fatalf("%s: %v", title, err)
				}
				want := d
				if card := ix.cardOf(d); to == PCI && addressOf(d) == card.PCI {
					want = card
				}
				if got, err := NewIndex(inv, "").Find(typed); got != want {
					t.Errorf("%s: %s is printed %s, which reads back as %v, %v", title, d.ID, printed, got, err)
				}
			}
		}
	}
}

func TestEveryPairOfNotationsGivesANameOrAPlainError(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var names []Name
	for _, from := range All {
		for range 12 {
			n := randomName(r, from.Base())
			n.Index %= 2
			names = append(names, n)
		}
	}
	for _, input := range []string{"IntegratedGpu(0)", "BestAvailable", "mps", "hip:0", "2:128", "0a:00.0", "GPU-7a"} {
		n, _ := Parse(input, nil)
		names = append(names, n)
	}
	for title, inv := range machines() {
		for _, mode := range []Resolve{Auto, Always, Never} {
			for _, vendor := range []device.Vendor{"", device.AMD, device.Apple, "arm"} {
				translator := translatorFor(inv, mode)
				translator.Vendor = vendor
				for _, n := range names {
					for _, to := range All {
						if fault := faultInTranslation(translator, n, to); fault != "" {
							t.Fatalf("%s, %s, vendor %q: %s in %s: %s", title, mode, vendor, n, to.Name, fault)
						}
					}
				}
			}
		}
	}
}

func faultInTranslation(translator *Translator, n Name, to *Notation) string {
	noted := false
	translator.noted, translator.Note = answerBasis{}, func(string) { noted = true }
	out, err := translator.Translate(n, to)
	if err == nil {
		if _, err := Parse(out.String(), to); err != nil || out.Notation != to {
			return fmt.Sprintf("%q does not read: %v", out, err)
		}
		return ""
	}
	switch message := err.Error() + hint.Of(err); {
	case strings.Contains(message, "%!"), strings.HasPrefix(message, " "), strings.HasPrefix(message, ":"):
		return "garbled: " + message
	case noted:
		return "a refusal comes with a note"
	}
	return ""
}

func TestAStacksOwnTorchTypeIsReadAndFound(t *testing.T) {
	const typ = "musa"
	if _, err := Parse(typ+":3", nil); err == nil {
		t.Fatal("the type is known already, so adding it shows nothing")
	}
	nameTypes, exact, own := torchTypes, exactShapes, Torch.shapes
	t.Cleanup(func() { torchTypes, Torch.nameTypes, exactShapes, Torch.shapes = nameTypes, nameTypes, exact, own })
	torchTypes = withTorchTypes(slices.Clone(nameTypes), typ)
	Torch.nameTypes, torchTypes[len(nameTypes)].Notation = torchTypes, Torch
	exactShapes, Torch.shapes = lazyShapes(strings.Clone, All...), lazyShapes(strings.ToLower, Torch)

	card := cardAt(1, "moorethreads", "")
	card.Names.Torch = device.TorchName{Type: typ, Index: 3}
	card.Names.DLPack = device.DLPackName{Type: 12, Index: 3}
	n, err := Parse("device(type='musa', index=3)", nil)
	if err != nil {
		t.Fatal(err)
	}
	for to, want := range map[*Notation]string{PCI: "0000:01:00.0", DLPack: "12:3", Vendor: "moorethreads", Torch: "musa:3"} {
		if out, err := translatorFor(machineOf(card), Always).Translate(n, to); out.String() != want {
			t.Errorf("musa:3 in %s = %v, %v; want %s", to.Name, out, err, want)
		}
	}
}

func TestTwoReadingsAreRefusedWithBoth(t *testing.T) {
	for input, readings := range map[string][2]string{
		"0": {"GPU's number", "DLPack"}, "gpu:2": {"TensorFlow", "Slurm"}, "0,1": {"list of two", "DLPack"},
		"PCI:0000:2:0": {"Xid", "Xorg"}, "PCI:c1:00:0": {"Xid", "Xorg"}, "02:10": {"PCI", "DLPack"},
		"17:00": {"PCI", "DLPack"}, "GPU-1": {"number 1", "UUID"}, "vulkan0": {"Vulkan's", "llama.cpp"},
	} {
		_, err := Parse(input, nil)
		if err == nil || !strings.Contains(err.Error(), readings[0]) || !strings.Contains(err.Error(), readings[1]) {
			t.Errorf("Parse(%q): %v; want %q", input, err, readings)
		}
		if next := hint.Of(err); next == "" || strings.Contains(next, "--from") {
			t.Errorf("Parse(%q): the hint %q does not hold for every command", input, next)
		}
	}
}
