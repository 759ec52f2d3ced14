package health

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"devctl/internal/device"
	"devctl/internal/stack"
	lit "devctl/internal/testbed/literal"
)

// expectFindings holds all findings, as lines of "severity code: text => fix", to a pattern. An empty one means none.
func expectFindings(t *testing.T, title string, facts *device.Inventory, want string) {
	t.Helper()
	var lines []string
	for _, f := range Explain(stack.Number(Judge(facts))).Findings {
		lines = append(lines, fmt.Sprintf("%s %s: %s => %s", f.Severity, f.Code, f.Text, f.Fix))
	}
	got := strings.Join(lines, "\n")
	if (got == "") != (want == "") || !regexp.MustCompile("^"+want).MatchString(got) {
		t.Errorf("%s: got %q, want %q", title, got, want)
	}
}

func arch(name string) lit.Change { return func(d *device.Device) { d.Arch = name } }

func TestCUDABuildsAndCards(t *testing.T) {
	const (
		gtx680, k80, gtx1080, v100, t4 = 0x1180, 0x102d, 0x1b80, 0x1db4, 0x1eb8
		rtx3090, rtx5090, b200, b300   = 0x2204, 0x2b85, 0x2901, 0x3182
		misfit                         = "warning torch-build: .*"
	)
	for _, c := range []struct {
		id                                   uint32
		arch, version, toolkit, driver, want string
	}{
		{rtx5090, "sm_120", "2.7.1+cu118", "11.8", "570.1", misfit + `\(sm_120\) => install .*/cu128$`},
		{rtx5090, "", "2.6.0+cu124", "12.4", "580.1", misfit + "/cu128$"},
		{rtx5090, "sm_120", "2.9.0+cu130", "13.0", "570.1", misfit + "nothing newer than CUDA 12 => install .*/cu128$"},
		{rtx5090, "sm_120", "2.9.0+cpu", "", "570.1", misfit + "/cu128$"},
		{rtx5090, "sm_120", "2.7.0+cu128", "12.8", "570.1", ""},
		{rtx5090, "sm_120", "2.6.0a0+git1234", "12.6", "570.1", misfit + "only if it holds PTX.*/cu128$"},
		{rtx5090, "sm_120", "2.8.0", "12.9", "570.1", ""}, // its list is not known
		{b200, "sm_100", "2.9.0+cu126", "12.6", "580.1", misfit + "/cu128$"},
		{b300, "sm_103", "2.9.0+cu126", "12.6", "575.1", misfit + "=> update the driver to 580 .*/cu130$"},
		{gtx1080, "sm_61", "2.8.0+cu128", "12.8", "580.1", misfit + "/cu126$"},
		{gtx1080, "sm_61", "2.9.0", "13.0", "580.1", misfit + "/cu126$"},
		{gtx1080, "sm_61", "2.9.0+cu130", "13.0", "470.1", misfit + "=> install .*/cu118$"},
		{gtx1080, "sm_61", "2.9.0", "12.9", "580.1", ""},
		{gtx1080, "sm_61", "2.9.0+cu126", "12.6", "580.1", ""},
		{v100, "sm_70", "2.7.1+cu128", "12.8", "580.1", misfit + "/cu126$"},
		{v100, "sm_70", "2.10.0+cu128", "12.8", "580.1", ""},
		{v100, "sm_70", "2.11.0+cu128", "12.8", "580.1", misfit + "/cu126$"},
		{k80, "sm_37", "2.4.0+cu121", "12.1", "470.1", misfit + "=> install .*/cu118$"},
		{gtx680, "sm_30", "2.4.0+cu118", "11.8", "470.1", misfit + "=> none of torch's"},
		{rtx3090, "sm_86", "1.12.1+cu102", "10.2", "580.1", misfit + "/cu126$"},
		{t4, "sm_70", "2.9.0+cu130", "13.0", "580.1", ""}, // the chip is newer than what is reported
		{rtx3090, "sm_60", "2.9.0+cu130", "13.0", "580.1", ""},
		{0x7777, "", "2.4.0+cu118", "11.8", "580.1", ""},
	} {
		inv := lit.Machine(nil, lit.NVIDIA(lit.Model(c.id), arch(c.arch), func(d *device.Device) { d.DriverVersion = c.driver }))
		inv.Torch = &device.Build{Version: c.version, Toolkit: c.toolkit}
		if c.toolkit != "" {
			inv.Torch.Vendor = device.NVIDIA
		}
		expectFindings(t, fmt.Sprintf("%x with %s", c.id, c.version), inv, c.want)
	}
}

func TestROCmBuildsAndCards(t *testing.T) {
	const misfit = "warning torch-build: .*"
	radeon := func(node int, target string) device.Device { return lit.AMD(node, arch(target)) }
	apu := func(node int) device.Device { return lit.AMD(node, arch("gfx1103"), lit.Kind(device.Integrated)) }
	for title, c := range map[string]struct {
		cards          cards
		override, want string
	}{
		"listed":             {cards{radeon(1, "gfx1100")}, "", ""},
		"too new":            {cards{radeon(1, "gfx1201")}, "", misfit + "/rocm6.4$"},
		"too old":            {cards{radeon(1, "gfx803")}, "", misfit + "=> none of torch's"},
		"a sibling":          {cards{radeon(1, "gfx1031")}, "", misfit + "=> set HSA_OVERRIDE_GFX_VERSION=10.3.0"},
		"overridden":         {cards{radeon(1, "gfx1031")}, "10.3.0", ""},
		"to an unlisted one": {cards{radeon(1, "gfx1100")}, "11.0.2", misfit + "gfx1102.* => unset HSA_OVERRIDE_GFX_VERSION$"},
		"to another family":  {cards{radeon(1, "gfx1201")}, "11.0.0", misfit + "=> unset .*, then install"},
		"beside another sort": {cards{radeon(1, "gfx1100"), radeon(2, "gfx1032")}, "",
			"info torch-build: .*HSA_OVERRIDE_GFX_VERSION_2=10.3.0"},
		"only an APU":           {cards{apu(1)}, "", "info torch-build: .*=> install a ROCm build"},
		"an APU after a card":   {cards{radeon(1, "gfx1100"), apu(2)}, "", "info torch-build"},
		"an APU that is cuda:0": {cards{apu(1), radeon(2, "gfx1100")}, "", misfit + "default, cuda:0 => start jobs with"},
	} {
		inv := lit.Machine(nil, c.cards...)
		inv.Torch = &device.Build{
			Version: "2.5.1+rocm6.2", Vendor: device.AMD, Archs: []string{"gfx1030", "gfx1100", "gfx90a:xnack-"},
			Overrides: map[string]string{device.GFXOverride: c.override},
		}
		expectFindings(t, title, inv, c.want)
		if c.override == "" {
			inv.Torch.Archs = nil
			expectFindings(t, title+", with no list", inv, "")
		}
	}
}

func TestWhatTorchSaw(t *testing.T) {
	first, second := device.SeenGPU{UUID: "10"}, device.SeenGPU{UUID: "20"}
	at := func(bus uint32) device.SeenGPU { return device.SeenGPU{PCI: device.NewPCIAddr(0, bus, 0, 0)} }
	for title, c := range map[string]struct {
		gpus        []device.SeenGPU
		archs, want string
	}{
		"the same":            {[]device.SeenGPU{first, second}, "sm_80 sm_90a", ""},
		"by address":          {[]device.SeenGPU{at(1), at(2)}, "sm_70 compute_70", ""},
		"with no identity":    {[]device.SeenGPU{{}, {}}, "", ""},
		"too few":             {[]device.SeenGPU{first}, "", "warning torch-view: .*sees 1 of the GPUs, where devctl sees 2"},
		"too many":            {[]device.SeenGPU{first, second, {}}, "", "warning torch-view: .*sees 3 of the GPUs"},
		"swapped":             {[]device.SeenGPU{second, first}, "", "warning torch-view: it should be cuda:0, .* GPU-20"},
		"swapped, by address": {[]device.SeenGPU{at(2), at(1)}, "", "warning torch-view: .* 0000:02:00.0"},
		"with no kernels":     {[]device.SeenGPU{first, second}, "sm_80 sm_86", "warning torch-build: .*sm_90"},
	} {
		inv := lit.Machine(nil, lit.NVIDIA(), lit.NVIDIA())
		inv.Torch = &device.Build{
			Version: "2.9.0", Vendor: device.NVIDIA, Toolkit: "12.8", Archs: strings.Fields(c.archs),
			View: &device.View{Python: "python", Imported: true, GPUs: c.gpus},
		}
		expectFindings(t, title, inv, c.want)
	}
}

func TestMinorVersionsOfCUDACountBefore11(t *testing.T) {
	for _, c := range []struct{ toolkit, driver, want string }{
		{"10.1", "10.0", "warning torch-build: .*nothing newer than CUDA 10.0 => update the driver"},
		{"10.1", "10.2", ""},
		{"11.8", "11.2", ""},
	} {
		inv := lit.Machine(nil, lit.NVIDIA(lit.Model(0x1c30), arch("sm_61")))
		inv.Probes = []device.Probe{{Name: device.NVML, Status: device.OK, CUDAVersion: c.driver}}
		inv.Torch = &device.Build{Version: "1.4.0", Vendor: device.NVIDIA, Toolkit: c.toolkit}
		expectFindings(t, c.toolkit+" on "+c.driver, inv, c.want)
	}
}

func TestWhatIsKnownOfABuild(t *testing.T) {
	const gtx680, gtx1080, rtx4090, rtx5090, unlisted = 0x1180, 0x1b80, 0x2684, 0x2b85, 0x7777
	cuda := func(version, toolkit string, archs ...string) *device.Build {
		return &device.Build{Version: version, Vendor: device.NVIDIA, Toolkit: toolkit, Archs: archs}
	}
	cpu := &device.Build{Version: "1"}
	flawed := &device.Build{Version: "1", Vendor: device.NVIDIA, Toolkit: "12", Flaw: "its plug-in is old"}
	for title, c := range map[string]struct {
		device.Frameworks
		id                  uint32
		arch, os, driver    string
		findings, unchecked string
	}{
		"a wheel that is known":  {Frameworks: device.Frameworks{Torch: cuda("2.9.0+cu128", "12.8")}},
		"another's build":        {Frameworks: device.Frameworks{Torch: cuda("2.9.0", "12.9")}, unchecked: "torch"},
		"a wheel of a later day": {Frameworks: device.Frameworks{Torch: cuda("3.0.0+cu140", "14.0")}, unchecked: "torch"},
		"a card of a later day":  {Frameworks: device.Frameworks{Torch: cuda("2.9.0+cu130", "13.0")}, id: unlisted, arch: "sm_130", unchecked: "torch"},
		"Thor":                   {Frameworks: device.Frameworks{Torch: cuda("2.9.0+cu130", "13.0")}, id: unlisted, arch: "sm_110", unchecked: "torch"},
		"Orin from CUDA 13.2 on": {Frameworks: device.Frameworks{Torch: cuda("2.12.0+cu132", "13.2")}, id: unlisted, arch: "sm_87", unchecked: "torch"},
		"Orin with its own list": {Frameworks: device.Frameworks{Torch: cuda("2.8.0", "12.6", "sm_87")}, id: unlisted, arch: "sm_87"},
		"Orin with a server's": {Frameworks: device.Frameworks{Torch: cuda("2.8.0", "12.6", "sm_80", "sm_86")}, id: unlisted, arch: "sm_87",
			findings: "warning torch-build: .*=> install NVIDIA's own"},

		"JAX and TensorFlow": {Frameworks: device.Frameworks{JAX: cuda("1", "12"), TensorFlow: cuda("2", "12.5", "compute_80")},
			id: rtx5090, arch: "sm_120", unchecked: "JAX TensorFlow"},
		"a plug-in of another release": {Frameworks: device.Frameworks{JAX: flawed}, findings: `warning jax-build: .*is old => .*jax\[cuda12\]'$`},
		"CUDA 13 on an older driver": {Frameworks: device.Frameworks{JAX: cuda("1", "13")}, driver: "575.172.08",
			findings: `warning jax-build: .*newer than CUDA 12 => uninstall jax-cuda13-plugin .*jax\[cuda12\]`},
		"CUDA 13 on Pascal": {Frameworks: device.Frameworks{JAX: cuda("1", "13")}, id: gtx1080, arch: "sm_61", driver: "580.126.09",
			findings: `warning jax-build: .*no kernels .*jax\[cuda12\]`},
		"too old a driver": {Frameworks: device.Frameworks{JAX: cpu}, driver: "470.256.02", findings: "warning jax-build: .*=> update the driver to 525"},
		"too old a card":   {Frameworks: device.Frameworks{JAX: cpu}, id: gtx680, arch: "sm_30", findings: "warning jax-build: .*=> none of JAX's"},
		"Windows":          {Frameworks: device.Frameworks{TensorFlow: cpu}, os: "windows", findings: "warning tensorflow-build: .*=> run it in WSL 2"},
		"two CPU builds":   {Frameworks: device.Frameworks{Torch: cpu, JAX: cpu}, findings: "warning torch-build: .*\nwarning jax-build"},
		"one that works":   {Frameworks: device.Frameworks{Torch: cuda("2.9.0+cu128", "12.8"), TensorFlow: cpu}, findings: "info tensorflow-build: .*$"},
		"one that is flawed": {Frameworks: device.Frameworks{Torch: cpu, JAX: flawed},
			findings: "warning torch-build: .*\nwarning jax-build"},
	} {
		inv := lit.Machine(nil, lit.NVIDIA(lit.Model(cmp.Or(c.id, rtx4090)), arch(cmp.Or(c.arch, "sm_89")),
			func(d *device.Device) { d.DriverVersion = cmp.Or(c.driver, "580.126.09") }))
		inv.Frameworks, inv.OS = c.Frameworks, cmp.Or(c.os, "linux")
		expectFindings(t, title, inv, c.findings)
		var names []string
		for _, u := range uncheckedBuilds(Explain(stack.Number(Judge(inv)))) {
			names = append(names, strings.Fields(u.What)[1])
		}
		if got := strings.Join(names, " "); got != c.unchecked {
			t.Errorf("%s: %q is not checked, want %q", title, got, c.unchecked)
		}
	}
}

func TestTheCommandKeepsAPathOneWord(t *testing.T) {
	inv := lit.Machine(nil, lit.NVIDIA())
	inv.JAX = &device.Build{Version: "1", Installer: device.UVProject, Python: "/home/o'neil/my $(work)/.venv/bin/python"}
	expectFindings(t, "a uv project", inv, "warning .*"+regexp.QuoteMeta(`uv add --project '/home/o'\''neil/my $(work)' --upgrade-package jax 'jax[cuda12]'`))
}

func TestNixsOwnBuildFindsTheDriver(t *testing.T) {
	for path, want := range map[string]string{"/nix/store/abc-env/lib/torch": "", "/home/ada/.venv/lib/torch": "warning library-path"} {
		inv := lit.Machine(nil, lit.NVIDIA(lit.Reported(device.CUDA, 0)))
		inv.Probes = []device.Probe{{Name: device.CUDA, Status: device.OK, Directory: "/run/opengl-driver/lib"}}
		inv.Torch = &device.Build{Version: "2.9.0", Vendor: device.NVIDIA, Toolkit: "12.8", Path: path}
		expectFindings(t, path, inv, want)
		inv.Torch.View = &device.View{Imported: true, GPUs: []device.SeenGPU{{}}}
		expectFindings(t, path+", which has seen the GPU", inv, "")
	}
}

func TestAFrameworkThatSawNoGPUExcusesNoCPUBuild(t *testing.T) {
	inv := lit.Machine(nil, lit.NVIDIA())
	inv.Torch = &device.Build{Version: "2.9.0+cpu"}
	inv.TensorFlow = &device.Build{Version: "2.19.0", Vendor: device.NVIDIA}
	expectFindings(t, "not asked", inv, "info torch-build")
	inv.TensorFlow.View = &device.View{Imported: true}
	expectFindings(t, "asked", inv, "warning torch-build")
}
