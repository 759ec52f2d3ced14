//go:build unix

package machine

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"devctl/internal/device"
	"devctl/internal/pick"
	"devctl/internal/stack"
	"devctl/internal/testbed"
)

// variables is a job's environment, under short names.
type variables map[string]string

var shortNames = strings.NewReplacer(
	"CUDA=", "CUDA_VISIBLE_DEVICES=", "HIP=", "HIP_VISIBLE_DEVICES=", "ROCR=", "ROCR_VISIBLE_DEVICES=",
	"ZE=", "ZE_AFFINITY_MASK=", "ORDINAL=", "GPU_DEVICE_ORDINAL=", "GGML=", "GGML_VK_VISIBLE_DEVICES=",
	"by-address", "CUDA_DEVICE_ORDER=PCI_BUS_ID",
)

func spelledOut(short string) []string { return strings.Fields(shortNames.Replace(short)) }

func (v variables) mask(name string) string { return v[name+"_VISIBLE_DEVICES"] }

func (v variables) masksDiffer() bool {
	return v.mask("CUDA") != "" && v.mask("HIP") != "" && v.mask("CUDA") != v.mask("HIP")
}

func areIntegers(mask string) bool {
	return mask == "" || !slices.ContainsFunc(strings.Split(mask, ","), func(entry string) bool {
		_, err := strconv.Atoi(entry)
		return err != nil
	})
}

// launcherRules is what each launcher demands of the variables. Accelerate passes them on as they are.
var launcherRules = []struct {
	launcher string
	vendor   device.Vendor // "" for both
	accepts  func(variables) bool
}{
	{"DeepSpeed, vLLM and SGLang", "", func(v variables) bool { return areIntegers(v.mask("CUDA")) }},
	{"vLLM, which looks entries up in NVML", device.NVIDIA, func(v variables) bool {
		return v["CUDA_DEVICE_ORDER"] == "PCI_BUS_ID"
	}},
	{"vLLM for ROCm", device.AMD, func(v variables) bool { return areIntegers(v.mask("HIP")) && !v.masksDiffer() }},
	{"Ray", device.AMD, func(v variables) bool {
		return v.mask("ROCR") == "" && v.mask("HIP") != "" && !v.masksDiffer()
	}},
	{"verl", "", func(v variables) bool {
		hasBothLayers := v.mask("ROCR") != "" && v.mask("HIP")+v.mask("CUDA") != ""
		return !hasBothLayers && !v.masksDiffer()
	}},
	{"torch for ROCm", device.AMD, func(v variables) bool {
		return v.mask("ROCR") == "" || strings.Count(v.mask("HIP"), ",") <= strings.Count(v.mask("ROCR"), ",")
	}},
}

const (
	slurm      = "CUDA=0,1 ROCR=0,1 ZE=0,1 ORDINAL=0,1"
	secondUUID = "GPU-a0100000-1111-2222-3333-444455556666"
)

type maskCase struct {
	machine   string // cards, with slashes between
	inherited string
	request   pick.Request
	want      string // every mask that the job has
}

// jobVariables returns a job's environment and the vendor of its devices.
func (c maskCase) jobVariables(t *testing.T) (variables, device.Vendor) {
	t.Helper()
	inherited := spelledOut(c.inherited)
	inv := loadUnder(t, testbed.Root(t, strings.Split(c.machine, " / ")...), inherited)
	c.request.Confine = true
	result, err := pick.Best(inv, c.request)
	if err != nil {
		t.Fatal(err)
	}
	confined, err := new(Machine).Confine(inv, result.Chosen, stack.NewLaunch("", "", inherited))
	if err != nil {
		t.Fatal(err)
	}
	environment := slices.DeleteFunc(stack.Apply(inherited, confined.Settings), func(entry string) bool {
		return strings.HasPrefix(entry, "CUBECL") || strings.HasPrefix(entry, stack.VendorVariable)
	})
	if slices.Sort(environment); !slices.Equal(environment, slices.Sorted(slices.Values(spelledOut(c.want)))) {
		t.Errorf("the job has %q, want %q", environment, spelledOut(c.want))
	}
	return stack.NewLaunch("", "", environment).Environment, result.Chosen[0].Vendor
}

var (
	two    = pick.Request{Count: 2}
	amd    = pick.Request{Vendor: device.AMD}
	nvidia = pick.Request{Vendor: device.NVIDIA}
	cpu    = pick.Request{Kinds: []device.Kind{device.CPU}}
)

func TestEveryLauncherAcceptsTheMasks(t *testing.T) {
	for name, c := range map[string]maskCase{
		"NVIDIA":                 {"h100 copies=4", "", two, "CUDA=0,1 by-address GGML=none"},
		"one card":               {"rtx4090 / irisxe", "", nvidia, "CUDA=0 by-address"},
		"inside indices":         {"h100 copies=4", "CUDA=3,2", two, "CUDA=3,2 by-address GGML=none"},
		"inside UUIDs":           {"rtx3090 / rtx4090", "CUDA=" + secondUUID, nvidia, "CUDA=1 by-address GGML=none"},
		"another order":          {"h100 copies=2", "CUDA_DEVICE_ORDER=FASTEST_FIRST", two, "CUDA=0,1 by-address"},
		"NVIDIA in a container":  {"host container=1 / h100 not_passed=1 / h100", "", nvidia, "CUDA=0 by-address"},
		"after a reserved card":  {"h100 driver=vfio-pci / h100", "", nvidia, "CUDA=0 by-address"},
		"NVIDIA under Slurm":     {"h100 copies=2", slurm, two, "CUDA=0,1 by-address ZE=0,1 ORDINAL=0,1"},
		"AMD":                    {"mi210 free=1 / mi210 unique=2 / mi210 free=1", "", amd, "HIP=1"},
		"inside ROCr's mask":     {"mi210 copies=4", "ROCR=3,1", two, "HIP=3,1 ORDINAL=3,1"},
		"inside both layers":     {"mi210 copies=4", "ROCR=3,1 HIP=1", amd, "HIP=1 ORDINAL=1"},
		"AMD inside CUDA's mask": {"mi210 copies=4", "CUDA=2", amd, "HIP=2"},
		"AMD inside a UUID":      {"mi210 / mi210 unique=2", "ROCR=GPU-0000000000000002", amd, "HIP=1 ORDINAL=1"},
		"AMD under Slurm":        {"mi210 free=1 / mi210", slurm, amd, "HIP=1 ZE=0,1 ORDINAL=1"},
		"AMD in a container":     {"host container=1 / mi210 not_passed=1 / mi210", "", amd, "HIP=0"},
		"partitions":             {"mi300x parts=4 unique=9", "HIP=3", amd, "HIP=3"},
		"NVIDIA beside AMD":      {"rx7900 / rtx4090", "", nvidia, "CUDA=0 by-address GGML=none"},
		"AMD beside NVIDIA":      {"rtx4090 / rx7900", "", amd, "HIP=0 GGML=none"},
		"mixed under Slurm":      {"h100 / mi210 free=1 / mi210", slurm, amd, "HIP=1 ZE=0,1 ORDINAL=1 GGML=none"},
	} {
		t.Run(name, func(t *testing.T) {
			job, vendor := c.jobVariables(t)
			for _, rule := range launcherRules {
				applies := rule.vendor == "" || rule.vendor == vendor
				if applies && !rule.accepts(job) {
					t.Errorf("%s would refuse %q", rule.launcher, job)
				}
			}
		})
	}
}

func TestTheRightCardComesBeforeAnyLauncher(t *testing.T) {
	for name, c := range map[string]maskCase{
		"after a fallen card": {"h100 fallen=1 / h100", "", nvidia, "CUDA=" + secondUUID + " GGML=none"},
		"under MPS": {
			"h100 copies=2", "CUDA=1 CUDA_MPS_PIPE_DIRECTORY=/mps", nvidia,
			"CUDA=" + secondUUID + " CUDA_MPS_PIPE_DIRECTORY=/mps GGML=none",
		},
		"after a very new GPU":    {"780m gfx=110502 / mi210 unique=2", "HIP=1", amd, "ROCR=GPU-0000000000000002"},
		"AMD's are not_passed":    {"h100 / mi210 copies=2", "ROCR=1", nvidia, "CUDA=0 by-address ROCR=1"},
		"NVIDIA's are not_passed": {"h100 copies=2 / mi210 copies=2", "CUDA=1 HIP=0", amd, "CUDA=1 HIP=0 GGML=none"},
		"the CPU":                 {"h100 / mi210 / b580", "", cpu, "CUDA= HIP=-1 ZE=-1 GGML=none"},
	} {
		t.Run(name, func(t *testing.T) { c.jobVariables(t) })
	}
}

func TestAnInventoryThatLacksACardGivesNoIndex(t *testing.T) {
	inv := loadUnder(t, testbed.Root(t, "h100 copies=2"), nil)
	inv.Devices = inv.Devices[1:]
	confined, err := new(Machine).Confine(inv, []*device.Device{&inv.Devices[0]}, stack.Launch{})
	if err != nil || confined.Settings[0].Value != secondUUID {
		t.Errorf("got %v and %v, want the card's UUID", confined.Settings, err)
	}
}
