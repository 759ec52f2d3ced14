package fleet

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"devctl/internal/compare"
	"devctl/internal/device"
)

func host(name string, change func(*device.Inventory)) *device.Inventory {
	inv := &device.Inventory{Host: name, OS: "linux", Revision: device.Revision}
	inv.NICs = []device.NIC{{Ports: []device.Port{{State: "active", Gbps: 400}, {State: "active", Gbps: 400}, {State: "down"}}}}
	for i := range 4 {
		inv.Devices = append(inv.Devices, device.Device{
			ID: device.ID(fmt.Sprint(i)), Vendor: device.NVIDIA, DeviceID: device.NewPCIID(0x2330),
			Name: "H100 80GB HBM3", Kind: device.Discrete, State: device.Ready,
			UUID: fmt.Sprint("GPU-", name, i), DriverVersion: "580",
			VBIOS: "96", Link: device.Link{MaxWidth: 16, SlotWidth: 16, MaxGen: 5},
			Health: device.Health{LibraryHealth: device.LibraryHealth{PowerLimitWatts: 700, ECCUncorrected: new(uint64)}},
			Memory: device.Memory{Total: new(uint64(80 << 30)), Free: new(uint64(len(name) + i))},
		})
	}
	if change != nil {
		change(inv)
	}
	return inv
}

func each(change func(*device.Device)) func(*device.Inventory) {
	return func(inv *device.Inventory) {
		for d := range inv.All() {
			change(d)
		}
	}
}

func outliersIn(s *Survey) []device.Finding {
	return slices.DeleteFunc(s.Report().Findings, func(f device.Finding) bool { return f.Code != device.CodeOutlier })
}

// surveyWith takes values of --expect, and of --ignore after a "!".
func surveyWith(t *testing.T, options ...string) *Survey {
	var p Policy
	for _, option := range options {
		if text, isIgnore := strings.CutPrefix(option, "!"); isIgnore {
			i, err := ParseIgnore(text)
			if err != nil {
				t.Fatal(err)
			}
			p.Ignore = append(p.Ignore, i)
			continue
		}
		e, err := ParseExpectation(option)
		if err != nil {
			t.Fatal(err)
		}
		p.Expect = append(p.Expect, e)
	}
	return NewSurvey(p)
}

func failing(s *Survey) string {
	hosts, _ := s.Report().Failing()
	return FoldHosts(hosts)
}

func meets(t *testing.T, inv *device.Inventory, expectation string) bool {
	s := surveyWith(t, expectation)
	s.Add(inv)
	return !slices.ContainsFunc(s.Report().Findings, func(f device.Finding) bool { return f.Code == device.CodeExpectation })
}

func TestAHostThatLostAllItsCardsIsFound(t *testing.T) {
	for _, c := range []struct{ with, without, expect, want string }{
		{"gpu[001-006,008-010]", "gpu007,login[1-2],cpu[001-100]", "login[1-2],cpu[001-100]=0", "gpu007"},
		{"node[01-80]", "node[81-82]", "", "node[81-82]"},
		{"alice", "bob", "", "bob"},
		{"node[1-9]", "node0", "node0=0", ""},
	} {
		s := surveyWith(t, strings.Fields(c.expect)...)
		for _, name := range mustExpand(t, c.with) {
			s.Add(host(name, nil))
		}
		for _, name := range mustExpand(t, c.without) {
			s.Add(&device.Inventory{Host: name})
		}
		if got := failing(s); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestABuiltInGPUDoesNotHideThatTheCardsAreGone(t *testing.T) {
	builtIn := device.Device{Name: "Iris", Kind: device.Integrated}
	s := surveyWith(t)
	s.Add(host("a", func(inv *device.Inventory) { inv.Devices = append(inv.Devices, builtIn) }))
	s.Add(host("b", func(inv *device.Inventory) { inv.Devices = []device.Device{builtIn} }))
	s.Add(host("mac", func(inv *device.Inventory) { inv.Devices = []device.Device{{Name: "M3", Kind: device.Integrated}} }))
	if got := failing(s); got != "b" {
		t.Errorf("%q fail", got)
	}
}

func TestADisplayCardDoesNotHideThatCardsAreGone(t *testing.T) {
	t400 := device.Device{Name: "T400", DeviceID: device.NewPCIID(0x1fb2), Kind: device.Discrete}
	t400.Memory.Total = new(uint64(2 << 30))
	s := surveyWith(t)
	for name, cards := range map[string]int{"a": 2, "b": 2, "c": 2, "none": 0, "one": 1} {
		s.Add(host(name, func(inv *device.Inventory) { inv.Devices = append(inv.Devices[:cards], t400) }))
	}
	if got := failing(s); got != "none,one" {
		t.Errorf("%q fail", got)
	}
}

func TestALowerBoundDoesNotExcuseALostCard(t *testing.T) {
	for _, option := range []string{"a,b,odd=H100", "a,b,odd=gres:gpu:2"} {
		s := surveyWith(t, option)
		s.Add(host("a", nil))
		s.Add(host("b", nil))
		s.Add(host("odd", func(inv *device.Inventory) { inv.Devices = inv.Devices[:3] }))
		if got := failing(s); got != "odd" {
			t.Errorf("%s: %q fail", option, got)
		}
	}
}

func TestInventoriesOfOneHostConflictInAnyFact(t *testing.T) {
	s := surveyWith(t)
	s.Add(host("a", each(func(d *device.Device) { d.Health.PowerLimitWatts = 300 })))
	s.Add(host("a", nil))
	if f := s.Report().Findings; len(f) != 1 || f[0].Code != device.CodeConflict || !strings.Contains(f[0].Text, "300 W") {
		t.Errorf("got %v", f)
	}
}

func TestSmallGuestsAmongServersCanBeExcused(t *testing.T) {
	guest := func(inv *device.Inventory) {
		inv.Devices, inv.NICs = inv.Devices[:1], nil
		inv.Devices[0].VBIOS, inv.Devices[0].DriverVersion, inv.Devices[0].Link.MaxGen = "95", "570", 4
	}
	for _, servers := range []string{"gpu[1-5]", "gpu[1-50]"} {
		for _, option := range []string{"vm[1-20]=1", "vm[1-20]=1xH100", "!vm[1-20]=outlier"} {
			s := surveyWith(t, option)
			for _, name := range mustExpand(t, servers) {
				s.Add(host(name, nil))
			}
			for _, name := range mustExpand(t, "vm[1-20]") {
				s.Add(host(name, guest))
			}
			if got := failing(s); got != "" {
				t.Errorf("%s beside %s: %s fail", option, servers, got)
			}
			s.Add(host("gpu0", func(inv *device.Inventory) { inv.Devices = inv.Devices[:3] }))
			if got := failing(s); got != "gpu0" {
				t.Errorf("%s beside %s: with a card gone, %q fail", option, servers, got)
			}
		}
	}
}

func TestEachFaultOfAHostIsToldOnce(t *testing.T) {
	inHive := func(inv *device.Inventory) {
		each(func(d *device.Device) { d.Driver, d.KFDNode, d.Topology.Hive = "amdgpu", new(1), "ff" })(inv)
	}
	for want, change := range map[string]func(*device.Inventory){
		"5 odd:outlier": func(inv *device.Inventory) { inv.Devices = inv.Devices[:3] },
		"5 odd:lost": func(inv *device.Inventory) {
			inv.Devices[0].State, inv.Devices[0].Topology.Hive = device.Unusable, ""
			inv.Findings = []device.Finding{{Code: device.CodeLost, Severity: device.Error}}
		},
	} {
		s := surveyWith(t)
		for _, name := range []string{"a", "b", "c", "d"} {
			s.Add(host(name, inHive))
		}
		s.Add(host("odd", func(inv *device.Inventory) { inHive(inv); change(inv) }))
		if got := summary(s.Report()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	s := surveyWith(t, "4")
	s.Add(host("a", nil))
	s.Add(host("b", nil))
	s.Add(host("odd", func(inv *device.Inventory) { inv.Devices = inv.Devices[:3] }))
	if got := summary(s.Report()); got != "3 odd:expectation" {
		t.Errorf("got %s", got)
	}
	for _, name := range linksBetweenCards {
		if !slices.ContainsFunc(compare.Facts[:], func(f compare.Fact) bool { return f.Name == name }) {
			t.Errorf("no fact is called %q", name)
		}
	}
}

func TestAcceleratorsCountOnlyWhenNamed(t *testing.T) {
	inv := host("a", func(inv *device.Inventory) {
		inv.Devices = append(inv.Devices, device.Device{Vendor: device.Intel, Name: "Gaudi 2", Kind: device.Accelerator})
	})
	for text, want := range map[string]bool{"4": true, "5": false, "1xGaudi": true, "1xintel": true} {
		if meets(t, inv, text) != want {
			t.Errorf("%q: met is not %v", text, want)
		}
	}
}

func TestGresIsALowerBoundOnWhatSlurmHandsOut(t *testing.T) {
	last := func(change func(*device.Device)) *device.Inventory {
		return host("a", func(inv *device.Inventory) { change(&inv.Devices[3]) })
	}
	slice := device.Device{Name: "H100 MIG 1g.10gb", Kind: device.Discrete, Partition: device.MIGSlice}
	whole := host("a", nil)
	withT400 := last(func(d *device.Device) { d.Name, d.DeviceID = "T400", device.NewPCIID(0x1fb2) })
	withIntegrated := last(func(d *device.Device) { d.Name, d.DeviceID, d.Kind = "Iris", device.NewPCIID(1), device.Integrated })
	withReserved := last(func(d *device.Device) { d.Driver = "vfio-pci" })
	onlyIntegrated := &device.Inventory{Devices: withIntegrated.Devices[3:]}
	onlyIntegrated.Devices[0].Vendor = device.Intel
	split := last(func(d *device.Device) { d.MIG, d.Partitions = true, []device.Device{slice, slice, slice} })
	for _, c := range []struct {
		inv  *device.Inventory
		gres string
		want bool
	}{
		{whole, "gpu:h100:4(S:0,1),shard:h100:32", true}, {whole, "gpu:3", true}, {whole, "(null)", true}, {whole, "", true},
		{whole, "gpu:tesla:4", true}, {whole, "gpu:nvidia_h100_80gb_hbm3:no_consume:4", true},
		{whole, "gpu:5", false}, {whole, "gpu:tesla:5", false}, {whole, "gpu:big:3,gpu:small:2", false},
		{withT400, "gpu:h100:4", false}, {withT400, "gpu:h100:3,gpu:t400:1", true},
		{withIntegrated, "gpu:h100:4", false}, {withIntegrated, "gpu:4", false}, {withReserved, "gpu:4", false},
		{onlyIntegrated, "gpu:l40s:1", false}, {onlyIntegrated, "gpu:l40s", false}, {onlyIntegrated, "gpu:iris", true},
		{split, "gpu:h100:3,gpu:1g.10gb:3", true}, {split, "gpu:h100:3,gpu:1g.10gb:4", false},
	} {
		if meets(t, c.inv, "gres:"+c.gres) != c.want {
			t.Errorf("%s on %s: met is not %v", c.gres, profileOf(c.inv).composition, c.want)
		}
	}
}

func TestOutliers(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*device.Inventory)
		want   string
	}{
		"count":            {func(inv *device.Inventory) { inv.Devices = inv.Devices[:3] }, "has 3 GPUs"},
		"one swapped":      {func(inv *device.Inventory) { inv.Devices[0].DeviceID = device.NewPCIID(0x20b2) }, "has 3 GPUs"},
		"driver":           {each(func(d *device.Device) { d.DriverVersion = "570" }), "driver 570"},
		"memory":           {each(func(d *device.Device) { *d.Memory.Total /= 2 }), "40 GiB"},
		"partitions":       {func(inv *device.Inventory) { inv.Devices[1].Partitions = make([]device.Device, 7) }, "1 split into 7"},
		"slots":            {each(func(d *device.Device) { d.Link.SlotWidth = 8 }), "8 PCIe lanes"},
		"generation":       {each(func(d *device.Device) { d.Link.MaxGen = 3 }), "generation 3"},
		"power":            {each(func(d *device.Device) { d.Health.PowerLimitWatts = 300 }), "300 W"},
		"ECC":              {each(func(d *device.Device) { d.Health.ECCOff = true }), "ECC off"},
		"a port down":      {func(inv *device.Inventory) { inv.NICs[0].Ports[1].State = "init" }, "ports up at 1 × 400 Gb/s"},
		"a slow port":      {func(inv *device.Inventory) { inv.NICs[0].Ports[1].Gbps = 200 }, "1 × 400 + 1 × 200 Gb/s"},
		"no adapter":       {func(inv *device.Inventory) { inv.NICs = nil }, "no RDMA port up"},
		"ports unread":     {func(inv *device.Inventory) { inv.NICs[0].Ports = nil }, ""},
		"an older release": {func(inv *device.Inventory) { inv.Revision, inv.NICs = 1, nil }, ""},
		"VBIOS":            {each(func(d *device.Device) { d.VBIOS = "95" }), "VBIOS 95"},
		"no compute driver": {func(inv *device.Inventory) {
			inv.Findings = []device.Finding{{Code: device.CodeNoComputeDriver, Severity: device.Info, Device: "1"}}
		}, "1 GPU without a compute driver"},
		"serials":        {nil, ""},
		"a few MiB":      {each(func(d *device.Device) { *d.Memory.Total -= 100 << 20 }), ""},
		"unknown facts":  {each(func(d *device.Device) { d.DriverVersion, d.Memory.Total, d.VBIOS, d.Link = "", nil, "", device.Link{} }), ""},
		"another's jobs": {each(func(d *device.Device) { d.State = device.Hidden }), ""},
		"another model":  {each(func(d *device.Device) { d.DeviceID, d.DriverVersion = device.NewPCIID(0x20b2), "570" }), ""},
		"no GPU":         {func(inv *device.Inventory) { inv.Devices = nil }, "no GPU"},
	} {
		s := surveyWith(t)
		s.Add(host("a", nil))
		s.Add(host("odd", c.change))
		if tie := outliersIn(s); len(tie) > 0 && name != "no GPU" {
			t.Errorf("%s: two hosts have no majority, but got %v", name, tie)
		}
		s.Add(host("bb", nil))
		got := outliersIn(s)
		if len(got) != min(len(c.want), 1) || len(got) == 1 && (got[0].Host != "odd" || !strings.Contains(got[0].Text, c.want)) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestExpectations(t *testing.T) {
	for text, want := range map[string]bool{
		"4": true, "4xH100": true, " 4 X h100-80gb ": true, "4×nvidia": true, "4xcuda": true, "H100": true, "4xNVIDIA H100": true, "0xamd": true,
		"3": false, "5xH100": false, "4xH10": false, "4xamd": false, "A100": false, "4xH100 PCIe": false,
	} {
		if meets(t, host("a", nil), text) != want {
			t.Errorf("%q: met is not %v", text, want)
		}
	}
	for _, text := range []string{"", "x", "4x", "-1", "4H100", "1.5", "99999999999999999999"} {
		if e, err := ParseExpectation(text); err == nil {
			t.Errorf("%q was read as %v", text, e)
		}
	}
}

func TestFoldHosts(t *testing.T) {
	for names, want := range map[string]string{
		"gpu003 gpu001 gpu002 gpu005 gpu001": "gpu[001-003,005]", "n9 n10 n11 login": "login,n[9-11]", "n09 n10 n8": "n[8,09-10]",
		"r1n1.dc2 r1n2.dc2 r2n1.dc2": "r1n[1-2].dc2,r2n1.dc2", "10.0.0.2 10.0.0.1": "10.0.0.[1-2]", "n n1": "n,n1",
		"n0 n1": "n[0-1]",
	} {
		list := strings.Fields(names)
		got := FoldHosts(list)
		if slices.Reverse(list); got != want || FoldHosts(list) != want {
			t.Errorf("%s: got %s, want %s", names, got, want)
		}
	}
}

func TestTooManyGPUsAreNoLostCard(t *testing.T) {
	s := surveyWith(t, "3")
	s.Add(host("a", nil))
	if f := s.Report().Findings[0]; !strings.Contains(f.Fix, "exact count") {
		t.Errorf("the fix is %q", f.Fix)
	}
}
