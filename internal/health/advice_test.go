package health

import (
	"regexp"
	"testing"

	"devctl/internal/device"
	"devctl/internal/stack"
	lit "devctl/internal/testbed/literal"
)

// troubles are what the libraries can report of a GPU on any system.
var troubles = []lit.Change{
	lit.Faulty(device.FaultLost), lit.Faulty(device.FaultHung), lit.Faulty(device.FaultCrashed),
	lit.Faulty(device.FaultInit), lit.Faulty(device.FaultPermission), lit.Faulty(device.FaultMismatch),
	lit.Faulty(device.FaultFabric), lit.Faulty(device.FaultDrained),
	func(d *device.Device) {
		d.Health.ECCUncorrected, d.Health.ECCCorrected = new(uint64(1)), new(uint64(1e9))
	},
	func(d *device.Device) { d.Health.Recovery, d.Health.TPCRepairPending = device.RecoverByReset, true },
	func(d *device.Device) { d.Health.ComputeMode, d.Health.Unlicensed = device.ModeProhibited, true },
	func(d *device.Device) { d.Health.FailedQuery, d.Health.PCIeReplays = "a call failed", 1e9 },
	func(d *device.Device) {
		d.Health.NVLink = device.NVLinkHealth{Links: 4, Down: 1, Switched: true, Recoveries: 1}
	},
	func(d *device.Device) { d.Health.PowerLimitWatts = 100 },
	func(*device.Device) {},
}

var probeFailures = []device.Probe{
	{Status: device.OK}, {Status: device.Absent}, {Status: device.Timeout, Fault: device.FaultHung},
	{Status: device.Failed, Fault: device.FaultInit}, {Status: device.Failed, Fault: device.FaultCrashed},
	{Status: device.Failed, Fault: device.FaultNoDriver}, {Status: device.Failed, Fault: device.FaultMismatch},
	{Status: device.Skipped, Fault: device.FaultUnseen},
}

func TestNoFindingOnWindowsOrAMacHasLinuxsWords(t *testing.T) {
	linuxs := regexp.MustCompile(`dmesg|sudo|LD_LIBRARY_PATH|/etc/|/dev/|module|systemctl|container|libze|mesa|unset `)
	fullPower := func(d *device.Device) { d.Health.PowerLimitWatts = 300 }
	judged := 0
	check := func(goos string, probe device.Probe, cards ...device.Device) {
		inv := lit.Machine(map[string]string{"CUDA_VISIBLE_DEVICES": "0,1,7"}, cards...)
		inv.OS, inv.Probes = goos, nil
		inv.Torch = &device.Build{Version: "2.9.0", Vendor: device.NVIDIA, View: &device.View{Imported: true}}
		for _, probe.Name = range device.Runtimes {
			inv.Probes = append(inv.Probes, probe)
		}
		if goos == "darwin" {
			inv.Masks, inv.Torch, inv.Probes = nil, nil, []device.Probe{{Name: device.Metal, Status: probe.Status, Fault: probe.Fault}}
		}
		for _, f := range Explain(stack.Number(Judge(inv))).Findings {
			if judged++; linuxs.MatchString(f.Fix) {
				t.Errorf("on %s, the fix for %s is: %s", goos, f.Code, f.Fix)
			}
		}
	}
	onWindows := func(d *device.Device) { d.Driver, d.KFDNode, d.Nodes = "", nil, nil }
	onMac := func(d *device.Device) {
		d.Runtimes = map[device.Runtime]device.Number{device.Metal: device.NewNumber(0, device.Reported)}
	}
	for _, probe := range probeFailures {
		for _, trouble := range troubles {
			check("windows", probe, lit.NVIDIA(onWindows, fullPower, trouble), lit.NVIDIA(onWindows, fullPower))
			check("windows", probe, lit.AMD(1, onWindows, trouble), lit.Intel(onWindows, trouble))
		}
		for _, trouble := range troubles[1:3] { // which the worker reports
			check("darwin", probe, lit.AMD(1, onWindows, onMac, trouble))
		}
	}
	if judged < 100 {
		t.Errorf("only %d findings were made", judged)
	}
}
