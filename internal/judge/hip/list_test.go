//go:build conformance && linux

package hip

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// mixedVendors has NVIDIA and AMD cards, an integrated GPU without a UUID, and a KFD order that is not the bus's.
var mixedVendors = []string{
	"rtx4090",
	"rx7900 kfd=3 unique=12379813738877118345",
	"rtx3090",
	"rx7900 kfd=1 unique=77",
	"mi210 kfd=4 unique=1234567890123456789",
	"780m kfd=2",
}

// onEachMachine runs a test on every machine with several GPUs. It passes what HIP shows there without a mask.
func onEachMachine(t *testing.T, test func(*testing.T, machine, []gpu)) {
	counts := map[string]int{"amd-mi210-x8": 8, "amd-mi308x": 32, "amd-mi300x-cpx": 63, "mixed-vendors": 4}
	for name, count := range counts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var m machine
			if name == "mixed-vendors" {
				m = madeUp(t, mixedVendors...)
			} else {
				m = captured(t, name)
			}
			test(t, m, m.mustShow(t, count))
		})
	}
}

// mustShow is shownByHIP where the count is known, so that a HIP that fails to start cannot pass for agreement.
func (m machine) mustShow(t *testing.T, count int) []gpu {
	t.Helper()
	shown := m.shownByHIP(t)
	if len(shown) != count {
		t.Fatalf("HIP shows %d devices, want %d: %v", len(shown), count, shown)
	}
	return shown
}

// The capture laptop-krackan is left out: its gfx1152 is newer than ROCm 6.3.
func TestALoneGPUIsListedAsHIPShowsIt(t *testing.T) {
	for _, name := range []string{"amd-phoenix", "amd-vangogh", "laptop-w6600m"} {
		t.Run(name, func(t *testing.T) {
			m := captured(t, name)
			compare(t, m.list(t), m.mustShow(t, 1))
		})
	}
}

func TestListAgreesWithHIPUnderMasks(t *testing.T) {
	const masksPerMachine = 40
	onEachMachine(t, func(t *testing.T, m machine, gpus []gpu) {
		compare(t, m.list(t), gpus)
		random := rand.New(rand.NewPCG(1, uint64(len(gpus))))
		for range masksPerMachine {
			masks := randomMasks(random, gpus)
			t.Run(strings.Join(masks, " "), func(t *testing.T) {
				masked := m.with(masks...)
				compare(t, masked.list(t), masked.shownByHIP(t))
			})
		}
	})
}

func TestTheHIPProbeReadsTheRealLibrary(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m machine, _ []gpu) {
		m = m.with(hipMask + "=3,0,2")
		inv := m.list(t, "--probe", "hip")
		compare(t, inv, m.mustShow(t, 3))
		for _, d := range inv.numbered() {
			if d.Runtimes.HIP.Basis != "reported" {
				t.Errorf("the index of %s is %q, though HIP was asked", d.PCI, d.Runtimes.HIP.Basis)
			}
		}
	})
}

func TestAContainerCountsOnlyTheRenderNodesThatItHas(t *testing.T) {
	m := captured(t, "amd-mi210-x8")
	for _, node := range []string{"renderD128", "renderD131"} {
		if err := os.Remove(filepath.Join(m.root, "dev/dri", node)); err != nil {
			t.Fatal(err)
		}
	}
	compare(t, m.list(t), m.mustShow(t, 6))
	m = m.with(rocrMask + "=4,2")
	granted := m.mustShow(t, 2)
	compare(t, m.list(t), granted)
	checkJob(t, m, granted, 1)
}

func TestCheckNamesAGPUThatHIPDoesNotKnow(t *testing.T) {
	m := captured(t, "laptop-krackan")
	m.mustShow(t, 0)
	result := m.run(t, "devctl", "check", "--probe", "hip")
	if !strings.Contains(result.stdout, "HIP does not list it") {
		t.Errorf("want the reason why HIP lacks the GPU from %v", result)
	}
	m = m.with("HSA_OVERRIDE_GFX_VERSION=11.0.0")
	m.mustShow(t, 1)
	result = m.run(t, "devctl", "check", "--probe", "hip")
	if strings.Contains(result.stdout, "[numbering-mismatch]") {
		t.Errorf("the fix has not helped: %v", result)
	}
}
