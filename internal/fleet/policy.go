package fleet

import (
	"slices"
	"strings"
	"sync"

	"devctl/internal/device"
	"devctl/internal/hint"
	"devctl/internal/notation"
)

// Policy is what the user asks of a check. The zero value asks for no more than health.
type Policy struct {
	Expect  []Expectation
	Ignore  []Ignore
	Hosts   HostSet // that must answer
	Visible bool    // leave out other jobs' GPUs
	FailOn  FailOn
}

// FailOn is the words of --fail-on: levels and codes. An error always fails, and so does every warning if it is empty.
type FailOn []string

func (on FailOn) fails(f device.Finding) bool {
	if f.Severity != device.Warning {
		return f.Severity != device.Info
	}
	return len(on) == 0 || slices.Contains(on, string(device.Warning)) || slices.Contains(on, string(f.Code))
}

// Ignore makes the findings of one code into information, on one device or on all.
type Ignore struct {
	code   device.Code
	device string      // as typed; "" for all
	need   device.Need // to find the device
	hosts  HostSet     // empty for all
}

// ParseIgnore reads CODE or CODE:DEVICE. After a host range and an equals sign, it holds for those hosts only.
func ParseIgnore(s string) (i Ignore, err error) {
	code, which, hasDevice := strings.Cut(s, ":")
	if i.hosts, code, err = cutHosts(code); err != nil {
		return i, err
	}
	i.code, i.device = device.Code(strings.ToLower(strings.TrimSpace(code))), strings.TrimSpace(which)
	if !slices.Contains(device.Codes, i.code) {
		return i, hint.Errorf("a finding's code is the word in brackets at its end, such as link-degraded", "%.40q is not a finding code", code)
	}
	if !hasDevice {
		return i, nil
	}
	if i.code == device.CodeOutlier {
		return i, hint.Errorf("write the host first, as in gpu003=outlier", "an outlier is a whole host, so it cannot be ignored for one GPU")
	}
	name, err := notation.Parse(i.device, nil)
	if err == nil {
		i.need = name.Need()
		return i, nil
	}
	// A GPU's number, a partition's ID and that of a device off the PCI bus are in no notation.
	isNumber := i.device != "" && strings.Trim(strings.ToUpper(i.device), "GPU "+digits) == ""
	if isNumber || strings.ContainsAny(i.device, "/.") {
		return i, nil
	}
	return i, hint.Errorf("name the device as in link-degraded:3 or link-degraded:0000:3b:00.0", "%w", err)
}

// cutHosts removes a host range and an equals sign from the start of an option's value, if they are there.
func cutHosts(s string) (hosts HostSet, rest string, err error) {
	hostRange, rest, found := strings.Cut(s, "=")
	if !found {
		return hosts, s, nil
	}
	err = hosts.Add(hostRange)
	return hosts, rest, err
}

// Need is what must be known of a machine to apply the policy.
func (p Policy) Need() device.Need {
	need := device.NeedCheck
	for _, i := range p.Ignore {
		need = need.With(i.need)
	}
	return need
}

// devices returns the IDs that the device's name stands for on a machine: its own, and its partitions'.
func (i Ignore) devices(inv *device.Inventory) []device.ID {
	ids := []device.ID{device.ID(i.device)}
	reader := notation.Translator{Inventory: func(device.Need) (*device.Inventory, error) { return inv, nil }}
	names, _ := reader.Read(nil, i.device, nil) // it need not be on every host
	for _, name := range names {
		if d, err := notation.NewIndex(inv, "").Find(name); err == nil {
			ids = append(ids, d.ID)
			for _, part := range d.Partitions {
				ids = append(ids, part.ID)
			}
		}
	}
	return ids
}

// excuse makes the findings that are to be ignored into information. inv may be nil if none is about a device.
func (p Policy) excuse(inv *device.Inventory, findings []device.Finding) {
	for _, i := range p.Ignore {
		named := sync.OnceValue(func() []device.ID { return i.devices(inv) })
		for n, f := range findings {
			applies := i.code == f.Code && i.hosts.includes(f.Host)
			if applies && (i.device == "" || f.Device != "" && slices.Contains(named(), f.Device)) {
				findings[n].Severity = device.Info
			}
		}
	}
}

// withExcusedGPUs takes a GPU for usable if all its errors are to be ignored, and its runtime still reaches it.
func (p Policy) withExcusedGPUs(inv *device.Inventory) *device.Inventory {
	isUnusable := func(d *device.Device) bool { return d.State == device.Unusable }
	if len(p.Ignore) == 0 || !inv.Has(isUnusable) {
		return inv
	}
	excused := inv.Clone()
	for i := range excused.Findings {
		excused.Findings[i].Host = inv.Host
	}
	p.excuse(inv, excused.Findings)
	for _, d := range excused.Select(isUnusable) {
		isItsFault := func(f device.Finding) bool { return f.Device == d.ID && f.Severity == device.Error }
		_, isReached := d.Index(d.ComputeRuntime())
		if isReached && !d.Health.Faulty() && !slices.ContainsFunc(excused.Findings, isItsFault) {
			d.State = device.Ready
		}
	}
	return excused
}

// judgeCount returns a finding for each expectation of a host that it does not meet, and sets its standing.
func (p Policy) judgeCount(inv *device.Inventory, own *profile) (unmet []device.Finding) {
	if len(p.Expect) > 0 {
		inv = p.withExcusedGPUs(inv)
	}
	for _, e := range p.Expect {
		if !e.hosts.includes(inv.Host) {
			continue
		}
		isExact := e.count != atLeastOne && e.gres == nil
		own.isMeant = own.isMeant || isExact && !e.hosts.IsEmpty()
		if problem, fix := e.check(inv, own); problem != "" {
			unmet = append(unmet, device.Finding{
				Code: device.CodeExpectation, Severity: device.Error, Text: problem, Fix: fix,
			})
		}
	}
	excusesOutlier := func(i Ignore) bool { return i.code == device.CodeOutlier && i.hosts.Has(inv.Host) }
	own.isMeant = own.isMeant && len(unmet) == 0 || slices.ContainsFunc(p.Ignore, excusesOutlier)
	own.isSettled = own.isMeant || len(unmet) > 0
	return unmet
}
