//go:build conformance && linux

package hip

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// A card's partitions share its UUID, which in a mask selects at most the first of them.
func TestAConvertedUUIDSelectsTheSameDeviceInHIP(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m machine, gpus []gpu) {
		for index, g := range gpus[:4] {
			result := m.run(t, "devctl", "convert", "--vendor", "amd", "--to", "uuid", fmt.Sprint("cuda:", index))
			if result.status != 0 {
				if hasOwnUUID(g, gpus) {
					t.Errorf("want %s from %v", g.UUID, result)
				}
				continue
			}
			uuid := strings.TrimSpace(result.stdout)
			if shown := m.with(hipMask + "=" + uuid).shownByHIP(t); !slices.Equal(shown, []gpu{g}) {
				t.Errorf("cuda:%d is %s, but its UUID %s selects %v", index, g.Address, uuid, addresses(shown))
			}
		}
	})
}

func hasOwnUUID(g gpu, gpus []gpu) bool {
	isIdentical := func(other gpu) bool { return other != g && other.UUID == g.UUID }
	return g.UUID != noUUID && !slices.ContainsFunc(gpus, isIdentical)
}

func TestAPartitionIsFoundByTheAddressThatHIPGivesIt(t *testing.T) {
	m := captured(t, "amd-mi308x")
	command := []string{"devctl", "convert", "--to", "torch"}
	var want []string
	for index, g := range m.mustShow(t, 32) {
		if strings.HasSuffix(g.Address, ".0") { // This is also the whole card's address.
			continue
		}
		command = append(command, g.Address)
		want = append(want, fmt.Sprint("cuda:", index))
	}
	if got := strings.Fields(m.output(t, command...)); !slices.Equal(got, want) {
		t.Errorf("%v gives %v, want %v", command, got, want)
	}
}
