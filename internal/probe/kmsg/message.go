package kmsg

import (
	"bytes"
	"fmt"
	"strings"

	"devctl/internal/device"
)

// message is what one record says: that something befell a card, or that its driver has taken a step.
type message struct {
	vendor  device.Vendor  // empty if any vendor's card may be meant
	addr    device.PCIAddr // none if all of the vendor's cards are
	effect  device.LogEffect
	meaning string

	ofStart       bool // the effect is why a driver did not start the card
	whileStarting bool // the driver will yet say that it has started
	progress      progress
	isFullReset   bool // of the whole card, and not of one program's queue
}

// isNews leaves out a line that says nothing of a card, or that would end the events of cards which it does not name.
func (m message) isNews() bool {
	isModuleLoad := m.progress == started && m.vendor != ""
	return m.effect != "" || m.progress != 0 && m.addr != 0 || isModuleLoad
}

func (m message) concerns(c Card) bool {
	isSameSlot := m.vendor == device.NVIDIA && m.addr == c.Addr.Slot() // an Xid leaves the function out
	return (m.vendor == "" || m.vendor == c.Vendor) && (m.addr == 0 || m.addr == c.Addr || isSameSlot)
}

// speakers tell by a record's start who wrote it. Further on, text may be a process's name or a path.
var speakers = []struct {
	prefix string
	vendor device.Vendor
	read   func(rest string) message
}{
	{"NVRM: Xid (", device.NVIDIA, readXid},
	{"NVRM: ", device.NVIDIA, nvidiaPhrases.read},
	{"nvidia-nvswitch", device.NVIDIA, readNVSwitch},
	{"nvidia", device.NVIDIA, startFailures.read},
	{"amdgpu", device.AMD, readAMD},
	{"[drm:", device.AMD, amdPhrases.read}, // as older kernels write most of amdgpu's errors
	{"i915", device.Intel, intelPhrases.read},
	{"xe ", device.Intel, intelPhrases.read},
	{"xe:", device.Intel, startFailures.read},
	{"[drm] Initialized ", "", readDriverStart},
	{"pci ", "", pciPhrases.read},
	// The kernel does not name a module that it refuses. It is taken for NVIDIA's, since the others come signed.
	{"Loading of ", device.NVIDIA, refusals.read},
	{"Lockdown: ", device.NVIDIA, refusals.read},
}

func interpret(text []byte) message {
	for _, s := range speakers {
		if rest, ok := bytes.CutPrefix(text, []byte(s.prefix)); ok {
			m := s.read(string(rest))
			m.vendor = s.vendor
			return m
		}
	}
	return message{}
}

// firstAddress returns the card that a line is about, if it names one.
func firstAddress(text string) device.PCIAddr {
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, `\x0a`, " ")) {
		if addr, ok := device.ParsePCIAddr(strings.TrimRight(word, "):")); ok {
			return addr
		}
	}
	return 0
}

func readAMD(text string) message {
	// These words are short enough to be a process's name, so they count only directly after the address.
	_, said, _ := strings.Cut(text, ": ")
	var number int
	var outcome string
	if _, err := fmt.Sscanf(strings.TrimPrefix(said, "amdgpu: "), "GPU reset(%d) %s", &number, &outcome); err != nil {
		return amdPhrases.read(text)
	}
	m := failedReset
	if strings.HasPrefix(outcome, "succeeded") {
		m = message{progress: wasReset, isFullReset: true}
	}
	m.addr = firstAddress(text)
	return m
}

// readDriverStart reads "amdgpu 3.57.0 for 0000:03:00.0 on minor 1".
func readDriverStart(text string) message {
	if strings.HasPrefix(text, "nvidia-drm") { // which only adds to a driver that is running
		return message{}
	}
	return message{addr: firstAddress(text), progress: started}
}
