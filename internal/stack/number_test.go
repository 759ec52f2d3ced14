package stack

import (
	"cmp"
	"reflect"
	"strings"
	"testing"

	"devctl/internal/device"
	lit "devctl/internal/testbed/literal"
)

type (
	masks = map[string]string
	cards = []device.Device
)

func namesOf(inv *device.Inventory, name func(*device.Device) string) string {
	var names []string
	for _, d := range inv.Select(func(d *device.Device) bool { return d.Kind.IsGPU() }) {
		names = append(names, cmp.Or(name(d), "-"))
	}
	return strings.Join(names, " ")
}

func TestTorchNames(t *testing.T) {
	h100, geforce := lit.NVIDIA(), lit.NVIDIA(lit.Model(0x2684))
	for title, c := range map[string]struct {
		masks masks
		cards cards
		want  string
	}{
		"identical cards go by address":    {nil, cards{h100, h100}, "cuda:0 cuda:1"},
		"a mask reorders":                  {masks{"CUDA_VISIBLE_DEVICES": "2,0"}, cards{h100, h100, h100}, "cuda:1 - cuda:0"},
		"mixed models have no known order": {nil, cards{h100, geforce}, "- -"},
		"unless it is by address":          {masks{"CUDA_DEVICE_ORDER": "PCI_BUS_ID"}, cards{h100, geforce}, "cuda:0 cuda:1"},
		"or the mask has UUIDs":            {masks{"CUDA_VISIBLE_DEVICES": "GPU-20"}, cards{h100, geforce}, "- cuda:0"},
		"a report beats the rule": {
			nil, cards{lit.NVIDIA(lit.Reported(device.CUDA, 1)), lit.NVIDIA(lit.Reported(device.CUDA, 0))}, "cuda:1 cuda:0",
		},
		"HIP follows the kernel's nodes": {nil, cards{lit.AMD(9), lit.AMD(2)}, "cuda:1 cuda:0"},
		"HIP counts within ROCr": {
			masks{"ROCR_VISIBLE_DEVICES": "1,2", "HIP_VISIBLE_DEVICES": "1"}, cards{lit.AMD(1), lit.AMD(2), lit.AMD(3)}, "- - cuda:0",
		},
		"HIP reads CUDA's mask":                        {masks{"CUDA_VISIBLE_DEVICES": "1"}, cards{lit.AMD(1), lit.AMD(2)}, "- cuda:0"},
		"a card that was not passed in takes no place": {nil, cards{lit.AMD(1, lit.Node("/dev/dri/renderD128", device.Missing)), lit.AMD(2)}, "- cuda:0"},
		"Intel's mask does not reorder":                {masks{"ZE_AFFINITY_MASK": "1,0"}, cards{lit.Intel(), lit.Intel()}, "xpu:0 xpu:1"},
		"torch skips integrated Intel":                 {nil, cards{lit.Intel(lit.Kind(device.Integrated), lit.Model(0x46a6)), lit.Intel()}, "- xpu:0"},
		"SYCL's selector hides":                        {masks{"ONEAPI_DEVICE_SELECTOR": "level_zero:1"}, cards{lit.Intel(), lit.Intel()}, "- xpu:0"},
	} {
		inv := lit.Machine(c.masks, c.cards...)
		before := inv.Clone()
		if got := namesOf(Number(inv).Inventory, func(d *device.Device) string { return d.Names.Torch.String() }); got != c.want {
			t.Errorf("%s: got %s, want %s", title, got, c.want)
		}
		if !reflect.DeepEqual(inv, before) {
			t.Errorf("%s: numbering changed its input", title)
		}
	}
}

func TestWgpuNamesDoNotDependOnAskingAVulkanThatHasNoDriver(t *testing.T) {
	for _, status := range []device.ProbeStatus{device.Skipped, device.Absent, device.OK} {
		inv := lit.Machine(nil, lit.NVIDIA(), lit.NVIDIA(), lit.Intel(lit.Kind(device.Integrated)))
		inv.Probes = []device.Probe{{Name: device.Vulkan, Status: status}}
		got := namesOf(Number(inv).Inventory, func(d *device.Device) string { return d.Names.Wgpu.String() })
		if got != "DiscreteGpu(0) DiscreteGpu(1) IntegratedGpu(0)" {
			t.Errorf("with Vulkan %s: %s", status, got)
		}
	}
}

func TestAMaskIsFaultedOnlyIfItSuitsNeitherVendor(t *testing.T) {
	for mask, want := range map[string]int{"1": 0, "GPU-10": 0, "5": 2} {
		inv := lit.Machine(masks{"CUDA_VISIBLE_DEVICES": mask}, lit.NVIDIA(), lit.AMD(1), lit.AMD(2))
		if got := Number(inv).Problems; len(got) != want {
			t.Errorf("%q: %v", mask, got)
		}
	}
}

// Whatever a variable holds, no two devices get one name.
func FuzzMasks(f *testing.F) {
	for i, seed := range []string{"0,1", "GPU-1,1", "0x2,,-1", `"1"`, "0.1", "level_zero:0;!*:gpu", "99999999999999999999"} {
		f.Add(uint(i), seed)
	}
	f.Fuzz(func(t *testing.T, which uint, value string) {
		variable := variables()[which%uint(len(variables()))]
		inv := lit.Machine(masks{variable: value}, lit.NVIDIA(), lit.NVIDIA(), lit.AMD(1), lit.AMD(2), lit.Intel(), lit.Intel())
		seen := map[device.DLPackName]bool{}
		for d := range Number(inv).All() {
			if name := d.Names.DLPack; name.Known() && seen[name] {
				t.Fatalf("%s=%q gives %s twice", variable, value, name)
			}
			seen[d.Names.DLPack] = true
		}
	})
}
