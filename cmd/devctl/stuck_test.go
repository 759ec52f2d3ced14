//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// trap replaces a file with one whose reader waits for ever.
func (s shared) trap(file string) {
	_ = os.Remove(filepath.Join(s.root, file))
	if err := unix.Mkfifo(filepath.Join(s.root, file), 0o644); err != nil {
		s.Fatal(err)
	}
}

func TestAProcessWhoseStatisticsNeverComeCostsOnlyItsOwnFigures(t *testing.T) {
	s := share(t, "rx7900 draws=700:300,800:500")
	s.trap("proc/700/fdinfo/128")
	if got := s.mustRun("ps", "--timeout", "500ms"); !strings.Contains(got, "700") || !strings.Contains(got, "500 MiB") {
		t.Errorf("ps shows\n%s", got)
	}
}

func TestAnAdapterThatNeverAnswersCostsOnlyItsOwnPorts(t *testing.T) {
	s := share(t, "h100")
	for i := range 6 {
		adapter := fmt.Sprint("sys/class/infiniband/mlx5_", i)
		_ = os.MkdirAll(filepath.Join(s.root, adapter, "ports/1"), 0o755)
		_ = os.Symlink("../../../bus/pci/devices/0000:01:00.0", filepath.Join(s.root, adapter, "device"))
		s.replace(adapter+"/ports/1/state", "1: DOWN\n")
	}
	s.trap("sys/class/infiniband/mlx5_0/ports/1/state")
	if got := s.mustRun("list", "-o", "json", "--timeout", "500ms"); strings.Count(got, `"down"`) != 5 {
		t.Errorf("the inventory is\n%s", got)
	}
}
