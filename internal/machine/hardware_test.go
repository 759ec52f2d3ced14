//go:build unix

package machine

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"devctl/internal/device"
	"devctl/internal/testbed"
)

// files maps paths under a root to what they hold.
type files map[string]string

func (f files) write(t *testing.T, root string) {
	t.Helper()
	for name, text := range f {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// alarms gives each warning and error as the card's place, the severity and the code, and "unusable" if it is.
func alarms(inv *device.Inventory) string {
	var all []string
	for i, d := range inv.Devices {
		for _, f := range inv.Findings {
			if f.Device != d.ID || f.Severity == device.Info {
				continue
			}
			text := fmt.Sprint(i, " ", f.Severity, " ", f.Code)
			if d.State == device.Unusable {
				text += " unusable"
			}
			all = append(all, text)
		}
	}
	return strings.Join(all, ", ")
}

func kernelLog(lines ...string) files {
	var records []string
	for i, line := range lines {
		records = append(records, fmt.Sprintf("4,%d,%d,-;%s", i, i*1e6, line))
	}
	return files{"dev/kmsg": strings.Join(records, "\n")}
}

const (
	firstCard = "sys/bus/pci/devices/0000:01:00.0/"
	amdLine   = "amdgpu 0000:01:00.0: amdgpu: "
)

type hardwareCase struct {
	spec  string
	files files
	want  string
}

func testHardware(t *testing.T, cases map[string]hardwareCase) {
	for title, c := range cases {
		root := testbed.Root(t, c.spec)
		c.files.write(t, root)
		if got := alarms(load(t, root, nil, nil)); got != c.want {
			t.Errorf("%s: got %q, want %q", title, got, c.want)
		}
	}
}

func TestHeat(t *testing.T) {
	testHardware(t, map[string]hardwareCase{
		"a junction past its limit":    {spec: "mi300x temps=junction:109:100,mem:70:105", want: "0 error overheating"},
		"a partitioned card":           {spec: "mi300x parts=2 temps=junction:109:100", want: "0 error overheating"},
		"memory at its limit":          {spec: "mi300x temps=junction:80:100,mem:95:95", want: "0 error overheating"},
		"a hot card within its limit":  {spec: "rx7900 temps=junction:109:110"},
		"very hot, with no limit":      {spec: "mi300x temps=junction:109", want: "0 error overheating"},
		"warm, with a limit of zero":   {spec: "mi300x temps=junction:90:0"},
		"a reading that is no reading": {spec: "rx7900 temps=edge:511:100"},
		"an Arc's package":             {spec: "b580 temps=pkg:101:100", want: "0 error overheating"},
		"slowed by heat":               {spec: "mi210 throttle=36", want: "0 error throttled"},
		"slowed by a hot regulator":    {spec: "rx7900 throttle=44", want: "0 error throttled"},
		"limits of power and current":  {spec: "mi210 throttle=0,1,16"},
		"RDNA 3's permanent hot spot":  {spec: "rx7900 throttle=36"},
		"RDNA 2's cold hot spot":       {spec: "rx7900 gfx=100300 throttle=36 temps=junction:50:110"},
		"a hot spot within its limit":  {spec: "rx7900 gfx=100300 throttle=36 temps=junction:108:110"},
		"too hot, and slowed":          {spec: "mi210 throttle=36 temps=junction:101:100", want: "0 error overheating, 0 error throttled"},
		"an Arc slowed by heat":        {spec: "b580 throttle=thermal", want: "0 error throttled"},
		"an Arc at its power limit":    {spec: "b580 throttle=pl1,pl2"},
		"a processor slowed by heat":   {spec: "irisxe throttle=prochot", want: "0 warning throttled"},
	})
}

func TestTemperatureIsKnownWithoutTemp1(t *testing.T) {
	d := load(t, testbed.Root(t, "mi300x temps=junction:61:100,mem:50:105"), nil, nil).Devices[0]
	if d.Usage.Celsius == nil || *d.Usage.Celsius != 61 {
		t.Errorf("got %+v", d.Usage)
	}
}

func TestAMDErrorCounts(t *testing.T) {
	const broken = "0 error memory-errors unusable"
	testHardware(t, map[string]hardwareCase{
		"uncorrected in memory":        {spec: "mi300x ras=umc:12", want: broken},
		"uncorrected elsewhere":        {spec: "mi300x ras=umc:0,gfx:1", want: "0 error needs-reset unusable"},
		"only corrected":               {spec: "mi300x ras=umc:0,gfx:0 badpages=RR"},
		"deferred":                     {"mi300x", files{firstCard + "ras/umc_err_count": "ue: 0\nce: 0\nde: 37"}, "0 warning memory-errors"},
		"none deferred":                {"mi300x", files{firstCard + "ras/umc_err_count": "ue: 0\nce: 9\nde: 0"}, ""},
		"too many bad pages":           {"mi300x", kernelLog(amdLine + "Saved bad pages 176 reaches threshold value 128"), broken},
		"many resets":                  {"mi300x", kernelLog(slices.Repeat([]string{amdLine + "GPU reset(1) succeeded!"}, 10)...), "0 warning kernel-log"},
		"it failed to wake":            {"mi210", files{firstCard + "power/runtime_status": "error"}, "0 error unresponsive unusable"},
		"in memory and elsewhere":      {spec: "mi300x ras=umc:1,gfx:1", want: "0 error needs-reset unusable, " + broken},
		"a page waits":                 {spec: "mi300x badpages=RP", want: "0 error memory-errors"},
		"a failure ends a long list":   {spec: "mi300x badpages=" + strings.Repeat("R", 300) + "F", want: "0 warning memory-errors"},
		"xgmi_error is never read":     {spec: "mi300x ras=umc:0 stuck=xgmi_error"},
		"a sleeping card is not woken": {spec: "mi210 ras=umc:0 asleep=1 stuck=ras/umc_err_count"},
	})
}

func TestAMDSerialNumberAndVBIOS(t *testing.T) {
	root := testbed.Root(t, "mi300x")
	files{firstCard + "serial_number": "692251001124", firstCard + "vbios_version": "113-M3000100-102"}.write(t, root)
	if d := load(t, root, nil, nil).Devices[0]; d.Serial != "692251001124" || d.VBIOS != "113-M3000100-102" {
		t.Errorf("got %q and %q", d.Serial, d.VBIOS)
	}
}

func TestPCIeErrors(t *testing.T) {
	testHardware(t, map[string]hardwareCase{
		"fatal on the card":           {spec: "h100 aer=1/0/0\nh100", want: "0 error pcie-errors"},
		"fatal only in the root port": {spec: "h100\nh100 rootaer=1/0/0", want: "1 error pcie-errors"},
		"above the card's own switch": {spec: "rx7900 switch=1 portaer=1/0/0", want: "0 error pcie-errors"},
		"non-fatal":                   {spec: "h100 aer=0/2/0 rootaer=0/2/0", want: "0 warning pcie-errors"},
		"a flood of corrected ones":   {spec: "h100 aer=0/0/50000", want: "0 warning pcie-errors"},
		"as many in a month":          {spec: "h100 aer=0/0/50000\nhost uptime=2592000"},
		"a few corrected ones":        {spec: "h100 aer=0/0/12 portaer=0/0/3 rootaer=0/0/15"},
	})
}

// A GPU and a network card are behind one switch.
func TestErrorsOfASharedPort(t *testing.T) {
	const (
		port    = "sys/devices/pci0000:00/0000:00:01.0/"
		up      = port + "0000:01:00.0/"
		gpu     = up + "0000:02:00.0/0000:03:00.0/"
		nic     = up + "0000:02:01.0/0000:04:00.0/"
		counted = "TOTAL_ERR_FATAL 1"
	)
	for title, c := range map[string]hardwareCase{
		"nothing says whose":     {files: files{nic + "class": "0x020000"}, want: "0 warning pcie-errors"},
		"the network card's":     {files: files{nic + "class": "0x020000", nic + "aer_dev_fatal": counted}},
		"the GPU's":              {files: files{nic + "class": "0x020000", gpu + "aer_dev_fatal": counted}, want: "0 error pcie-errors"},
		"the other slot is free": {want: "0 error pcie-errors"},
	} {
		root := t.TempDir()
		c.files.write(t, root)
		files{
			port + "vendor": "0x8086", up + "vendor": "0x1000", up + "0000:02:00.0/vendor": "0x1000",
			up + "0000:02:01.0/class": "0x060400", port + "aer_rootport_total_err_fatal": "1",
			gpu + "uevent":                "DRIVER=nvidia\nPCI_CLASS=30200\nPCI_ID=10DE:2330",
			"sys/bus/pci/devices/ignored": "",
		}.write(t, root)
		if err := os.Symlink("../../../../"+filepath.Clean(gpu), root+"/sys/bus/pci/devices/0000:03:00.0"); err != nil {
			t.Fatal(err)
		}
		if got := alarms(load(t, root, nil, nil)); got != c.want {
			t.Errorf("%s: got %q, want %q", title, got, c.want)
		}
	}
}

func TestKernelLog(t *testing.T) {
	const (
		two      = "h100 copies=2"
		xid      = "NVRM: Xid (PCI:0000:02:00): "
		reload   = "NVRM: loading NVIDIA UNIX x86_64 Kernel Module  580.65.06"
		unplaced = "[drm:amdgpu_device_fw_loading [amdgpu]] *ERROR* resume of IP block <psp> failed -62"
		stopped  = "0 error kernel-log unusable"
	)
	testHardware(t, map[string]hardwareCase{
		"a double-bit error":     {two, kernelLog(xid + "48, pid=7, name=python, DBE"), "1 error kernel-log unusable"},
		"off the bus":            {two, kernelLog(xid + "79, GPU has fallen off the bus."), "1 error lost unusable"},
		"a program's fault":      {two, kernelLog(xid+"13, pid=7, name=a, Graphics Exception", xid+"31, MMU Fault"), ""},
		"before a reload":        {two, kernelLog(xid+"79, GPU has fallen off the bus.", reload), ""},
		"written by a user":      {two, files{"dev/kmsg": "12,0,0,-;" + xid + "79, GPU has fallen off the bus."}, ""},
		"a failed AMD reset":     {"mi210", kernelLog("amdgpu 0000:01:00.0: amdgpu: GPU reset(2) failed"), stopped},
		"a wedged Intel card":    {"b580", kernelLog("xe 0000:01:00.0: [drm] *ERROR* CRITICAL: Xe has declared device 0000:01:00.0 as wedged."), stopped},
		"an unnamed card of two": {"rx7900\n780m", kernelLog(unplaced), "0 warning kernel-log, 1 warning kernel-log"},
		"which was then reset":   {"rx7900\n780m", kernelLog(unplaced, amdLine+"GPU reset(1) succeeded!"), ""},
		"a switch": {
			two, kernelLog("nvidia-nvswitch0: SXid (PCI:0000:a9:00.0): 20034, Fatal, Link 30 LTSSM Fault Up"),
			"0 error kernel-log, 1 error kernel-log",
		},
	})
}

func TestALogThatIsNotWholeIsNamed(t *testing.T) {
	remove := func(root string) { _ = os.Remove(root + "/dev/kmsg") }
	holding := func(text string) func(string) {
		return func(root string) { files{"dev/kmsg": text}.write(t, root) }
	}
	for title, c := range map[string]struct {
		spec    string
		prepare func(root string)
		want    string
	}{
		"whole":         {"h100", holding("5,0,0,-;Linux version 6.12"), ""},
		"wrapped":       {"h100", holding("6,90210,5,-;eth0: up"), "the start of the kernel log"},
		"missing":       {"h100", remove, "the kernel log"},
		"dmesg's text":  {"h100", holding("[    0.000000] Linux version 6.12"), "the kernel log"},
		"/dev/null":     {"h100", func(root string) { remove(root); _ = os.Symlink("/dev/null", root+"/dev/kmsg") }, "the kernel log"},
		"with no cards": {"bmc", remove, ""},
	} {
		root := testbed.Root(t, c.spec)
		c.prepare(root)
		got := ""
		for _, u := range load(t, root, nil, nil).Unchecked {
			if strings.Contains(u.What, "kernel log") && !u.Failed {
				got += u.What
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", title, got, c.want)
		}
	}
}

func TestLinks(t *testing.T) {
	const (
		halved   = "rtx4090 lanes=8/16/16"
		degraded = "0 warning link-degraded"
		chassis  = "sys/class/dmi/id/chassis_type"
		battery  = "sys/class/power_supply/BAT0/"
	)
	testHardware(t, map[string]hardwareCase{
		"slow under load":                 {spec: "mi300x gen=2.5/32/32 load=99", want: degraded},
		"slow while idle":                 {spec: "mi300x gen=2.5/32/32"},
		"narrow and slow while idle":      {spec: "rtx4090 lanes=8/16/16 gen=2.5/16/16"},
		"unlike its idle identical card":  {spec: "rtx4090 lanes=8/16/16 gen=2.5/16/16\nrtx4090 gen=2.5/16/16", want: degraded},
		"a narrow slot among wide":        {spec: "h100 copies=3\nh100 lanes=8/16/8", want: "3 warning odd-card"},
		"a degraded link among wide":      {spec: "h100 lanes=8/16/16\nh100 copies=3", want: degraded},
		"all slots are narrow":            {spec: "h100 lanes=8/16/8 copies=4"},
		"one wide slot and one narrow":    {spec: "rtx3090\nrtx3090 lanes=4/16/4"},
		"another model is wider":          {spec: "h100 copies=3\nrtx3090 lanes=8/16/8"},
		"a notebook":                      {spec: halved, files: files{chassis: "10"}},
		"a battery":                       {spec: halved, files: files{battery + "type": "Battery"}},
		"a mouse's battery":               {halved, files{battery + "type": "Battery", battery + "scope": "Device"}, degraded},
		"a mobile model":                  {spec: halved + " name=NVIDIA+GeForce+RTX+4090+Laptop+GPU"},
		"one card in a desktop":           {halved, files{chassis: "3"}, degraded},
		"a desktop's x8 and x8":           {spec: halved + " copies=2", files: files{chassis: "3"}},
		"the same in a server":            {halved + " copies=2", files{chassis: "23"}, degraded + ", 1 warning link-degraded"},
		"a guest on x86":                  {spec: halved, files: files{"proc/cpuinfo": "flags\t\t: fpu hypervisor sse"}},
		"a guest's narrow identical card": {"h100 copies=3\nh100 lanes=4/16/16", files{"sys/class/dmi/id/sys_vendor": "QEMU"}, "3 warning odd-card"},
		"a guest on Arm":                  {spec: halved, files: files{"sys/class/dmi/id/sys_vendor": "QEMU"}},
	})
}

// The processor has given half of the card's lanes to another function of the same port.
func TestASplitPort(t *testing.T) {
	const bus = "sys/devices/pci0000:00/"
	const gpu = bus + "0000:00:01.0/0000:01:00.0/"
	for otherLanes, want := range map[string]string{"8": "", "4": "0 warning link-degraded"} {
		root := t.TempDir()
		files{
			gpu + "uevent": "DRIVER=nvidia\nPCI_CLASS=30000\nPCI_ID=10DE:2684", gpu + "../max_link_width": "16",
			gpu + "current_link_width": "8", gpu + "max_link_width": "16",
			bus + "0000:00:01.1/max_link_width": otherLanes, bus + "0000:00:01.1/0000:02:00.0/class": "0x010802",
			"sys/bus/pci/devices/ignored": "",
		}.write(t, root)
		if err := os.Symlink("../../../../"+filepath.Clean(gpu), root+"/sys/bus/pci/devices/0000:01:00.0"); err != nil {
			t.Fatal(err)
		}
		if got := alarms(load(t, root, nil, nil)); got != want {
			t.Errorf("beside x%s: got %q, want %q", otherLanes, got, want)
		}
	}
}

func TestAVirtualGPUCanBeLost(t *testing.T) {
	const virtio = "gpu id=1af4:1050 driver=virtio-pci virtio=child"
	testHardware(t, map[string]hardwareCase{
		"present": {spec: virtio},
		"gone":    {spec: virtio + " fallen=1", want: "0 error lost unusable"},
	})
}

func TestACardThatROCmLacksBesideItsIdenticalCards(t *testing.T) {
	testHardware(t, map[string]hardwareCase{
		"one of three": {spec: "rx7900 copies=2\nrx7900 kfd=none", want: "2 warning no-compute-driver"},
		"all of them":  {spec: "mi300x copies=2 kfd=none", want: "0 error cannot-compute unusable, 1 error cannot-compute unusable"},
		"a Radeon Pro VII, whose ID an Instinct shares": {spec: "gpu driver=amdgpu id=1002:66a1 mem=16368"},
	})
}

func TestOddOneAmongIdenticalCards(t *testing.T) {
	const odd = "7 warning odd-card"
	capped := func(card string, watts int) files {
		sensors := "sys/bus/pci/devices/" + card + "/hwmon/hwmon0/"
		return files{sensors + "power1_cap": fmt.Sprint(watts * 1_000_000), sensors + "power1_cap_default": "750000000"}
	}
	oneCapped := capped("0000:01:00.0", 750)
	maps.Copy(oneCapped, capped("0000:02:00.0", 500))
	testHardware(t, map[string]hardwareCase{
		"a slot of an older generation": {spec: "mi300x copies=7 gen=32/32/32\nmi300x gen=8/32/8 load=99", want: odd},
		"a link that fell back":         {spec: "mi300x copies=7 gen=32/32/32\nmi300x gen=8/32/32 load=99", want: "7 warning link-degraded"},
		"outside the hive":              {spec: "mi300x copies=7 hive=5\nmi300x", want: odd},
		"in a hive of its own":          {spec: "mi300x copies=7 hive=5\nmi300x hive=6", want: odd},
		"outside one of two hives":      {spec: "mi210 copies=4 hive=5\nmi210 copies=3 hive=6\nmi210", want: odd},
		"two hives":                     {spec: "mi210 copies=4 hive=5\nmi210 copies=4 hive=6"},
		"a bridged pair and a third":    {spec: "mi210 copies=2 hive=5\nmi210"},
		"a power cap":                   {"mi300x copies=2", oneCapped, "1 warning odd-card"},
	})
}

// A machine runs one NVIDIA driver, so the advice for one card must not stop another.
func TestACardThatNeedsAnotherDriver(t *testing.T) {
	const (
		b200  = "gpu id=10de:2901 driver=nvidia name=NVIDIA+B200 copies=8\n"
		gt710 = "gpu id=10de:128b driver= render=none\n"
		p400  = "gpu id=10de:1cb3 driver= render=none\n"
		open  = "host module=open"
	)
	for spec, want := range map[string]string{
		b200 + gt710 + open:     "info: .*another machine",
		b200 + p400 + open:      "info: .*another machine",
		"h100\n" + gt710 + open: "info: .*another machine",
		gt710 + open:            "error: install .*470",
		"h100\n" + p400 + open:  "error: install .*580",
		"gpu id=10de:1db1 driver=nvidia\ngpu id=10de:2901 driver= render=none\nhost module=proprietary": "error: .*another machine",
	} {
		var got []string
		for _, f := range load(t, testbed.Root(t, spec), nil, nil).Findings {
			got = append(got, fmt.Sprintf("%s: %s", f.Severity, f.Fix))
		}
		if len(got) != 1 || !regexp.MustCompile("^"+want).MatchString(got[0]) {
			t.Errorf("%q: got %q, want %q", spec, got, want)
		}
	}
}

func TestAdviceFitsTheCause(t *testing.T) {
	const (
		gpu      = " 0000:01:00.0: "
		unbound  = " driver= kfd=none render=none"
		noWaking = "nvidia" + gpu + "Unable to change power state from D3cold to D0, device inaccessible"
	)
	laptop := files{"sys/class/dmi/id/chassis_type": "10"}
	for title, c := range map[string]hardwareCase{
		"no firmware": {
			"mi210" + unbound, kernelLog("amdgpu" + gpu + "Direct firmware load for amdgpu/a.bin failed with error -2"),
			"no-driver: .*amdgpu/a.bin.* => .*linux-firmware",
		},
		"an old kernel": {
			"b580" + unbound, kernelLog("xe" + gpu + "Your graphics device e20b is not officially supported"),
			"no-driver: .* => install a newer kernel",
		},
		"Secure Boot": {
			"rtx4090" + unbound, kernelLog("Loading of unsigned module is rejected"), "no-driver: .* => .*mokutil",
		},
		"another module was refused": {
			"rtx4090" + unbound + "\nhost module=open", kernelLog("Loading of unsigned module is rejected"),
			"no-driver: .* => .*did not take it",
		},
		"it did not wake":             {"rtx4090 fallen=1", kernelLog(noWaking), "lost: .*D3cold.* => .*pcie_port_pm=off"},
		"it has woken since":          {"rtx4090", kernelLog(noWaking), "$"},
		"a lost card in a slot":       {"rtx4090 fallen=1", nil, "lost: .* => .*reseat"},
		"a lost module":               {"h100 fallen=1", nil, "lost: .* => .*GPU board serviced if that does not help$"},
		"a module's narrow link":      {"mi300x lanes=8/16/16", nil, "link-degraded: .* => power the server off"},
		"a lost GPU in a laptop":      {"rtx4090 fallen=1", laptop, "lost: .* => .*have it serviced"},
		"a framebuffer driver's card": {"rtx4090 driver=nvidiafb", nil, "no-compute-driver: .*nvidiafb.* => .*blacklist"},
	} {
		root := testbed.Root(t, c.spec)
		c.files.write(t, root)
		got := ""
		for _, f := range load(t, root, nil, nil).Findings {
			got += fmt.Sprintf("%s: %s => %s", f.Code, f.Text, f.Fix)
		}
		if !regexp.MustCompile("^" + c.want).MatchString(got) {
			t.Errorf("%s: got %q, want %q", title, got, c.want)
		}
	}
}
