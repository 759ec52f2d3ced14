//go:build unix

package sysfs

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"devctl/internal/device"
	"devctl/internal/testbed"
)

// Whatever one file holds, at most one card is lost.
func FuzzOneFile(f *testing.F) {
	root := testbed.Root(f, "rtx4090", "mi300x parts=2", "b580 switch=1", "780m")
	var files []string
	_ = filepath.WalkDir(root, func(path string, e fs.DirEntry, _ error) error {
		if e.Type().IsRegular() {
			files = append(files, path)
		}
		return nil
	})
	seeds := []string{
		"", "\x00\xff", "-1", "99999999999999999999999",
		"simd_count 1\nlocation_id 4294967295", "PCI_ID=:\nPCI_CLASS=zz",
	}
	for i := range files {
		f.Add(uint(i), seeds[i%len(seeds)])
	}
	f.Fuzz(func(t *testing.T, which uint, junk string) {
		path := files[which%uint(len(files))]
		before, _ := os.ReadFile(path)
		defer func() { _ = os.WriteFile(path, before, 0o644) }()
		if err := os.WriteFile(path, []byte(junk), 0o644); err != nil {
			t.Fatal(err)
		}
		m, err := Scan(Options{Root: root, Detail: device.DetailRow})
		if err != nil || len(m.Devices) < 4 {
			t.Fatalf("%s holding %q: %d devices, %v", path, junk, len(m.Devices), err)
		}
	})
}
