package kmsg

import (
	"fmt"
	"strings"
	"testing"

	"devctl/internal/device"
)

var cards = []Card{
	{device.NewPCIAddr(0, 1, 0, 0), device.NVIDIA},
	{device.NewPCIAddr(0, 2, 0, 0), device.AMD},
	{device.NewPCIAddr(0, 3, 0, 0), device.Intel},
}

const (
	xid  = "NVRM: Xid (PCI:0000:01:00): "
	amd  = "amdgpu 0000:02:00.0: amdgpu: "
	i915 = "i915 0000:03:00.0: [drm] "

	amdStarted    = "[drm] Initialized amdgpu 3.57.0 20150101 for 0000:02:00.0 on minor 1"
	i915Started   = "[drm] Initialized i915 1.6.0 for 0000:03:00.0 on minor 1"
	wedgedAtStart = i915 + "*ERROR* GT0: Failed to initialize GPU, declaring it wedged!\n" + i915Started
)

// examples has records' texts, one a line, and the effects on the cards.
var examples = []struct{ texts, want string }{
	{xid + "79, pid='<unknown>', name=<unknown>, GPU has fallen off the bus.", "0 lost"},
	{"NVRM: Xid (0000:01:00): 48, An uncorrectable double bit error", "0 memory"},
	{"NVRM: Xid (PCI:0000:01:00 GPU-I:05): 95, pid=7194, Uncontained", "0 memory"},
	{"NVRM: Xid (PCI:0000:01:00 GPU-I:05): 94, pid=7194, Contained", ""},
	{"NVRM: Xid (PCI:0000:07:00): 79, of a card that is not sought", ""},
	{"NVRM: GPU 0000:01:00.0: GPU has fallen off the bus.", "0 lost"},
	{"NVRM: GPU at PCI:0000:01:00 has fallen off the bus.", "0 lost"},
	{`NVRM: The NVIDIA GPU 0000:01:00.0\x0aNVRM: (PCI ID: 10de:26b5) installed in this system has\x0aNVRM: fallen off the bus`, "0 lost"},
	{xid + "13, pid=1, name=fallen off the bus, Graphics Exception", ""},
	{xid + "43, Ch 00000008\n" + xid + "45, Ch 00000010\n" + xid + "63, Row Remapper", ""},
	{xid + "109, pid=1, name=game, errorString CTX SWITCH TIMEOUT", "0 suspect"},
	{xid + "119, Timeout\n" + xid + "109, later and lighter", "0 stopped, 0 suspect"},
	{xid + "149, NETIR_INT  Fatal   XC0 i0 Link -1", "0 stopped"},
	{xid + "145, RLW_RXPIPE Nonfatal XC0 i0 Link 00", ""},
	{xid + "154, GPU recovery action changed from 0x0 (None) to 0x1 (GPU Reset Required)", "0 stopped"},
	{xid + "119, Timeout\n" + xid + "154, GPU recovery action changed from 0x1 (GPU Reset Required) to 0x0 (None)", ""},
	{xid + "79, gone\npci 0000:01:00.0: [10de:2330] type 00 class 0x030200", ""},
	{xid + "79, gone\n[drm] Initialized nvidia-drm 0.0.0 for 0000:01:00.0 on minor 1", "0 lost"},
	{amd + "GPU reset(1) failed\n" + amd + "Process GPU reset(2) succeeded! pid 7", "1 stopped"},
	{amd + "GPU reset(1) failed\n[drm] amdgpu: finishing device.\namdgpu: finishing device.", "1 stopped"},
	{"audit: type=1400 name=\"" + xid + "79, in a path\"", ""},
	{"nvidia-nvswitch0: SXid (PCI:0000:a9:00.0): 20034, Fatal, Link 30 LTSSM Fault Up", "0 switch"},
	{"nvidia-nvswitch3: SXid (PCI:0000:05:00.0): 12028, Non-fatal, Link 32 egress non-posted PRIV error", ""},
	{amd + "device lost from bus!\nNVRM: loading NVIDIA UNIX Open Kernel Module", "1 lost"},
	{amd + "ring gfx_0.0.0 timeout, but soft recovered", ""},
	{amd + "GPU reset begin!", "1 suspect"},
	{amd + "GPU reset begin!\n" + amd + "GPU reset(1) succeeded!", ""},
	{amd + "GPU reset succeeded, trying to resume\n" + amd + "GPU reset(1) failed", "1 stopped"},
	{"amdgpu 0000:02:00.0: GPU reset(1) failed", "1 stopped"},
	{amd + "GPU reset begin!. Source:  2\n" + amd + "GPU reset end with ret = -19", "1 suspect, 1 stopped"},
	{amd + "resume of IP block <smu> failed -5\n" + amd + "amdgpu_device_ip_resume failed (-5).", "1 stopped"},
	{"[drm:amdgpu_device_fw_loading [amdgpu]] *ERROR* resume of IP block <psp> failed -62", "1 stopped"},
	{amd + "MES failed to respond to msg=REMOVE_QUEUE", "1 suspect"},
	{amd + "MES failed to respond to msg=REMOVE_QUEUE\n" + amd + "GPU reset(1) succeeded!", ""},
	{amd + "Saved bad pages 176 reaches threshold value 128\n" + amd + "GPU reset(1) succeeded!", "1 worn-out"},
	{amd + "RAS records:120 exceeds 90% of threshold:128\n" + amdStarted, "1 worn"},
	{strings.Repeat(amd+"GPU reset(1) succeeded!\n", 9), ""},
	{amd + "GPU reset(10) succeeded!", ""},
	{amd + "MES(1) failed to respond to msg=REMOVE_QUEUE", "1 suspect"},
	{amd + "SMU: No response msg_reg: 1a resp_reg: 0", "1 suspect"},
	{amd + "MES(1) failed to respond to msg=RESET\n" + amd + "[drm] device wedged, but no recovery needed", ""},
	{strings.Repeat(amd+"GPU reset(1) succeeded!\n", 40), "1 resets"},

	// A driver says that it has started even after a failure. Only a start that follows an earlier one is a recovery.
	{amd + "GPU reset(1) failed\n" + amdStarted, "1 stopped"},
	{amdStarted + "\n" + amd + "GPU reset(1) failed\n" + amdStarted, ""},
	{amd + "GPU reset(1) failed\n" + amd + "amdgpu: finishing device.\n" + amdStarted, ""},
	{wedgedAtStart, "2 stopped"},
	{wedgedAtStart + "\n" + wedgedAtStart, "2 stopped"},
	{wedgedAtStart + "\n" + i915Started, ""},
	{"nvidia: probe of 0000:01:00.0 failed with error -1\nNVRM: loading NVIDIA UNIX Open Kernel Module", "0 not-started"},
	{"NVRM: The NVIDIA GPU 0000:01:00.0 has fallen off the bus and is not responding to commands.\nNVRM: loading NVIDIA UNIX Open Kernel Module", "0 lost"},

	{i915 + "GPU HANG: ecode 12:1:85dffffb, in game [7]\n" + i915 + "GT0: Resetting chip for stopped heartbeat on rcs0", ""},
	{i915 + "Resetting chip for stopped heartbeat on rcs0\n" + i915 + "*ERROR* Failed to reset chip", "2 stopped"},
	{i915 + "*ERROR* GT0: Failed to initialize GPU, declaring it wedged!", "2 stopped"},
	{"xe 0000:03:00.0: [drm] GT0: Engine reset: engine_class=rcs", ""},
	{"xe 0000:03:00.0: [drm] device wedged, but recovered through reset", ""},
	{"xe 0000:03:00.0: [drm] device wedged, needs recovery", "2 stopped"},

	{"NVRM: GPU 0000:01:00.0: RmInitAdapter failed! (0x62:0x65:1792)", "0 not-started"},
	{"nvidia 0000:01:00.0: can't change power state from D3cold to D0\nnvidia: probe of 0000:01:00.0 failed with error -1", "0 no-power"},
	{"pci 0000:01:00.0: Refused to change power state, currently in D0", ""},
	{"amdgpu: probe of 0000:02:00.0 failed with error -12", "1 not-started"},
	{"amdgpu 0000:02:00.0: Direct firmware load for amdgpu/a.bin failed with error -2", "1 no-firmware"},
	{"amdgpu 0000:02:00.0: firmware: failed to load a.bin (-2)\n[drm] Initialized amdgpu 3.57.0 for 0000:02:00.0 on minor 1", ""},
	{amd + "gfx9: Failed to load firmware \"a.bin\"\n" + amd + "finishing device.\namdgpu: probe of 0000:02:00.0 failed", "1 no-firmware"},
	{amd + "RAS records:200 exceed threshold:128\n" + amd + "finishing device.", "1 worn-out"},
	{strings.Repeat(amd+"GPU reset(1) succeeded!\n", 10) + amd + "finishing device.\n" + amdStarted, ""},
	{"xe 0000:03:00.0: probe with driver xe failed with error -105", "2 not-started"},
	{"i915 0000:03:00.0: Your graphics device 56c0 is not properly supported by i915 in this", "2 old-kernel"},
	{"Lockdown: modprobe: unsigned module loading is restricted; see man kernel_lockdown.7", "0 unsigned-module"},
	{"Lockdown: systemd-logind: hibernation is restricted; see man kernel_lockdown.7", ""},
	{"Loading of unsigned module is rejected\nNVRM: loading NVIDIA UNIX Open Kernel Module", ""},
}

func records(priority int, texts, lineEnd string) string {
	var b strings.Builder
	for i, text := range strings.Split(texts, "\n") {
		fmt.Fprintf(&b, "%d,%d,%d,-,caller=T1;%s%s SUBSYSTEM=pci%[5]s", priority, i, i*1e6, text, lineEnd)
	}
	return b.String()
}

func effects(t *testing.T, text string) string {
	t.Helper()
	log := New(cards)
	if err := log.Append(strings.NewReader(text)); err != nil {
		t.Fatal(err)
	}
	var all []string
	for i, c := range cards {
		events, ofStart := log.Against(c.Addr)
		for _, e := range append(events, ofStart) {
			if e.Effect == "" {
				continue
			}
			all = append(all, fmt.Sprint(i, " ", e.Effect))
			if len(e.Line) > 200 || strings.ContainsFunc(e.Line, device.Unsafe) {
				t.Errorf("the line %q is not fit to show", e.Line)
			}
		}
	}
	return strings.Join(all, ", ")
}

func TestEffects(t *testing.T) {
	for _, e := range examples {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			if got := effects(t, records(3, e.texts, lineEnd)); got != e.want {
				t.Errorf("%q: got %q, want %q", e.texts, got, e.want)
			}
		}
	}
}

func TestAProgramCanNeitherRaiseNorClearAnEvent(t *testing.T) {
	const userError = 1<<3 | 3
	fault := records(3, xid+"79, gone", "\n")
	for _, e := range examples {
		if got := effects(t, fault+records(userError, e.texts, "\n")); got != "0 lost" {
			t.Errorf("%q: got %q", e.texts, got)
		}
	}
}

func TestTheRestOfALongLineIsNoRecord(t *testing.T) {
	start := "12,0,0,-;"
	long := start + strings.Repeat("x", bufferSize-len(start)) + "3,1,1,-;" + xid + "79, gone\n"
	if got := effects(t, long+records(3, amd+"GPU reset(1) failed", "\n")); got != "1 stopped" {
		t.Errorf("got %q", got)
	}
}

func FuzzRead(f *testing.F) {
	for _, e := range examples {
		f.Add(records(3, e.texts, "\n"))
	}
	f.Add(records(3, xid+"48, name=\x1b[2J\u202e"+strings.Repeat("x", 300), "\n"))
	f.Fuzz(func(t *testing.T, text string) { effects(t, text) })
}

func BenchmarkRead(b *testing.B) {
	log := records(6, strings.Repeat("usb 1-1: new high-speed USB device number 2 using xhci_hcd\n", 10_000), "\n")
	for b.Loop() {
		_ = New(cards).Append(strings.NewReader(log))
	}
}
