//go:build unix

package machine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"devctl/internal/device"
	"devctl/internal/pick"
	"devctl/internal/stack"
	"devctl/internal/testbed"
)

func randomMachine(r *rand.Rand) (spec []string) {
	for i, kfd := range r.Perm(1 + r.IntN(7)) {
		unique := " unique=" + strconv.Itoa(i+1)
		cards := []string{
			"h100", "h100", "rtx4090", "h100 not_passed=1", "h100 driver=vfio-pci", "h100 fallen=1", "b580",
			"mi210", "mi210" + unique, "mi210 not_passed=1", "rx7900 gfx=120001" + unique, "mi300x parts=3" + unique,
		}
		spec = append(spec, fmt.Sprintf("%s kfd=%d free=%d", cards[r.IntN(len(cards))], 1+4*kfd, r.IntN(12000)))
	}
	return append(spec, "host container=1")
}

func randomEnvironment(r *rand.Rand) (environment []string) {
	masks := []string{"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ZE_AFFINITY_MASK"}
	for _, name := range masks {
		var entries []string
		byUUID := name == "CUDA_VISIBLE_DEVICES" && r.IntN(2) == 0
		for _, index := range r.Perm(3)[:1+r.IntN(3)] {
			if byUUID {
				entries = append(entries, fmt.Sprint("GPU-a0", index))
			} else {
				entries = append(entries, strconv.Itoa(index))
			}
		}
		if r.IntN(3) == 0 {
			environment = append(environment, name+"="+strings.Join(entries, ","))
		}
	}
	if r.IntN(3) == 0 {
		environment = append(environment, "CUDA_DEVICE_ORDER=PCI_BUS_ID")
	}
	return environment
}

func loadUnder(t *testing.T, root string, environment []string) *device.Inventory {
	t.Helper()
	return load(t, root, stack.NewLaunch("", "", environment).Environment, nil)
}

// reachable lists the GPUs that a vendor's runtime offers, each with its torch name.
func reachable(devices []*device.Device, vendor device.Vendor) (names []string) {
	for _, d := range devices {
		mayBeOffered := d.Names.Torch.Known() || d.In(vendor.Runtime())
		if d.Vendor == vendor && d.State.Usable() && mayBeOffered {
			names = append(names, string(d.ID)+" "+d.Names.Torch.String())
		}
	}
	slices.Sort(names)
	return names
}

// confineAndCheck confines a job, and returns its environment if there was a choice.
func confineAndCheck(t *testing.T, root string, environment []string, request pick.Request) ([]string, bool) {
	t.Helper()
	before := loadUnder(t, root, environment)
	result, err := pick.Best(before, request)
	if err != nil {
		return nil, false
	}
	confined, err := new(Machine).Confine(before, result.Chosen, stack.NewLaunch("", "", environment))
	if err != nil {
		t.Fatalf("under %q: %v", environment, err)
	}
	for _, d := range result.Chosen {
		if d.MaskedBy != "" {
			t.Fatalf("under %q: %s was not granted", environment, d.ID)
		}
	}
	inner := stack.Apply(environment, confined.Settings)
	vendor := result.Chosen[0].Vendor
	got, want := reachable(slices.Collect(loadUnder(t, root, inner).All()), vendor), reachable(confined.Devices, vendor)
	if !slices.Equal(got, want) {
		t.Fatalf("under %q, then %q: visible %q, want %q", environment, inner, got, want)
	}
	return inner, true
}

// After the variables of --env are set, the chosen devices are visible under the
// promised names, and no others of their vendor. So it is when they are set once more.
func TestOnlyTheChoiceStaysVisible(t *testing.T) {
	r, confined := rand.New(rand.NewPCG(3, 4)), 0
	for range 60 {
		spec := randomMachine(r)
		root := testbed.Root(t, spec...)
		t.Logf("machine %q", spec)
		for range 10 {
			request := pick.Request{Count: 1 + r.IntN(3), Confine: true}
			inner, hadChoice := confineAndCheck(t, root, randomEnvironment(r), request)
			if hadChoice {
				confineAndCheck(t, root, inner, request)
				confined++
			}
		}
	}
	if confined < 100 {
		t.Fatalf("only %d cases had a choice", confined)
	}
}
