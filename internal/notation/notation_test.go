package notation

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"devctl/internal/device"
	"devctl/internal/hint"
)

// textOf gives a random text for each type that has one.
var textOf = map[*nameType]func(*rand.Rand) string{
	pciType: func(r *rand.Rand) string {
		return device.NewPCIAddr(r.Uint32()>>r.IntN(32), r.Uint32N(256), r.Uint32N(32), r.Uint32N(8)).String()
	},
	vendorType:        func(r *rand.Rand) string { return string(device.Vendors()[r.IntN(len(device.Vendors()))]) },
	uuidType:          oneOf("GPU-%08x-1f", "MIG-%08x", "MIG-GPU-%x/1/0"),
	anyCode:           oneOf("2%d", "9%d"),
	nodeLink:          oneOf("pci-0000:%02x:00.0-render", "platform-%x.gpu-card"),
	idType:            oneOf("0000:0a:00.0/%d", "%d00000.gpu", "soc:gpu%d"),
	otherTasksGPU:     oneOf("/job:worker/task:%d"),
	otherTasksCPU:     oneOf("/replica:1%d"),
	otherProcessesGPU: oneOf("1%d"),
}

func oneOf(formats ...string) func(*rand.Rand) string {
	return func(r *rand.Rand) string { return fmt.Sprintf(formats[r.IntN(len(formats))], r.IntN(128)) }
}

// randomName returns a name as the notation writes it.
func randomName(r *rand.Rand, t *Notation) Name {
	for {
		nameTypes := t.Base().nameTypes
		n := nameTypes[r.IntN(len(nameTypes))].at(r.Int64N(128))
		if textOf[n.nameType] != nil {
			n.text = textOf[n.nameType](r)
		}
		if !strings.Contains(n.written, "#") || t == Torch && r.IntN(4) == 0 {
			n.Index = NoIndex
		}
		if t == CDI {
			n = cdiName(cdiVendor(n.nameType), oneOf("%d", "%d:0", "card%d", "GPU-%08x")(r))
		}
		if spelled, err := withoutMeaninglessID(n).spelled(t, n); err == nil {
			return spelled
		}
	}
}

func TestEveryNotationRoundTrips(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, notation := range All {
		for range 500 {
			want := randomName(r, notation)
			text := want.String()
			for _, typed := range []string{text, strings.ToUpper(text), strings.ToLower(text), "\ufeff '" + text + "'\r"} {
				got, err := Parse(typed, notation)
				if err == nil {
					got, err = got.spelled(notation, got)
				}
				if err != nil || got.nameType != want.nameType || !strings.EqualFold(got.String(), text) {
					t.Fatalf("%s: Parse(%q) = %v, %v; want %v", notation.Name, typed, got, err, want)
				}
				// An id and a task are looked up in any case, but have no usual one.
				if keepsCase := notation == ID || want.ambiguity == ambiguityOfTask; !keepsCase && got.String() != text {
					t.Fatalf("%s: %q is written %q, want %q", notation.Name, typed, got, text)
				}
			}
		}
	}
}

// A form that an earlier notation reads first could never be detected.
func TestEveryTypeIsDetectedAsItIsWritten(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, notation := range []*Notation{NVML, Vulkan, OpenCL, AMDSMI, DLPack, DLPackName, Wgpu, GGML, TensorFlow, JAX, DRM, CDI} {
		for range 200 {
			want := randomName(r, notation)
			if isAmbiguous(want.String()) {
				continue
			}
			if got, err := Parse(want.String(), nil); err != nil || got.Notation != notation.Base() || got.Type() != want.Type() {
				t.Fatalf("%s's %s is detected as %#v, %v", notation.Name, want, got, err)
			}
		}
	}
}

func TestDetection(t *testing.T) {
	for input, want := range map[string]string{
		"device(type='cuda', index=1)":           "torch cuda:1",
		`{"type":"cuda","index":1}`:              "torch cuda:1",
		"Xpu(2)":                                 "torch xpu:2",
		"Device { device_type: Cuda, index: 0 }": "torch cuda:0",
		"CUDA":                                   "torch cuda",
		"Meta":                                   "torch meta",
		"CUDA:1":                                 "dlpack 2:1",
		"ROCM:1":                                 "dlpack 10:1",
		"rocm:1":                                 "dlpack 10:1",
		"kDLCUDA":                                "dlpack 2:0",
		"cuda_host":                              "dlpack 3:0",
		"(<DLDeviceType.kDLCUDA: 2>, 1)":         "dlpack 2:1",
		"DLDevice { device_type: kDLTrn, device_id: 2147483647 }": "dlpack 18:2147483647",
		"device(type='rocm', index=0)":                            "dlpack 10:0",
		"(1, 5)":                                                  "dlpack 1:0",
		"(14, 3)":                                                 "dlpack 14:3",
		"WgpuDevice::DiscreteGpu(1)":                              "wgpu DiscreteGpu(1)",
		"DefaultDevice":                                           "wgpu BestAvailable",
		"Cpu":                                                     "wgpu Cpu",
		"virtual:0":                                               "wgpu VirtualGpu(0)",
		"c1:00.0":                                                 "pci 0000:c1:00.0",
		"pci-0000_c1_00_0":                                        "pci 0000:c1:00.0",
		"PCI:193@2:0:0":                                           "pci 0002:c1:00.0",
		"10000:01:00.0":                                           "pci 10000:01:00.0",
		"gpu-3F6C":                                                "uuid GPU-3f6c",
		"0000:0a:00.0/1":                                          "id 0000:0a:00.0/1",
		"3d00000.gpu":                                             "id 3d00000.gpu",
		"NVML:1":                                                  "nvml nvml:1",
		"vulkan:1":                                                "vulkan vulkan:1",
		"NVIDIA":                                                  "vendor nvidia",
	} {
		n, err := Parse(input, nil)
		if err != nil {
			t.Errorf("Parse(%q): %v", input, err)
		} else if got := n.Notation.Name + " " + n.String(); got != want {
			t.Errorf("Parse(%q) = %s, want %s", input, got, want)
		}
	}
	for _, input := range []string{
		"cuda:01", "(2, 2147483648)", "(<DLDeviceType.kDLCUDA: 10>, 0)", "DiscreteGpu", "10de:2684",
		"cuda:#", "cuda: 1", "3: 0", "None", "01:20.0", strings.Repeat(" ", MaxLength) + "cpu",
	} {
		if n, err := Parse(input, nil); err == nil {
			t.Errorf("Parse(%.40q) = %v, want an error", input, n)
		}
	}
}

func TestTorchAndDLPackRoundTrip(t *testing.T) {
	for _, vendor := range []device.Vendor{device.NVIDIA, device.AMD} {
		translator := Translator{Vendor: vendor}
		for _, typ := range []device.TorchType{"cuda", "xpu", "mps", "opencl", "maia", "privateuseone"} {
			for index := range int64(128) {
				want := torchName(typ, index)
				there, _ := translator.Translate(want, DLPack)
				if got, err := translator.Translate(there, Torch); got != want || err != nil {
					t.Fatalf("%v went to %v and came back as %v, %v", want, there, got, err)
				}
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"cuda:1", "(2, 1)", "Existing(Id(7))", "PCI:193@0:0:0", "PCI:0000:02:00", "GPU-3f",
		`{"type":{"variant":"Cpu"},"index":0}`, "cdua:-1", "0,1", "CUDA0: A (1 MiB, 1 MiB free)", "/job:a/task:1/gpu:0",
		"GpuDevice(id=0, process_index=1)", "by-path/platform-a.gpu-card", "amd.com/gpu=0", "[cuda:0, (2, 1)]", "\x1b[2J",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		if names, err := translatorFor(machines()["slices"], Auto).Read(nil, input, nil); err == nil && len(names) == 0 {
			t.Fatalf("%q is the list %v, %v", input, names, err)
		}
		n, err := Parse(input, nil)
		if err != nil {
			if message := err.Error() + hint.Of(err); len(message) > 1000 || message != device.Printable(message) {
				t.Fatalf("unsafe message %q", message)
			}
			return
		}
		if again, err := Parse(n.String(), n.Notation); err != nil || again.String() != n.String() {
			t.Fatalf("%q is written %q, which reads as %v, %v", input, n, again, err)
		}
		translator := translatorFor(&device.Inventory{}, Never)
		for _, to := range All {
			if out, err := translator.Translate(n, to); err == nil {
				if _, err := Parse(out.String(), to); err != nil {
					t.Fatalf("%q in %s is %q: %v", input, to.Name, out, err)
				}
			}
		}
	})
}

func TestBareIsOnlyTheNumber(t *testing.T) {
	for input, want := range map[string]string{
		"cuda:3": "3", "(10, 1)": "1", "DiscreteGpu(2)": "2", "nvml:0": "0",
		"cuda": "", "cpu:0": "", "(1, 0)": "", "0000:01:00.0": "", "GPU-3f6c": "", "amd": "",
	} {
		n, _ := Parse(input, nil)
		got, err := n.Bare()
		if refused := hint.Of(err) != ""; got != want || refused != (want == "") {
			t.Errorf("%s: Bare() = %q, %v; want %q", input, got, err, want)
		}
	}
}

func TestWhatIsPastedFromALogGetsAHint(t *testing.T) {
	for input, want := range map[string]string{
		"NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus.": `did you mean "0000:3b:00.0"?`,
		"10:15 amdgpu 0000:03:00.0: ring gfx timeout":                 `did you mean "0000:03:00.0"?`,
		"GPU 00000000:02:00.0":                                        `did you mean "0000:02:00.0"?`,
		"CUDA1 (NVIDIA GeForce RTX 4090)":                             `did you mean "CUDA1"?`,
		"found two devices, cuda:0 and cuda:1!":                       "names look like",
		"tensor([1.], device='cuda:3')":                               `did you mean "cuda:3"?`,
		`tensor([[1., 2.]], device="xpu:1", grad_fn=<AddBackward0>)`:  `did you mean "xpu:1"?`,
		"cuda:0 cuda:1":                  "join them with commas",
		"GPU 3":                          "nvml:3 for nvidia-smi's",
		"GPU3":                           "cuda:3 for torch's",
		"GPU[3]":                         "amd-smi:3 for AMD's",
		"[level_zero:gpu][level_zero:0]": "--fields name,level_zero",
	} {
		if _, err := Parse(input, nil); !strings.Contains(hint.Of(err), want) {
			t.Errorf("%s: the hint is %q, want %q", input, hint.Of(err), want)
		}
	}
}
