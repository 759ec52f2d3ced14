//go:build unix

package testbed

import (
	"cmp"
	"strconv"
)

func nvidiaInformation(c *card) string {
	return "proc/driver/nvidia/gpus/" + c.line["pci"] + "/information"
}

func (t *tree) nvidia(c *card) {
	if c.line["driver"] != "nvidia" {
		return
	}
	t.file("sys/module/nvidia/version", "%s", c.host["nvidia"])
	t.file(nvidiaInformation(c),
		"Model: \t\t %s\nGPU UUID: \t %s\nBus Location: \t %s\nDevice Minor: \t %s\nGPU Excluded:\t %s",
		c.text("name"), c.line["uuid"], c.line["pci"], c.line["minor"], cmp.Or(c.line["excluded"], "No"))
	if !c.has("nocaps") {
		instances := "proc/driver/nvidia/capabilities/gpu" + c.line["minor"] + "/mig"
		t.dir(instances)
		for i := range c.slices {
			t.dir(instances + "/gi" + strconv.Itoa(i+1))
		}
	}
	if !c.has("not_passed") {
		t.node("nvidiactl")
		t.node("nvidia" + c.line["minor"])
	}
}
