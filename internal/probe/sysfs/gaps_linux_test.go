package sysfs

import (
	"os"
	"slices"
	"testing"

	"devctl/internal/device"
	"devctl/internal/testbed"
)

func TestAnIOErrorIsNotAMissingFile(t *testing.T) {
	const unreadable = "/proc/self/mem" // nothing is mapped at its start, so a read gives EIO
	for _, file := range []string{"sys/bus/pci/devices/0000:01:00.0/ras/umc_err_count", "dev/kmsg"} {
		root := testbed.Root(t, "mi300x ras=umc:0")
		hasFailed := func() bool {
			m, err := Scan(Options{Root: root, Detail: device.DetailCheck})
			if err != nil {
				t.Fatal(err)
			}
			return slices.ContainsFunc(m.Unchecked, func(u device.Unchecked) bool { return u.Failed })
		}
		if err := os.Remove(root + "/" + file); err != nil || hasFailed() {
			t.Errorf("a missing %s is a failure: %v", file, err)
		}
		if err := os.Symlink(unreadable, root+"/"+file); err != nil || !hasFailed() {
			t.Errorf("an unreadable %s is no failure: %v", file, err)
		}
	}
}
