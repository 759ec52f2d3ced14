//go:build unix

package sysfs

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"devctl/internal/device"
	"devctl/internal/testbed"
)

// age makes the last readings older, so that the test's own time hardly counts.
func age(by time.Duration) {
	counters.Range(func(key, stored any) bool {
		reading := stored.(counterReading)
		reading.at = reading.at.Add(-by)
		counters.Store(key, reading)
		return true
	})
}

func TestIntelLoadAndPowerFollowTheCounters(t *testing.T) {
	for driver, files := range map[string][3]string{
		"xe":   {"tile0/gt0/gtidle/idle_residency_ms", "tile0/gt1/gtidle/idle_residency_ms", "energy2_input"},
		"i915": {"drm/card0/gt/gt0/rc6_residency_ms", "drm/card0/gt/gt1/rc6_residency_ms", "energy1_input"},
	} {
		counters.Clear()
		root := testbed.Root(t, "b580 driver="+driver)
		write := func(file string, n int64) {
			path := filepath.Join(root, pciDevices, "0000:01:00.0", file)
			_ = os.MkdirAll(filepath.Dir(path), 0o755)
			if err := os.WriteFile(path, fmt.Append(nil, n), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		// Each look is 100,000 s after the last.
		look := func(idle, mediaIdle, joules, slept int64) string {
			write(files[0], idle*1e3)
			write(files[1], mediaIdle*1e3)
			write("hwmon/hwmon0/"+files[2], joules*1e6)
			write("power/runtime_suspended_time", slept)
			age(100_000 * time.Second)
			m, err := Scan(Options{Root: root, Detail: device.DetailRow})
			if err != nil {
				t.Fatal(err)
			}
			if usage := m.Devices[0].Usage; usage.Percent != nil && usage.Watts != nil {
				return fmt.Sprint(*usage.Percent, "% ", *usage.Watts, " W")
			} else if usage.Percent != nil || usage.Watts != nil {
				return "one of the two"
			}
			return "unknown"
		}
		for _, step := range []struct{ when, got, want string }{
			{"at first", look(1, 1, 1, 0), "unknown"},
			{"busy", look(25_001, 100_001, 12_000_001, 0), "75% 120 W"},
			{"idle", look(125_002, 200_002, 12_500_001, 0), "0% 5 W"},
			{"after a sleep", look(125_003, 200_003, 12_500_002, 9), "unknown"},
			{"after a reset", look(1, 1, 1, 9), "unknown"},
			{"with the counters off", look(0, 0, 0, 9), "unknown"},
		} {
			if step.got != step.want {
				t.Errorf("%s, %s: got %s, want %s", driver, step.when, step.got, step.want)
			}
		}
	}
}
