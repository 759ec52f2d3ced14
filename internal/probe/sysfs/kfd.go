//go:build unix

package sysfs

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"devctl/internal/device"
)

const kfdNodes = "sys/class/kfd/kfd/topology/nodes"

// kfdTopology is the GPU nodes of KFD, the kernel's side of ROCm, in node order.
type kfdTopology struct {
	nodes    []kfdNode
	cpuNodes []int
	denied   bool // the device cgroup keeps some nodes from being read
}

type kfdNode struct {
	number      int
	location    device.PCIAddr // with the partition's index in the function bits
	renderMinor int
	arch, uuid  string
	hive        uint64  // 0 without XGMI
	bank        *uint64 // the size of the memory that ROCm allocates from
}

func (s *scan) readKFD() (t kfdTopology) {
	nodes := s.root.sub(kfdNodes)
	defer nodes.close()
	for _, number := range numbered(nodes.list("."), "") {
		name := strconv.Itoa(number)
		properties, err := nodes.readErr(name + "/properties")
		if errors.Is(err, unix.EPERM) {
			t.denied = true
		}
		n, isGPU := parseKFDNode(number, properties)
		if !isGPU {
			if err == nil {
				t.cpuNodes = append(t.cpuNodes, number)
			}
			continue
		}
		if s.Detail >= device.DetailIdentity {
			n.bank = decimal(field(nodes.read(name+"/mem_banks/0/properties"), "size_in_bytes", ' '))
		}
		t.nodes = append(t.nodes, n)
	}
	return t
}

func parseKFDNode(number int, properties string) (n kfdNode, isGPU bool) {
	get := func(key string) uint64 { return orZero(decimal(field(properties, key, ' '))) }
	if get("simd_count") == 0 {
		return n, false
	}
	const minorBits = 1<<20 - 1
	location := uint32(get("location_id"))
	bus := location >> 8 & 0xff
	slot := location >> 3 & 0x1f
	function := location & 7
	n = kfdNode{
		number:      number,
		location:    device.NewPCIAddr(uint32(get("domain")), bus, slot, function),
		renderMinor: int(get("drm_render_minor") & minorBits),
		hive:        get("hive_id"),
	}
	if v := get("gfx_target_version"); v > 0 {
		n.arch = fmt.Sprintf("gfx%d%x%x", v/10000, v/100%100, v%100)
	}
	if id := get("unique_id"); id > 0 {
		n.uuid = fmt.Sprintf("GPU-%016x", id)
	}
	return n, true
}

// on returns the nodes at a PCI function, or in its slot if it is function 0.
func (t kfdTopology) on(addr device.PCIAddr) (nodes []kfdNode) {
	for _, n := range t.nodes {
		if n.location == addr || n.location.Slot() == addr {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// cpuNodeOf returns the CPU node to which KFD links a GPU, or nil. KFD numbers these as the kernel does NUMA nodes.
func (s *scan) cpuNodeOf(gpu kfdNode) *int {
	if len(s.kfd.cpuNodes) < 2 { // it has a node 0 even where the firmware names none
		return nil
	}
	links := s.root.sub(kfdNodes + "/" + strconv.Itoa(gpu.number) + "/io_links")
	defer links.close()
	for _, number := range numbered(links.list("."), "") {
		to, ok := small(field(links.read(strconv.Itoa(number)+"/properties"), "node_to", ' '))
		if ok && slices.Contains(s.kfd.cpuNodes, to) {
			return &to
		}
	}
	return nil
}
