//go:build unix

package testbed

import (
	"cmp"
	"fmt"
	"strings"
)

// card is a GPU while its files are written.
type card struct {
	line
	host   line
	slices int    // of MIG
	dir    string // its directory in sysfs, set by the first step
}

// pciSteps write a PCI card's files in order. Each does nothing for a card without its words.
var pciSteps = []func(*tree, *card){
	(*tree).pciCard,
	(*tree).virtio,
	(*tree).pciDRM,
	(*tree).nvidia,
	(*tree).amdgpu,
	(*tree).kfd,
	(*tree).placement,
	(*tree).setup,
	(*tree).hardwareErrors,
	(*tree).processes,
	(*tree).acceleratorNode,
	(*tree).traps, // last, since they replace files
}

// platformSteps do the same for a device that is not on PCI.
var platformSteps = []func(*tree, *card){
	(*tree).platformDevice,
	(*tree).virtio,
	(*tree).platformDRM,
}

// Build writes the machine's sys, proc and dev under root, and the spec as root/spec.
func (s Spec) Build(root string) error {
	t := &tree{root: root}
	t.file("spec", "%s", s)
	t.host(s.host)
	for i, g := range s.gpus {
		if g.has("nofiles") {
			continue
		}
		steps := pciSteps
		if g.has("platform") {
			steps = platformSteps
		}
		c := &card{line: g, host: s.host}
		for _, slice := range s.slices {
			if slice.int("parent") == i {
				c.slices++
			}
		}
		for _, step := range steps {
			step(t, c)
		}
	}
	t.ordinaryUser(s.host)
	return t.err
}

func (t *tree) host(h line) {
	kB := h.int("ram") << 20
	t.file("etc/hostname", "%s", h["name"])
	t.file("proc/meminfo", "MemTotal: %d kB\nMemAvailable: %d kB", kB, kB/4*3)
	t.file("proc/cpuinfo", "processor\t: 0\nmodel name\t: %s", cmp.Or(h.text("cpu"), "Made-up CPU"))
	t.dir("proc/driver")
	t.dir("sys/bus/pci/drivers")
	t.node("null")
	if !h.has("container") {
		t.node("kmsg")
	}
	for name := range strings.FieldsFuncSeq(h["nodes"], func(r rune) bool { return r == ',' }) {
		t.node(name)
	}
	for i := range h.int("filler") {
		addr := fmt.Sprintf("0001:%02x:%02x.%d", i>>5, i>>3&3, i&7)
		t.function("sys/devices/pci0001:00", line{"pci": addr, "id": "8086:09a2", "class": "088000"})
	}
}

// traps turns the files that would hang, or wake a sleeping card, into ones whose reader waits for ever.
func (t *tree) traps(c *card) {
	if c.has("stuck") {
		t.trap(c.dir + "/" + c.line["stuck"])
	}
	if !c.has("asleep") {
		return
	}
	t.file(c.dir+"/power/runtime_status", "suspended")
	for _, name := range []string{
		"config", "current_link_width", "current_link_speed", "max_link_width",
		"gpu_busy_percent", "hwmon/hwmon0/temp1_input",
	} {
		t.trap(c.dir + "/" + name)
	}
	if c.line["driver"] == "nvidia" {
		t.trap(nvidiaInformation(c))
	}
}
