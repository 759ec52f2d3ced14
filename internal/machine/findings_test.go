//go:build unix

package machine

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"devctl/internal/device"
	"devctl/internal/testbed"
)

// load reads a root under the given masks alone. Nodes maps the end of a path to what opening it would give.
func load(t *testing.T, root string, masks map[string]string, nodes map[string]error) *device.Inventory {
	t.Helper()
	m := Machine{LookupEnv: func(name string) (string, bool) {
		value, set := masks[name]
		return value, set
	}}
	m.Root, m.MayOpen = root, func(path string) error {
		for end, err := range nodes {
			if strings.HasSuffix(path, end) {
				return err
			}
		}
		_, err := os.Stat(path)
		return err
	}
	inv, err := m.Load(device.NeedInventory)
	if err != nil {
		t.Fatal(err)
	}
	for d := range inv.All() {
		if !d.State.Usable() && !slices.ContainsFunc(inv.Findings, func(f device.Finding) bool { return f.Device == d.ID && f.Fix != "" }) {
			t.Errorf("%s is %s, with no finding", d.ID, d.State)
		}
	}
	return inv
}

// Each finding that files can raise, beside a near miss. Those that need a driver are in cmd/devctl/testdata/drivers.
func TestFindings(t *testing.T) {
	cuda := func(mask string) map[string]string { return map[string]string{"CUDA_VISIBLE_DEVICES": mask} }
	for _, c := range []struct {
		spec, want string
		masks      map[string]string
		nodes      map[string]error
	}{
		{spec: "h100 driver=", want: "error no-driver"},
		{spec: "h100 excluded=Yes", want: "error no-driver"},
		{spec: "bmc driver="},
		{spec: "h100 driver=vfio-pci", want: "info passthrough"},
		{spec: "h100 fallen=1", want: "error lost"},
		{spec: "h100 lanes=63/16/16", want: "error lost"},
		{spec: "h100 fallen=1 asleep=1"},
		{spec: "h100 lanes=4/16/16", want: "warning link-degraded"},
		{spec: "h100 lanes=8/16/8"},
		{spec: "h100 gen=2.5/32/32"},
		{spec: "rx7900 gen=2.5/16/16 load=95", want: "warning link-degraded"},
		{spec: "rx7900 gen=8/16/8 load=95"},
		{spec: "rx7900 gen=2.5/16/16 lanes=1/16/16", want: "info link-degraded"},
		{spec: "b580 switch=1 lanes=8/8/16"},
		{spec: "b580 lanes=1/1/16"},
		{spec: "b580 switch=1 lanes=2/8/16", want: "warning link-degraded"},
		{spec: "rtx3090 driver=nouveau", want: "info no-compute-driver"},
		{spec: "rx7900 kfd=none", want: "info no-compute-driver"},
		{spec: "rx7900"},
		{spec: "gpu id=1414:008e class=030200 driver=dxgkrnl", want: "info incomplete"},
		{spec: "h100 copies=2", masks: cuda("1"), want: "info masked"},
		{spec: "h100 copies=2", masks: cuda("1,0")},
		{spec: "h100", masks: cuda("-1"), want: "info masked"},
		{spec: "h100", masks: cuda("0,1"), want: "warning bad-mask"},
		{spec: "h100 not_passed=1\nhost container=1", want: "warning not-in-container"},
		{spec: "h100 not_passed=1\nh100\nhost container=1", want: "info not-in-container"},
		{spec: "h100 not_passed=1"}, // on a host, NVIDIA's nodes are made on demand
		{spec: "rx7900 nokfd=1\nhost container=1", want: "warning not-in-container"},
		{spec: "rx7900 nokfd=1", want: "info cannot-compute"},
		{spec: "h100", nodes: map[string]error{"nvidia0": syscall.EPERM}, want: "warning not-in-container"},
		{spec: "h100", nodes: map[string]error{"nvidiactl": syscall.EACCES}, want: "error no-permission"},
		{spec: "h100", nodes: map[string]error{"renderD128": syscall.EACCES}},
		{spec: "mi210", nodes: map[string]error{"renderD128": syscall.EACCES}, want: "error no-permission"},
		{spec: "mi300x parts=2", nodes: map[string]error{"kfd": syscall.EACCES}, want: "error no-permission"},
	} {
		var got []string
		for _, f := range load(t, testbed.Root(t, c.spec), c.masks, c.nodes).Findings {
			got = append(got, string(f.Severity)+" "+string(f.Code))
		}
		if strings.Join(slices.Compact(got), ", ") != c.want {
			t.Errorf("%q, %v, %v: got %q, want %q", c.spec, c.masks, c.nodes, got, c.want)
		}
	}
}

// The cgroup allows only /dev/nvidia0, which is not the first card.
func TestMinorNVMLAndCUDANumbersAreSeparate(t *testing.T) {
	root := testbed.Root(t, "h100 minor=2", "h100 minor=1", "h100 minor=0")
	if index, _ := load(t, root, nil, nil).Devices[2].Index(device.NVML); index != 2 {
		t.Errorf("on the host, its NVML index is %d", index)
	}
	inv := load(t, root, map[string]string{"CUDA_VISIBLE_DEVICES": "0"}, map[string]error{"nvidia1": syscall.EPERM, "nvidia2": syscall.EPERM})
	if d := inv.Devices[2]; d.Names.Torch.String() != "cuda:0" || *d.Minor != 0 || d.UUID == "" || d.State != device.Ready {
		t.Errorf("the granted GPU is %+v", d)
	}
	for i, f := range inv.Findings {
		if f.Severity != device.Info || !strings.Contains(f.Text, "cgroup denies /dev/nvidia") || inv.Devices[i].State != device.Hidden {
			t.Errorf("%+v", f)
		}
	}
}

// The user is not in the group of /dev/kfd.
func TestNoPermissionNamesTheNodeAndItsGroup(t *testing.T) {
	root := testbed.Root(t, "mi210")
	if err := os.Chmod(root+"/dev/kfd", 0o660); err != nil {
		t.Fatal(err)
	}
	inv := load(t, root, nil, map[string]error{"kfd": syscall.EACCES})
	group := inv.Devices[0].Nodes[0].Group
	if f := inv.Findings[0]; group == "" || !strings.Contains(f.Text, "/dev/kfd (group "+group+", mode 0660)") || inv.Devices[0].Names.Torch.Known() {
		t.Fatalf("%+v", f)
	}
}
