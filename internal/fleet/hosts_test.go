package fleet

import (
	"fmt"
	"strings"
	"testing"

	"devctl/internal/device"
)

// summary is the number of hosts, then each finding's host and code.
func summary(r Report) string {
	parts := []string{fmt.Sprint(r.Hosts)}
	for _, f := range r.Findings {
		parts = append(parts, f.Host+":"+string(f.Code))
	}
	return strings.Join(parts, " ")
}

func TestEachMachineCountsOnce(t *testing.T) {
	short := func(inv *device.Inventory) { inv.Devices = inv.Devices[:3] }
	empty := func(inv *device.Inventory) { inv.Devices = nil }
	faulty := func(inv *device.Inventory) {
		inv.Findings = []device.Finding{{Code: device.CodeLost, Severity: device.Error}}
	}
	filesOnly := each(func(d *device.Device) { d.UUID, d.Memory.Total = "", nil })
	named := func(name string, inv *device.Inventory) *device.Inventory {
		inv.Host = name
		return inv
	}
	nameless := func(inv *device.Inventory) { inv.Devices, inv.IsNameless = nil, true }
	type hosts = []*device.Inventory
	for name, c := range map[string]struct {
		hosts hosts
		want  string
	}{
		"repeats have no vote": {
			hosts{host("a", short), host("b", nil), host("a", short), host("c", nil), host("a", short)}, "3 a:outlier"},
		"a GPU went":             {hosts{host("a", nil), host("a", short)}, "1 a:conflict"},
		"every GPU went":         {hosts{host("a", nil), host("a", empty)}, "1 a:conflict"},
		"one knows less":         {hosts{host("a", filesOnly), host("a", nil)}, "1"},
		"a fault said twice":     {hosts{host("a", faulty), host("a", faulty), host("a", nil)}, "1 a:lost"},
		"two machines, one name": {hosts{named("n", host("a", nil)), named("n", host("b", nil))}, "1 n:conflict"},
		"another spelling":       {hosts{host("a", nil), named("root@A", host("a", nil))}, "1"},
		"no names":               {hosts{host("", empty), host("", empty), host("line 2", nameless), host("line 2", nameless)}, "4"},
		"findings removed": {
			hosts{host("a", func(inv *device.Inventory) { inv.Devices[0].State = device.Unusable })}, "1 a:incomplete"},
	} {
		s := NewSurvey(Policy{})
		for _, inv := range c.hosts {
			s.Add(inv)
		}
		if got := summary(s.Report()); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAHostThatAnsweredAnywhereIsNotUnreachable(t *testing.T) {
	s := NewSurvey(Policy{})
	for _, name := range []string{"a", "b", "root@b", "c"} {
		s.AddSilent(name, "down")
	}
	s.Add(host("a", nil))
	s.Add(host("c.example.org", nil))
	const want = "3 b:unreachable"
	if got := summary(s.Report()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheStandInOfWSLIsNoGPU(t *testing.T) {
	s := NewSurvey(Policy{})
	s.Add(host("a", each(func(d *device.Device) {
		d.Vendor, d.DeviceID = device.Microsoft, device.NewPCIID(device.WSLAdapter)
	})))
	if got := s.Report().Groups[0].Summary; got != "no GPU" {
		t.Errorf("got %s", got)
	}
}
