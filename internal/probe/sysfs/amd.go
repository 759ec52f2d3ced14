//go:build unix

package sysfs

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/probe/pciids"
	"devctl/internal/probe/source"
)

func isBoundAMD(c *card) bool { return c.Vendor == device.AMD && !c.Unbound }

func (s *scan) readAMD(c *card) {
	// A node at another function is a partition, unless that function is a virtual one.
	nodes := slices.DeleteFunc(s.kfd.on(c.PCI), func(n kfdNode) bool {
		return n.location != c.PCI && c.dir.exists("../"+n.location.String()+"/physfn")
	})
	if len(nodes) > 0 {
		c.Arch, c.UUID = nodes[0].arch, nodes[0].uuid
	}
	if c.Kind != device.Integrated && isAPU(c) {
		c.Kind, c.Memory.Unified = device.Integrated, true
	}
	if c.Driver == "amdgpu" {
		c.DriverVersion = s.root.read("sys/module/amdgpu/version") // only AMD's own build has one
	}
	switch {
	case len(nodes) == 0:
		if s.kfd.denied && c.Driver == "amdgpu" && !c.Nodes.Any(device.Missing, device.Denied) {
			c.Health.Add(device.FaultBlocked, "the device cgroup denies its KFD node")
		}
	case len(nodes) == 1 && nodes[0].location == c.PCI:
		s.attachKFDNode(&c.Reading, nodes[0])
	default:
		s.partitionAMD(c, nodes)
	}
	c.bank = c.Memory.Total
}

func (s *scan) attachKFDNode(d *source.Reading, n kfdNode) {
	d.KFDNode = new(n.number)
	d.UUID = n.uuid
	d.Memory.Total = n.bank
	if n.renderMinor > 0 {
		own := s.renderNode(n.renderMinor)
		own.labels.Card = d.Labels.Card
		d.Nodes, d.Labels = own.render, own.labels
	}
	d.Nodes = append(device.Nodes{s.node(device.KFDNode)}, d.Nodes...)
	d.OpenTo = append(d.OpenTo, device.HIP)
}

func (s *scan) partitionAMD(c *card, nodes []kfdNode) {
	c.Nodes = nil
	var total uint64
	for i, n := range nodes {
		index := cmp.Or(n.location.Function(), i) // older kernels give every partition function 0
		p := source.Reading{ID: strconv.Itoa(index), Partition: device.ComputePartition}
		s.attachKFDNode(&p, n)
		c.Partitions = append(c.Partitions, p)
		total += orZero(n.bank)
	}
	if total > 0 && !s.kfd.denied {
		c.Memory.Total = &total
	}
}

var apuArchs = []string{"gfx902", "gfx909", "gfx90c", "gfx1013", "gfx1033", "gfx1035", "gfx1036", "gfx1103"}

// isAPU catches integrated GPUs whose IDs are newer than the table. Only they have a northbridge voltage.
func isAPU(c *card) bool {
	hasAPUCore := slices.Contains(apuArchs, c.Arch) || strings.HasPrefix(c.Arch, "gfx115")
	return hasAPUCore || c.dir.read(hwmon(c.dir)+"in1_label") == "vddnb"
}

func isAMD(c *card) bool { return c.Vendor == device.AMD && isGPU(c) }

// readAMDProduct names the product by its revision, since one device ID covers several.
func (s *scan) readAMDProduct(c *card) {
	revision, ok := hex(c.dir.read("revision"))
	if !ok {
		return
	}
	if name := pciids.AMDProduct(c.deviceID, revision); name != "" {
		c.Name = name
		return
	}
	// The machine's own copy of libdrm's list may be newer than the built-in one.
	_, rest, _ := strings.Cut(s.amdgpuIDs(), fmt.Sprintf("\n%04X,\t%02X,\t", c.deviceID, revision))
	listed, _, _ := strings.Cut(rest, "\n")
	c.Name = cmp.Or(pciids.ExactAMDName(listed), c.Name)
}

// askAMDName takes the name that a server board carries.
func (*scan) askAMDName(c *card) {
	c.Name = cmp.Or(c.Vendor.Model(c.ask(c.dir, "product_name")), c.Name)
}

func (s *scan) readAMDGPUIDs() string { return s.root.readAll("usr/share/libdrm/amdgpu.ids") }
