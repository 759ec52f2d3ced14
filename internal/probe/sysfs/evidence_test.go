//go:build unix

package sysfs

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"devctl/internal/device"
	"devctl/internal/probe/source"
	"devctl/internal/testbed"
)

// scanGPUs returns all devices but the CPU.
func scanGPUs(t *testing.T, o Options) []source.Reading {
	t.Helper()
	m, err := Scan(o)
	if err != nil {
		t.Fatal(err)
	}
	return m.Devices[:len(m.Devices)-1]
}

func summary(devices []source.Reading) string {
	var all []string
	for _, d := range devices {
		text := fmt.Sprintf("%s %s", d.Kind, d.Name)
		for _, n := range d.Nodes {
			text += fmt.Sprintf(" %s:%s", filepath.Base(n.Path), n.Access)
		}
		if d.Unbound {
			text += " unbound"
		}
		for _, o := range d.Health.All() {
			text += " " + string(o.Fault)
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

func TestDeviceIsAGPUOnlyOnEvidence(t *testing.T) {
	const (
		dpu     = "gpu platform=ae01000.display-controller compatible=qcom,x1e80100-dpu driver=msm_dpu drm\n"
		adreno  = "gpu platform=3d00000.gpu compatible=qcom,adreno-43050c01 driver=adreno "
		etnaviv = "gpu platform=etnaviv driver=etnaviv drm\n"
		core    = "gpu compatible=vivante,gc driver=etnaviv-gpu platform="
		vc4     = "gpu platform=gpu driver=vc4-drm drm compatible=brcm,"
		pci     = "gpu id=1af4:1050 driver=virtio-pci virtio="
		mmio    = "gpu platform=a003e00.virtio_mmio compatible=virtio,mmio driver=virtio-mmio virtio="
	)
	for spec, want := range map[string]string{
		dpu:                      "display x1e80100-dpu",
		dpu + adreno:             "integrated Adreno renderD128:ok; display x1e80100-dpu",
		dpu + adreno + "drm":     "integrated Adreno renderD136:ok; display x1e80100-dpu",
		dpu + adreno + "driver=": "integrated Adreno unbound; display x1e80100-dpu",

		adreno + "compatible=qcom,adreno-630.2":         "integrated Adreno 630 unseen",
		"gpu platform=exynos-drm driver=exynos-drm drm": "display Display controller",
		"gpu platform=omapdrm.0 driver=omapdrm drm":     "display Display controller",

		vc4 + "bcm2835-vc4":             "integrated VideoCore renderD128:ok",
		vc4 + "bcm2835-vc4 render=none": "display bcm2835-vc4",
		vc4 + "bcm2711-vc5":             "display bcm2711-vc5",

		etnaviv + core + "130000.gpu\n" + core + "134000.gpu": "integrated Vivante GC renderD128:ok",
		etnaviv + core + "ff100000.npu":                       "",

		pci + "child":                "virtual Virtio 1.0 GPU renderD128:ok",
		pci + "transport":            "virtual Virtio 1.0 GPU renderD128:ok",
		pci + "transport not_passed": "virtual Virtio 1.0 GPU renderD128:missing",
		pci + "unbound":              "virtual Virtio 1.0 GPU unbound",
		mmio + "child":               "virtual Virtio GPU renderD128:ok",
		mmio + "transport":           "virtual Virtio GPU renderD128:ok",
		mmio + "unbound":             "virtual Virtio GPU unbound",
	} {
		if got := summary(scanGPUs(t, Options{Root: testbed.Root(t, spec), Detail: device.DetailRow})); got != want {
			t.Errorf("%s\n got %s\nwant %s", spec, got, want)
		}
	}
}

func TestAPUMemoryIsWhatROCmCanAllocate(t *testing.T) {
	for _, c := range []struct {
		name, words string
		total, free uint64
	}{
		{"system memory beside a larger carve-out", "mem=98304 gtt=15872 bank=15872 gttused=872", 15872, 15000},
		{"the larger carve-out", "mem=98304 free=90000 gtt=15872 bank=98304 gttused=1", 98304, 90000},
		{"a small carve-out on an old kernel", "mem=512 free=100 gtt=16000 bank=512 gttused=1", 512, 100},
		{"no more than the machine has", "mem=512 gtt=200000", 32768, 24576},
		{"the larger pool without ROCm", "mem=98304 gtt=15872 kfd=none", 98304, 98304},
	} {
		root := testbed.Root(t, "host ram=32", "780m "+c.words)
		m := scanGPUs(t, Options{Root: root, Detail: device.DetailRow})[0].Memory
		if total, free := orZero(m.Total)>>20, orZero(m.Free)>>20; total != c.total || free != c.free {
			t.Errorf("%s: %d of %d MiB free, want %d of %d", c.name, free, total, c.free, c.total)
		}
	}
}

func TestIdentityDoesNotDependOnDetail(t *testing.T) {
	root := testbed.Root(t, "h100", "rtx4090 asleep", "mi300x parts=2 unique=7", "780m", "b580", "irisxe", "bmc")
	identities := func(detail device.Detail) (all []string) {
		for _, d := range scanGPUs(t, Options{Root: root, Detail: detail}) {
			all = append(all, fmt.Sprint(d.ID, d.Kind, d.Name, d.UUID))
		}
		return all
	}
	want := identities(device.DetailCheck)
	for detail := device.DetailIdentity; detail < device.DetailCheck; detail++ {
		if got := identities(detail); !slices.Equal(got, want) {
			t.Errorf("detail %d: got %q, want %q", detail, got, want)
		}
	}
}

func TestCardThatChangesInMidScan(t *testing.T) {
	for removed, want := range map[string]string{
		"":       "discrete Arc B580 renderD128:ok",
		"driver": "discrete Arc B580 renderD128:ok; discrete Arc B580 unbound",
	} {
		root := testbed.Root(t, "b580 copies=2")
		// The first card's node is judged after both are found and before the second is read.
		change := func(path string) error {
			_ = os.RemoveAll(filepath.Join(root, "sys/devices/pci0000:00/slot-0000:02:00.0/0000:02:00.0", removed))
			_ = os.Remove(root + "/dev/dri/renderD136")
			return mayOpen(path)
		}
		if got := summary(scanGPUs(t, Options{Root: root, Detail: device.DetailRow, MayOpen: change})); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestProductNames(t *testing.T) {
	for spec, want := range map[string]string{
		"rx7900 id=1002:73bf revision=c0":                                    "Radeon RX 6900 XT",
		"rx7900 id=1002:73bf revision=c1 driver=":                            "Radeon RX 6800 XT",
		"rx7900 id=1002:73bf revision=55":                                    "Radeon RX 6800/6800 XT / 6900 XT",
		"gpu platform=206400000.gpu compatible=apple,agx-t8112 driver=asahi": "M2",
	} {
		if got := scanGPUs(t, Options{Root: testbed.Root(t, spec), Detail: device.DetailIdentity})[0].Name; got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}
