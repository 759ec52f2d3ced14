//go:build unix

package sysfs

import (
	"os"
	"path/filepath"
	"testing"

	"devctl/internal/device"
	"devctl/internal/testbed"
)

func scanPlacement(t *testing.T, root string) Machine {
	t.Helper()
	m, err := Scan(Options{Root: root, Detail: device.DetailInventory})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAVirtualFunctionIsAnAdapterOnlyWithoutItsParent(t *testing.T) {
	root := testbed.Root(t, "h100 path=15/01.0 nic=mlx5_0", "h100 path=15/01.0 nic=mlx5_1")
	if err := os.Symlink("../0000:01:01.0", filepath.Join(root, pciDevices, "0000:02:01.0/physfn")); err != nil {
		t.Fatal(err)
	}
	if nics := scanPlacement(t, root).NICs; len(nics) != 1 || nics[0].Name != "mlx5_0" {
		t.Errorf("beside its parent: got %+v", nics)
	}
	if err := os.Remove(root + "/sys/class/infiniband/mlx5_0"); err != nil {
		t.Fatal(err)
	}
	if nics := scanPlacement(t, root).NICs; len(nics) != 1 || nics[0].PCIe != "0000:15/1f.0" {
		t.Errorf("alone: got %+v", nics)
	}
}

func TestACardWithoutAKFDNodeKeepsItsHive(t *testing.T) {
	root := testbed.Root(t, "mi210 hive=255", "mi210 kfd=none")
	info := filepath.Join(root, pciDevices, "0000:02:00.0/xgmi_hive_info")
	if err := os.Mkdir(info, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(info+"/xgmi_hive_id", []byte("255\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, card := range scanPlacement(t, root).Devices[:2] {
		if card.Topology.Hive != "ff" {
			t.Errorf("%s is in hive %q", card.ID, card.Topology.Hive)
		}
	}
}
