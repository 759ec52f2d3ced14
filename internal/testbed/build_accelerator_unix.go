//go:build unix

package testbed

import "strings"

// acceleratorNode writes the node of a device that is no GPU:
//
//	node=CLASS/NAME:PATH   its entry in the device's directory, and its path under dev; either may be empty
//	iommu=N                its IOMMU group
func (t *tree) acceleratorNode(c *card) {
	entry, path, _ := strings.Cut(c.line["node"], ":")
	if entry != "" {
		t.dir(c.dir + "/" + entry)
	}
	if path != "" && !c.has("not_passed") {
		t.node(path)
	}
	if c.has("iommu") {
		t.dir("sys/kernel/iommu_groups/" + c.line["iommu"])
		t.link(c.dir+"/iommu_group", "sys/kernel/iommu_groups/"+c.line["iommu"])
	}
}
