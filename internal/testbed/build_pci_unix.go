//go:build unix

package testbed

import (
	"cmp"
	"encoding/binary"
	"strconv"
	"strings"
)

// function writes what every PCI function has, which is also what lspci reads.
func (t *tree) function(parent string, g line) (dir string) {
	dir = parent + "/" + g["pci"]
	class := g["class"]
	vendor, dev, _ := strings.Cut(g["id"], ":")
	for name, value := range map[string]string{
		"vendor": vendor, "device": dev, "class": class, "revision": cmp.Or(g["revision"], "01"),
		"subsystem_vendor": vendor, "subsystem_device": "0000",
	} {
		t.file(dir+"/"+name, "0x%s", value)
	}
	t.file(dir+"/irq", "0")
	t.file(dir+"/resource", "")
	t.file(dir+"/modalias", "pci:v0000%sd0000%ssv0000%[1]ssd00000000bc%[3]ssc%si00",
		strings.ToUpper(vendor), strings.ToUpper(dev), class[:2], class[2:4])
	ids, _ := strconv.ParseUint(dev+vendor, 16, 32)
	t.file(dir+"/config", "%s", append(binary.LittleEndian.AppendUint32(nil, uint32(ids)), make([]byte, 60)...))
	t.file(dir+"/uevent", "PCI_CLASS=%s\nPCI_ID=%s", strings.TrimLeft(class, "0"), strings.ToUpper(g["id"]))
	t.link("sys/bus/pci/devices/"+g["pci"], dir)
	t.bind(dir, "pci", g["driver"])
	return dir
}

// pciCard writes the card's function, in a slot of its own.
func (t *tree) pciCard(c *card) {
	slot := t.slot(c.line)
	if c.has("switch") { // the card's own, behind which the GPU reports a false link
		up, down := ownSwitch(slot, c.line)
		t.file(up+"/vendor", "0x%s", c.line["id"][:4])
		t.file(down+"/vendor", "0x%s", c.line["id"][:4])
		if vendor, model, hasIDs := strings.Cut(c.line["switch"], ":"); hasIDs {
			t.file(down+"/vendor", "0x%s", vendor)
			t.file(down+"/device", "0x%s", model)
		}
		c.dir = t.function(down, c.line)
		t.pcie(c.dir, down, line{"lanes": "1/1/1", "gen": "2.5/2.5/2.5"})
		t.pcie(up, slot, c.line)
	} else {
		c.dir = t.function(slot, c.line)
		t.pcie(c.dir, slot, c.line)
	}
	t.file(c.dir+"/power/runtime_status", "active")
	t.file(c.dir+"/boot_vga", "%d", c.int("boot"))
	if c.has("physfn") {
		t.link(c.dir+"/physfn", "sys/bus/pci/devices/"+c.line["physfn"])
	}
	if c.has("fallen") {
		t.file(c.dir+"/config", "%s", strings.Repeat("\xff", 64))
	}
}

// pcie writes a link's files: lanes and gen are current/card's/slot's.
func (t *tree) pcie(dir, slot string, g line) {
	lanes := strings.Split(cmp.Or(g["lanes"], "16/16/16"), "/")
	gen := strings.Split(cmp.Or(g["gen"], "16/16/16"), "/")
	for i, file := range []string{dir + "/current_link_", dir + "/max_link_", slot + "/max_link_"} {
		t.file(file+"width", "%s", lanes[i])
		t.file(file+"speed", "%s GT/s PCIe", gen[i])
	}
}
