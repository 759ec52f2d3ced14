//go:build unix

package testbed

import (
	"cmp"
	"fmt"
	"strconv"

	"devctl/internal/device"
)

func (t *tree) amdgpu(c *card) {
	if c.line["driver"] != "amdgpu" {
		return
	}
	used := c.int("mem") - c.int("free")
	gttUsed := used
	if c.has("gttused") {
		gttUsed = c.int("gttused")
	}
	for name, value := range map[string]int{
		"mem_info_vram_total":         c.int("mem") << 20,
		"mem_info_vram_used":          used << 20,
		"mem_info_gtt_total":          c.int("gtt") << 20,
		"mem_info_gtt_used":           gttUsed << 20,
		"gpu_busy_percent":            c.int("load"),
		"hwmon/hwmon0/temp1_input":    45000,
		"hwmon/hwmon0/power1_average": 35000000,
	} {
		t.file(c.dir+"/"+name, "%d", value)
	}
}

// kfd writes a node of KFD's topology for the card, or one for each of its partitions.
func (t *tree) kfd(c *card) {
	if c.line["driver"] != "amdgpu" || !c.has("gfx") || c.line["kfd"] == "none" {
		return
	}
	const nodes = "sys/class/kfd/kfd/topology/nodes/"
	addr, _ := device.ParsePCIAddr(c.line["pci"])
	parts := max(1, c.int("parts"))
	bank := cmp.Or(c.int("bank"), max(c.int("mem"), c.int("gtt")))
	t.file(nodes+"0/properties", "cpu_cores_count 16\nsimd_count 0")
	for i := range parts {
		node, render := fmt.Sprint(nodes, c.int("kfd")+i), c.int("render")+i
		t.file(node+"/properties",
			"simd_count 96\nlocation_id %d\ndomain %d\ndrm_render_minor %d\ngfx_target_version %s\nunique_id %s",
			int(addr&0xffff)|i, uint32(addr>>16), render, c.line["gfx"], cmp.Or(c.line["unique"], "0"))
		t.file(node+"/mem_banks/0/properties", "heap_type 1\nsize_in_bytes %d", bank<<20/parts)
		if c.has("not_passed") {
			continue
		}
		t.node("dri/renderD" + strconv.Itoa(render))
		if !c.has("nokfd") {
			t.node("kfd")
		}
	}
}
