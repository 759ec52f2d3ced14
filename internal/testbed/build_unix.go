//go:build unix

package testbed

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"devctl/internal/device"
)

func (l line) text(key string) string { return strings.ReplaceAll(l[key], "+", " ") }

// tree writes files and remembers what went wrong.
type tree struct {
	root string
	err  error
}

func (t *tree) at(path string) string {
	path = filepath.Join(t.root, path)
	t.err = errors.Join(t.err, os.MkdirAll(filepath.Dir(path), 0o755))
	return path
}

func (t *tree) file(path string, format string, args ...any) {
	t.err = errors.Join(t.err, os.WriteFile(t.at(path), fmt.Appendf(nil, format+"\n", args...), 0o644))
}

func (t *tree) link(path, target string) {
	relative, _ := filepath.Rel(filepath.Dir(path), target)
	t.err = errors.Join(t.err, os.Symlink(relative, t.at(path)))
}

// trap makes a file whose reader waits for ever.
func (t *tree) trap(path string) {
	_ = os.Remove(t.at(path))
	t.err = errors.Join(t.err, unix.Mkfifo(t.at(path), 0o644))
}

func (t *tree) node(path string) {
	t.file("dev/"+path, "")
	t.err = errors.Join(t.err, os.Chmod(t.at("dev/"+path), 0o666))
}

// Build writes the machine's sys, proc and dev under root, and the spec as root/spec.
func (s Spec) Build(root string) error {
	t := &tree{root: root}
	t.file("spec", "%s", s)
	t.file("etc/hostname", "%s", s.host["name"])
	t.file("proc/meminfo", "MemTotal: %d kB\nMemAvailable: %d kB", s.host.int("ram")<<20, s.host.int("ram")*3<<18)
	t.file("proc/cpuinfo", "processor\t: 0\nmodel name\t: %s", cmp.Or(s.host.text("cpu"), "Made-up CPU"))
	t.at("proc/driver/x")
	t.at("sys/bus/pci/drivers/x")
	t.node("null")
	if !s.host.has("container") {
		t.node("kmsg")
	}
	for name := range strings.FieldsFuncSeq(s.host["nodes"], func(r rune) bool { return r == ',' }) {
		t.node(name)
	}
	for i := range s.host.int("filler") {
		t.function("sys/devices/pci0001:00", fmt.Sprintf("0001:%02x:%02x.%d", i>>5, i>>3&3, i&7), "8086:09a2", "088000", "")
	}
	for _, g := range s.gpus {
		switch {
		case g.has("nofiles"):
		case g.has("platform"):
			dir := "sys/devices/platform/" + g["platform"]
			t.file(dir+"/uevent", "DRIVER=%s\nOF_COMPATIBLE_0=%s", g["driver"], g["compatible"])
			t.link("sys/bus/platform/devices/"+g["platform"], dir)
		default:
			s.card(t, g)
		}
	}
	return t.err
}

// function writes what every PCI function has, which is also what lspci reads.
func (t *tree) function(parent, addr, id, class, driver string) (dir string) {
	dir = parent + "/" + addr
	vendor, dev, _ := strings.Cut(id, ":")
	for name, value := range map[string]string{"vendor": vendor, "device": dev, "class": class, "revision": "01", "subsystem_vendor": vendor, "subsystem_device": "0000"} {
		t.file(dir+"/"+name, "0x%s", value)
	}
	t.file(dir+"/irq", "0")
	t.file(dir+"/resource", "")
	t.file(dir+"/modalias", "pci:v0000%sd0000%ssv0000%[1]ssd00000000bc%[3]ssc%si00", strings.ToUpper(vendor), strings.ToUpper(dev), class[:2], class[2:4])
	ids, _ := strconv.ParseUint(dev+vendor, 16, 32)
	t.file(dir+"/config", "%s", append(binary.LittleEndian.AppendUint32(nil, uint32(ids)), make([]byte, 60)...))
	t.file(dir+"/uevent", "PCI_CLASS=%s\nPCI_ID=%s", strings.TrimLeft(class, "0"), strings.ToUpper(id))
	t.link("sys/bus/pci/devices/"+addr, dir)
	if driver != "" {
		t.at("sys/bus/pci/drivers/" + driver + "/x")
		t.link(dir+"/driver", "sys/bus/pci/drivers/"+driver)
	}
	return dir
}

// pcie writes a link's files: lanes and gen are current/card's/slot's.
func (t *tree) pcie(dir, slot string, g line) {
	lanes, gen := strings.Split(cmp.Or(g["lanes"], "16/16/16"), "/"), strings.Split(cmp.Or(g["gen"], "16/16/16"), "/")
	for i, file := range []string{dir + "/current_link_", dir + "/max_link_", slot + "/max_link_"} {
		t.file(file+"width", "%s", lanes[i])
		t.file(file+"speed", "%s GT/s PCIe", gen[i])
	}
}

func (s Spec) card(t *tree, g line) {
	slot := "sys/devices/pci0000:00/slot-" + g["pci"]
	t.file(slot+"/vendor", "0x1b21")
	parent := slot
	if g.has("switch") { // the card's own, behind which the GPU reports a false link
		parent += "/up/down"
		t.file(slot+"/up/vendor", "0x%s", g["id"][:4])
		t.file(parent+"/vendor", "0x%s", g["id"][:4])
	}
	dir := t.function(parent, g["pci"], g["id"], g["class"], g["driver"])
	if g.has("switch") {
		t.pcie(dir, parent, line{"lanes": "1/1/1", "gen": "2.5/2.5/2.5"})
		t.pcie(slot+"/up", slot, g)
	} else {
		t.pcie(dir, slot, g)
	}
	t.file(dir+"/power/runtime_status", "active")
	t.file(dir+"/boot_vga", "%d", g.int("boot"))
	if g.has("physfn") {
		t.link(dir+"/physfn", "sys/bus/pci/devices/"+g["physfn"])
	}
	if g.has("fallen") {
		t.file(dir+"/config", "%s", strings.Repeat("\xff", 64))
	}
	if g["driver"] != "" && g["driver"] != "vfio-pci" && g["render"] != "none" {
		t.file(dir+"/drm/renderD"+g["render"]+"/dev", "226:%s", g["render"])
		t.link(dir+"/drm/card"+g["render"]+"/device", dir)
		t.link("sys/class/drm/card"+g["render"], dir+"/drm/card"+g["render"])
		if !g.has("withheld") {
			t.node("dri/renderD" + g["render"])
		}
	}
	switch g["driver"] {
	case "nvidia":
		s.nvidia(t, g)
	case "amdgpu":
		amdgpu(t, dir, g)
	}
	if g.has("stuck") {
		t.trap(dir + "/" + g["stuck"])
	}
	if g.has("asleep") {
		t.file(dir+"/power/runtime_status", "suspended")
		for _, name := range []string{"config", "current_link_width", "current_link_speed", "max_link_width", "gpu_busy_percent", "hwmon/hwmon0/temp1_input"} {
			t.trap(dir + "/" + name)
		}
		if g["driver"] == "nvidia" {
			t.trap("proc/driver/nvidia/gpus/" + g["pci"] + "/information")
		}
	}
}

func (s Spec) nvidia(t *tree, g line) {
	t.file("sys/module/nvidia/version", "%s", s.host["nvidia"])
	t.file("proc/driver/nvidia/gpus/"+g["pci"]+"/information", "Model: \t\t %s\nGPU UUID: \t %s\nBus Location: \t %s\nDevice Minor: \t %s\nGPU Excluded:\t %s",
		g.text("name"), g["uuid"], g["pci"], g["minor"], cmp.Or(g["excluded"], "No"))
	if !g.has("withheld") {
		t.node("nvidiactl")
		t.node("nvidia" + g["minor"])
	}
}

func amdgpu(t *tree, dir string, g line) {
	used := (g.int("mem") - g.int("free")) << 20
	for name, value := range map[string]int{
		"mem_info_vram_total": g.int("mem") << 20, "mem_info_vram_used": used, "mem_info_gtt_total": g.int("gtt") << 20, "mem_info_gtt_used": used,
		"gpu_busy_percent": g.int("load"), "hwmon/hwmon0/temp1_input": 45000, "hwmon/hwmon0/power1_average": 35000000,
	} {
		t.file(dir+"/"+name, "%d", value)
	}
	if !g.has("gfx") || g["kfd"] == "none" {
		return
	}
	addr, _ := device.ParsePCIAddr(g["pci"])
	parts := max(1, g.int("parts"))
	t.file("sys/class/kfd/kfd/topology/nodes/0/properties", "cpu_cores_count 16\nsimd_count 0")
	for i := range parts {
		node := fmt.Sprintf("sys/class/kfd/kfd/topology/nodes/%d/", g.int("kfd")+i)
		t.file(node+"properties", "simd_count 96\nlocation_id %d\ndomain %d\ndrm_render_minor %d\ngfx_target_version %s\nunique_id %s",
			int(addr&0xffff)|i, uint32(addr>>16), g.int("render")+i, g["gfx"], cmp.Or(g["unique"], "0"))
		t.file(node+"mem_banks/0/properties", "heap_type 1\nsize_in_bytes %d", max(g.int("mem"), g.int("gtt"))<<20/parts)
		if !g.has("withheld") {
			t.node("dri/renderD" + strconv.Itoa(g.int("render")+i))
			if !g.has("nokfd") {
				t.node("kfd")
			}
		}
	}
}
