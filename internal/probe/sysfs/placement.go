//go:build unix

package sysfs

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
)

// readPlacement reads where a card sits: its NUMA node, its CPUs, its PCIe path and its hive.
func (s *scan) readPlacement(c *card) {
	numaNode := c.dir.read("numa_node")
	c.NUMANode, c.CPUs = parseNUMANode(numaNode), c.dir.read("local_cpulist")
	c.Topology.OneNode = numaNode == "-1" && s.root.read("sys/devices/system/node/online") == "0"

	steps := s.stepsTo(c.found.name)
	const hostBridgeAndRootPort, switchPorts = 2, 2
	if len(steps) >= hostBridgeAndRootPort+switchPorts && hasOwnSwitch(c) {
		steps = steps[:len(steps)-switchPorts]
	}
	if c.Kind == device.Integrated || isRealSlot(steps, c.dir) {
		c.Topology.PCIe = pathOf(steps)
	}

	if c.Vendor == device.AMD {
		s.placeAMD(c, numaNode != "")
	}
	for i := range c.Partitions {
		c.Partitions[i].NUMANode, c.Partitions[i].CPUs = c.NUMANode, c.CPUs
	}
}

// placeAMD adds what KFD knows of a card's place.
func (s *scan) placeAMD(c *card, hasNUMAFile bool) {
	var hive uint64
	if nodes := s.kfd.on(c.PCI); len(nodes) > 0 {
		hive = nodes[0].hive
		if !hasNUMAFile { // where that file says -1, KFD makes up node 0
			c.NUMANode = s.cpuNodeOf(nodes[0])
		}
	} else { // as when the device cgroup denies the card's KFD node
		hive = orZero(decimal(c.dir.read("xgmi_hive_info/xgmi_hive_id")))
	}
	if hive != 0 {
		c.Topology.Hive = strconv.FormatUint(hive, 16)
	}
}

// parseNUMANode gives nil for the kernel's -1, which means that the firmware does not say.
func parseNUMANode(text string) *int {
	if node, ok := small(text); ok {
		return &node
	}
	return nil
}

// stepsTo returns the steps of a function's device.PCIePath, or nothing if its directory is not in a PCI tree.
func (s *scan) stepsTo(function string) (steps []string) {
	directories := strings.Split(s.root.link(pciDevices+"/"+function), "/")
	for _, directory := range directories[:len(directories)-1] {
		bus, isNamedPCI := strings.CutPrefix(directory, "pci")
		_, isBus := device.ParsePCIAddr(bus + ":00.0")
		_, isBridge := device.ParsePCIAddr(directory)
		switch {
		case isNamedPCI && isBus:
			steps = []string{bus}
		case isBridge && steps != nil:
			steps = append(steps, directory[strings.LastIndexByte(directory, ':')+1:])
		default:
			steps = nil
		}
	}
	return steps
}

func pathOf(steps []string) device.PCIePath { return device.PCIePath(strings.Join(steps, "/")) }

// The vendors' IDs of the ports that hypervisors emulate.
const qemuPorts, vmwarePorts = "0x1b36", "0x15ad"

// isRealSlot reports whether the steps to a function tell how it is wired. A hypervisor puts a card straight on a
// host bridge, as does a copy of sysfs that lacks the bridges, or on any emulated port that is free. One that
// takes the trouble to add switches or NUMA nodes does so to describe the host.
func isRealSlot(steps []string, function dir) bool {
	hasRootPort, hasSwitch := len(steps) > 1, len(steps) > 2
	switch {
	case !hasRootPort:
		return false
	case hasSwitch:
		return true
	}
	vendor := function.read("../vendor")
	isEmulated := vendor == qemuPorts || vendor == vmwarePorts
	return !isEmulated || parseNUMANode(function.read("numa_node")) != nil
}

// readNICs returns the RDMA adapters on the PCI bus in address order.
func (s *scan) readNICs() (nics []device.NIC) {
	class := s.root.sub("sys/class/infiniband")
	defer class.close()
	names := class.list(".")
	addrs, isAdapter := map[string]device.PCIAddr{}, map[device.PCIAddr]bool{}
	for _, name := range names {
		function := path.Join(class.link(name), class.link(name+"/device"))
		if addr, ok := device.ParsePCIAddr(path.Base(function)); ok {
			addrs[name], isAdapter[addr] = addr, true
		}
	}
	for name, addr := range addrs {
		function := class.sub(name + "/device")
		// An adapter may have hundreds of virtual functions, which are all where it is.
		if parent, _ := device.ParsePCIAddr(function.linkName("physfn")); !isAdapter[parent] {
			nic := device.NIC{Name: name, PCI: addr, NUMANode: parseNUMANode(function.read("numa_node"))}
			if steps := s.stepsTo(addr.String()); isRealSlot(steps, function) {
				nic.PCIe = pathOf(steps)
			}
			nics = append(nics, nic)
		}
		function.close()
	}
	slices.SortFunc(nics, func(a, b device.NIC) int {
		return cmp.Or(cmp.Compare(a.PCI, b.PCI), cmp.Compare(a.Name, b.Name))
	})
	s.addPorts(nics)
	return nics
}
