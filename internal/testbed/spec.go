// Package testbed makes up machines for tests and benchmarks. One spec
// describes both the kernel's files, which Build writes, and what the fake
// driver libraries in fakes/ answer. A spec has a line for the host and one
// for each GPU, in the order of the libraries' lists:
//
//	host name=ws1 ram=64 nvidia=580.65.06
//	gpu pci=0000:01:00.0 id=10de:2684 driver=nvidia name=NVIDIA+GeForce+RTX+4090 mem=24576
//
// A GPU's line starts with gpu or with one of the models below, and a MIG slice's with mig. A plus sign in a value
// is a blank. These words shape the files; those that only a fake library reads are described in its source.
//
// The host:
//
//	name, cpu     the host's and the processor's name
//	ram           in GiB, of which three quarters are available
//	nvidia        the version of NVIDIA's kernel module
//	container     dev is not the host's own
//	user=NAME     an ordinary user runs the commands; see build_user_unix.go
//	nodes=a,b     further files in dev
//	filler=N      N PCI functions that are no GPU
//
// Any GPU:
//
//	copies=N      the line stands for N GPUs
//	driver        the kernel driver; empty for none
//	render        the render node's minor, or none
//	not_passed    its nodes are missing from dev
//	nofiles       only the libraries know it
//	virtio        where a virtio GPU has drm: child or transport; or unbound, without virtio_gpu
//
// On PCI:
//
//	pci, id, class, revision   its address; vendor:device, class and revision in hex
//	lanes, gen    the link's width and GT/s, each as current/card's/slot's
//	switch        the card holds a PCIe switch, whose lower port has the card's vendor, or the given vendor:device
//	boot=1        the firmware's display
//	physfn        the parent's address, of a virtual function
//	fallen        its configuration reads as all ones
//	asleep        suspended; a read that would wake it never returns
//	stuck=FILE    a read of that file never returns
//
// Off PCI:
//
//	platform      the device's name, such as 3d00000.gpu
//	compatible    its device-tree name
//	drm           it has DRM nodes
//
// With driver=nvidia:
//
//	name, uuid, minor, excluded=Yes   what the driver's information file says
//	nocaps        the driver's directory of MIG instances is not there, as in a container
//
// With driver=amdgpu, sizes in MiB:
//
//	mem, free     VRAM, or an APU's carve-out
//	gtt, gttused  system memory that the GPU may map, and has; by default as much as of VRAM
//	load          in percent
//	gfx, unique   KFD's gfx_target_version and unique_id; without gfx there is no KFD node
//	kfd           the KFD node's number, or none
//	bank          KFD's memory bank; by default the larger of mem and gtt
//	parts=N       N compute partitions
//	nokfd         /dev/kfd is missing
package testbed

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// line is the settings of the host, a GPU or a MIG slice.
type line map[string]string

func (l line) has(key string) bool { _, ok := l[key]; return ok }

func (l line) text(key string) string { return strings.ReplaceAll(l[key], "+", " ") }

// entriesOf splits a value such as 1:a,2:b.
func entriesOf(list string) (entries [][]string) {
	for entry := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		entries = append(entries, strings.Split(entry, ":"))
	}
	return entries
}

func (l line) int(key string) int {
	n, _ := strconv.Atoi(l[key])
	return n
}

func (l line) fill(key string, value any) {
	if !l.has(key) {
		l[key] = fmt.Sprint(value)
	}
}

// models are shorthands for the settings of common cards.
var models = map[string]string{
	"h100":    "id=10de:2330 class=030200 driver=nvidia name=NVIDIA+H100+80GB+HBM3 mem=81559 speed=9",
	"rtx4090": "id=10de:2684 driver=nvidia name=NVIDIA+GeForce+RTX+4090 mem=24564 speed=8",
	"rtx3090": "id=10de:2204 driver=nvidia name=NVIDIA+GeForce+RTX+3090 mem=24576 speed=6",
	"rx7900":  "id=1002:744c driver=amdgpu name=AMD+Radeon+RX+7900+XTX mem=24560 gfx=110000",
	"mi210":   "id=1002:740f class=038000 driver=amdgpu name=AMD+Instinct+MI210 mem=65520 gfx=90010",
	"mi300x":  "id=1002:74a1 class=120000 driver=amdgpu name=AMD+Instinct+MI300X mem=196608 gfx=90402",
	"780m": "id=1002:15bf revision=c1 driver=amdgpu name=AMD+Radeon+780M " +
		"mem=512 gtt=30000 gfx=110003 type=integrated",
	"b580":   "id=8086:e20b driver=xe name=Intel(R)+Arc(TM)+B580+Graphics mem=12216",
	"irisxe": "pci=0000:00:02.0 id=8086:46a6 driver=i915 name=Intel(R)+Iris(R)+Xe+Graphics mem=16000 type=integrated",
	"bmc":    "id=1a03:2000 driver=ast render=none",
}

// Spec is a made-up machine.
type Spec struct {
	host   line
	gpus   []line
	slices []line
}

// Parse reads a spec, and numbers whatever it leaves open.
func Parse(text string) Spec {
	s := Spec{host: line{}}
	for row := range strings.Lines(text) {
		sort, rest, _ := strings.Cut(strings.TrimSpace(row), " ")
		l := line{}
		for word := range strings.FieldsSeq(models[sort] + " " + rest) {
			key, value, _ := strings.Cut(word, "=")
			l[key] = value
		}
		switch {
		case sort == "host":
			maps.Copy(s.host, l)
		case sort == "mig":
			l.fill("parent", len(s.gpus)-1)
			l.fill("uuid", fmt.Sprintf("MIG-%08x-aaaa-bbbb-cccc-ddddeeeeffff", 0x50000000+len(s.slices)))
			s.slices = append(s.slices, l)
		case sort == "gpu" || models[sort] != "":
			for range max(1, l.int("copies")) {
				s.add(maps.Clone(l))
			}
		}
	}
	s.host.fill("name", "ws1")
	s.host.fill("ram", 64)
	s.host.fill("nvidia", "580.65.06")
	return s
}

func (s *Spec) add(g line) {
	n, minors := len(s.gpus), 0
	for _, o := range s.gpus {
		if o.has("minor") {
			minors++
		}
	}
	g.fill("pci", fmt.Sprintf("0000:%02x:00.0", n+1))
	g.fill("class", "030000")
	g.fill("free", g.int("mem"))
	g.fill("render", 128+8*n)
	if g["driver"] == "nvidia" {
		g.fill("minor", minors)
	}
	if g.has("gfx") {
		g.fill("kfd", 8*(n+1))
	} else {
		g.fill("uuid", fmt.Sprintf("GPU-%08x-1111-2222-3333-444455556666", 0xa0000000+n<<20))
	}
	s.gpus = append(s.gpus, g)
}

// String is the spec with every setting written out, as the fake libraries read it.
func (s Spec) String() string {
	var b strings.Builder
	write := func(sort string, lines ...line) {
		for _, l := range lines {
			b.WriteString(sort)
			for _, key := range slices.Sorted(maps.Keys(l)) {
				b.WriteString(" " + key + "=" + l[key])
			}
			b.WriteString("\n")
		}
	}
	write("host", s.host)
	write("gpu", s.gpus...)
	write("mig", s.slices...)
	return b.String()
}
