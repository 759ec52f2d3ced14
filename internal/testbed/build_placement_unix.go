//go:build unix

package testbed

import (
	"fmt"
	"os"
	"strings"
)

// These words of a GPU's line say where it sits:
//
//	path=15/01.0/00.0/02.0   the root bus, then the device and function of each bridge above the card
//	numa, cpus               its numa_node and local_cpulist
//	hive                     KFD's hive_id
//	nic=NAME                 an RDMA adapter on the same NUMA node,
//	                         at another port of the card's switch or host bridge
//	nicpath                  that adapter's path, if it is elsewhere
//	nicports=400,down        its ports: the rate in Gb/s of one that is active, down, or stuck if a read never returns
//
// and one of the host's: numa, the nodes that are online.
func (t *tree) placement(c *card) {
	t.affinity(c.dir, c.line)
	if c.host.has("numa") {
		t.file("sys/devices/system/node/online", "%s", c.host["numa"])
	}
	if c.has("hive") {
		t.hive(c)
	}
	if c.has("nic") {
		t.nic(c)
	}
}

func (t *tree) affinity(dir string, g line) {
	if g.has("numa") {
		t.file(dir+"/numa_node", "%s", g["numa"])
	}
	if g.has("cpus") {
		t.file(dir+"/local_cpulist", "%s", g["cpus"])
	}
}

// slot writes the bridges above a function, and returns the directory of the last.
// Without a path, the function has a slot of its own whose place is not known.
func (t *tree) slot(g line) (dir string) {
	const bridgeVendor = "0x1b21"
	if !g.has("path") {
		dir = "sys/devices/pci0000:00/slot-" + g["pci"]
		t.file(dir+"/vendor", bridgeVendor)
		return dir
	}
	steps := strings.Split(g["path"], "/")
	dir = "sys/devices/pci0000:" + steps[0]
	for _, bridge := range steps[1:] {
		dir += "/0000:" + steps[0] + ":" + bridge // real buses differ at each level, but nothing reads them
		t.file(dir+"/vendor", bridgeVendor)
	}
	return dir
}

// ownSwitch returns the directories of the two ports of a switch on the card.
func ownSwitch(slot string, g line) (up, down string) {
	if g.has("path") {
		return slot + "/0000:fe:00.0", slot + "/0000:fe:00.0/0000:ff:00.0"
	}
	return slot + "/up", slot + "/up/down"
}

// hive adds a line to each of the card's KFD nodes.
func (t *tree) hive(c *card) {
	for i := range max(1, c.int("parts")) {
		path := fmt.Sprintf("sys/class/kfd/kfd/topology/nodes/%d/properties", c.int("kfd")+i)
		properties, err := os.ReadFile(t.at(path))
		t.note(err)
		t.file(path, "%shive_id %s", properties, c.line["hive"])
	}
}

func (t *tree) nic(c *card) {
	adapter := line{"pci": strings.Replace(c.line["pci"], ":00.", ":01.", 1), "id": "15b3:1021", "class": "020700"}
	if c.has("nicpath") {
		adapter["path"] = c.line["nicpath"]
	} else if path := c.line["path"]; path != "" {
		adapter["path"] = path[:strings.LastIndexByte(path, '/')+1] + "1f.0"
	}
	dir := t.function(t.slot(adapter), adapter)
	t.affinity(dir, c.line)
	port := dir + "/infiniband/" + c.line["nic"]
	t.note(os.Symlink("../../../"+adapter["pci"], t.at(port+"/device")))
	t.link("sys/class/infiniband/"+c.line["nic"], port)
	for i, rate := range strings.FieldsFunc(c.line["nicports"], func(r rune) bool { return r == ',' }) {
		directory, state := fmt.Sprintf("%s/ports/%d", port, i+1), "4: ACTIVE"
		switch rate {
		case "stuck":
			t.trap(directory + "/state")
			continue
		case "down":
			state, rate = "1: DOWN", "10"
		}
		t.file(directory+"/state", "%s", state)
		t.file(directory+"/rate", "%s Gb/sec (4X NDR)", rate)
	}
}
