//go:build integration && linux

package radv

import (
	"os"
	"slices"
	"strings"
	"testing"

	"devctl/internal/testbed"
)

// rigWithFavourite makes the card at a position the one that best picks, since only it has its memory free.
func rigWithFavourite(t *testing.T, cards []Card, favourite int) Rig {
	t.Helper()
	cards = slices.Clone(cards)
	for i := range cards {
		if i != favourite {
			cards[i].Chip.spec += " free=1"
		}
	}
	return NewRig(t, cards...)
}

// jobVariables returns the rig as a job that best starts has it, and the variables that name its device.
func jobVariables(t *testing.T, rig Rig, best ...string) (inside Rig, variables map[string]string) {
	t.Helper()
	inside.root = rig.root
	variables = map[string]string{}
	for entry := range strings.SplitSeq(rig.Output(t, append(best, "--", "env", "-0")...), "\x00") {
		if name, value, isEntry := strings.Cut(entry, "="); isEntry {
			inside = inside.With(entry)
			variables[name] = value
		}
	}
	return inside, variables
}

func programForJobs(t *testing.T, judge string) string {
	t.Helper()
	if _, err := os.Stat(judge); err != nil {
		testbed.Lacking(t, judge)
	}
	devctl, err := testbed.BuildProgram(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return devctl
}

func TestAGameSeesOnlyItsCard(t *testing.T) {
	devctl := programForJobs(t, python)
	for favourite, card := range cards {
		t.Run(card.Address(), func(t *testing.T) {
			t.Parallel()
			kind, wgpuName := "discrete", "DiscreteGpu(0)"
			if card.Chip == Raven {
				kind, wgpuName = "integrated", "IntegratedGpu(0)"
			}
			rig := rigWithFavourite(t, cards, favourite).With("DRI_PRIME=1", "MESA_VK_DEVICE_SELECT=1002:7310")
			for notation, name := range map[string]string{"vulkan": "vulkan:0", "wgpu": wgpuName} {
				inside, variables := jobVariables(t, rig, devctl, "best", "--kind", kind, "--for", notation, "--min-free", "0")
				if shown := shownByWgpu(t, inside); !slices.Equal(shown, []adapter{{card.Address(), 0, wgpuName}}) {
					t.Errorf("--for %s: wgpu shows the job %v", notation, shown)
				}
				if variables["DEVCTL_DEVICE"] != name || variables["CUBECL_WGPU_DEFAULT_DEVICE"] != wgpuName {
					t.Errorf("--for %s: the job has %q", notation, variables)
				}
			}
		})
	}
}

// Old Mesa cannot single out every one of many identical cards.
func TestAGameGetsItsOwnIdenticalCardOrDoesNotStart(t *testing.T) {
	devctl := programForJobs(t, python)
	identical := []Card{{Navi21, 1}, {Navi21, 2}, {Navi21, 3}, {Navi21, 4}}
	for favourite, card := range identical {
		rig := rigWithFavourite(t, identical, favourite)
		best := []string{devctl, "best", "--for", "vulkan"}
		if out, err := rig.Command(t.Context(), append(best, "--", "true")...).CombinedOutput(); err != nil {
			isReachable := favourite != 2
			if isReachable || !strings.Contains(string(out), "cannot make Vulkan offer") {
				t.Errorf("%s: %v: %s", card.Address(), err, out)
			}
			continue
		}
		inside, _ := jobVariables(t, rig, best...)
		if shown := shownByWgpu(t, inside); len(shown) != 1 || shown[0].id != card.Address() {
			t.Errorf("wgpu shows the job for %s %v", card.Address(), shown)
		}
	}
}

func TestLlamaFindsOnlyTheJobsCard(t *testing.T) {
	llama := testbed.Repository(".tools/llama/bin/llama-cli")
	devctl := programForJobs(t, llama)
	discrete := []Card{{Navi21, 0x43}, {Navi10, 0xc1}, {Navi21, 0x03}}
	for favourite, card := range discrete {
		out := rigWithFavourite(t, discrete, favourite).Output(t, devctl, "best", "--", llama, "--list-devices")
		if strings.Count(out, " at 0000:") != 1 || !strings.Contains(out, " at "+card.Address()) {
			t.Errorf("the job for %s lists:\n%s", card.Address(), out)
		}
	}
	out := NewRig(t, discrete...).Output(t, devctl, "best", "--kind", "cpu", "--", llama, "--list-devices")
	if strings.Contains(out, "Vulkan0") {
		t.Errorf("a job on the CPU lists:\n%s", out)
	}
}
