package render

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"devctl/internal/device"
)

// fleetTwice lists each of n hosts twice, which is more than stays in memory.
func fleetTwice(format Format, n int) (string, error) {
	var b strings.Builder
	err := Output{Writer: &b, Format: format}.List(List{Many: true, Hosts: func(yield func(*device.Inventory) bool) {
		for i := range 2 * n {
			gpu := device.Device{ID: "gpu", Name: "A model", Kind: device.Discrete, State: device.Ready}
			if !yield(&device.Inventory{Host: fmt.Sprint("host", i%n), Devices: []device.Device{gpu}}) {
				return
			}
		}
	}})
	return b.String(), err
}

func useTemporaryDirectory(t *testing.T, dir string) {
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
}

func TestALargeFleetComesOutWholeAndLeavesNoFile(t *testing.T) {
	const hosts = 10_000
	dir := t.TempDir()
	useTemporaryDirectory(t, dir)
	for _, c := range []struct {
		format Format
		part   string
		times  int
	}{
		{Table, "A model  discrete", 2 * hosts},
		{Prom, "\ndevctl_device_info{", hosts}, // a series comes once
		{Prom, "\ndevctl_gpus{", hosts},
		{Prom, "# TYPE devctl_device_info ", 1},
	} {
		text, err := fleetTwice(c.format, hosts)
		if got := strings.Count(text, c.part); got != c.times || err != nil {
			t.Errorf("%s has %q %d times, want %d; %v", c.format, c.part, got, c.times, err)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestALargeFleetFailsWholeWithoutATemporaryDirectory(t *testing.T) {
	useTemporaryDirectory(t, filepath.Join(t.TempDir(), "missing"))
	for _, format := range []Format{Table, Prom} {
		if text, err := fleetTwice(format, 10_000); text != "" || err == nil {
			t.Errorf("%s: %d bytes, %v", format, len(text), err)
		}
		if _, err := fleetTwice(format, 10); err != nil {
			t.Errorf("%s of a small fleet: %v", format, err)
		}
	}
}
