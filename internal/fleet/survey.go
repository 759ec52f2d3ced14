// Package fleet checks many hosts together: it groups those that are alike, and finds those that are not.
package fleet

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/health"
)

// Survey checks hosts one by one. Of a healthy host it keeps little more than its name.
type Survey struct {
	Policy

	machines  map[string]machine // by hostKey
	profiles  map[profile]*profile
	findings  []device.Finding
	expected  HostSet           // those of the policy, and any other that has sent something
	reasons   map[string]string // what each of them sent in place of an inventory
	otherText string
	unchecked tally[device.Unchecked]
	builds    tally[Build]
	hidden    string // of the first host: how masks hide all its GPUs
}

// NewSurvey returns a survey without hosts.
func NewSurvey(p Policy) *Survey {
	return &Survey{
		Policy: p, machines: map[string]machine{}, profiles: map[profile]*profile{},
		expected: HostSet{maps.Clone(p.Hosts.byName), maps.Clone(p.Hosts.byShort)}, reasons: map[string]string{},
		unchecked: tally[device.Unchecked]{}, builds: tally[Build]{},
	}
}

// machine is one host, as its last inventory describes it.
type machine struct {
	name    string
	profile *profile // shared by the hosts that are alike
	gpu     uint64   // a hash of its first GPU's UUID, or 0
}

var seed = maphash.MakeSeed()

// Add takes an inventory. A host that sends several counts once, as the last describes it, with the findings of all.
func (s *Survey) Add(whole *device.Inventory) {
	inv := whole
	if s.Visible {
		inv = visiblePart(whole)
	}
	own := profileOf(inv)
	findings := slices.Concat(FindingsOf(inv), s.judgeCount(inv, &own))
	if s.profiles[own] == nil {
		s.profiles[own] = new(own)
	}
	m := machine{name: inv.Host, profile: s.profiles[own]}
	// A bare UUID is often made from a model and a bus address, and so is the same on alike machines.
	if len(whole.Devices) > 0 && strings.HasPrefix(whole.Devices[0].UUID, "GPU-") {
		m.gpu = maphash.String(seed, whole.Devices[0].UUID)
	}
	id := hostKey(m.name)
	if id == "" || inv.IsNameless { // nothing says that two are one host
		id += " " + strconv.Itoa(len(s.machines))
	}
	if earlier, found := s.machines[id]; found {
		m.name = earlier.name
		findings = append(findings, conflicts(earlier, m)...)
	}
	s.machines[id] = m

	for i := range findings {
		findings[i].Host = m.name
	}
	s.excuse(whole, findings)
	s.findings = append(s.findings, withoutRepeats(findings)...)
	for _, u := range health.Unchecked(inv) {
		u.Device = "" // so that hosts share an entry, wherever their cards sit
		s.unchecked.add(u, m.name)
	}
	if hasUnreadPorts(inv) {
		s.unchecked.add(unreadPorts, m.name)
	}
	for _, found := range inv.AllInstalled() {
		s.builds.add(Build{Framework: found.Framework, Version: found.Version, Path: found.Path}, m.name)
	}
	if len(s.machines) == 1 {
		s.hidden = hiddenByMask(whole)
	}
}

// conflicts returns a finding if two inventories under one name cannot both describe the host.
func conflicts(a, b machine) []device.Finding {
	f := device.Finding{Code: device.CodeConflict, Severity: device.Warning}
	switch one, other := a.profile.contradiction(b.profile); {
	case a.gpu != b.gpu && a.gpu != 0 && b.gpu != 0:
		f.Text = "inventories with different GPUs have this name, and count as one host"
		f.Fix = "if they are of several machines, label each line with its host, as clush and pdsh do"
	case one != "":
		f.Text = "its inventories disagree: one has " + max(one, other) + "; another has " + min(one, other)
		f.Fix = `run "devctl check" there, and collect one inventory from each host`
	default:
		return nil
	}
	return []device.Finding{f}
}

// FindingsOf returns an inventory's findings. One from which they were removed does not pass with an unusable GPU.
func FindingsOf(inv *device.Inventory) (findings []device.Finding) {
	if len(inv.Findings) > 0 {
		return inv.Findings
	}
	for d := range inv.All() {
		if d.IsGPU() && d.State == device.Unusable {
			findings = append(findings, device.Impaired(device.CodeIncomplete,
				"it is unusable, and the inventory lacks the finding that says why",
				`run "devctl check" there, or save the inventory again`).On(d))
		}
	}
	return findings
}

// AddSilent takes a host that sent something other than an inventory. It counts unless the host also sends one.
func (s *Survey) AddSilent(host, what string) {
	if !s.expected.Has(host) {
		s.expected.add(WithoutUser(host))
	}
	s.reasons[s.expected.find(host)] = what
}

// AddOtherText takes input that is no host's. It may be all that is left of one, so the check cannot pass.
func (s *Survey) AddOtherText(what string) { s.otherText = max(s.otherText, what) }

// unreachable returns a finding for each host that never answered.
func (s *Survey) unreachable(answered []string) (findings []device.Finding) {
	for _, host := range s.expected.without(answered) {
		reason := cmp.Or(s.reasons[host], "--hosts names it, but nothing came from it")
		findings = append(findings, device.Finding{
			Code: device.CodeUnreachable, Severity: device.Error, Host: host, Text: "sent no inventory: " + reason,
			Fix: `check that the host is up and that "devctl list -o jsonl" runs there`,
		})
	}
	return findings
}

// Report compares the hosts that were added. Its order does not depend on theirs.
func (s *Survey) Report() Report {
	answered := make([]string, 0, len(s.machines))
	alike, summaries := tally[*profile]{}, tally[string]{}
	for _, m := range s.machines {
		answered = append(answered, m.name)
		alike.add(m.profile, m.name)
	}
	for p, hosts := range alike {
		summaries.add(p.String(), hosts...)
	}
	unreachable := s.unreachable(answered)
	r := Report{Hosts: len(answered) + len(unreachable), Answered: len(answered), Hidden: s.hidden, Policy: s.Policy}
	for p := range alike {
		r.IsWorkstation = r.Hosts == 1 && p.main.count > 0 && !p.isServer
	}
	for summary, hosts := range summaries {
		r.Groups = append(r.Groups, Group{Hosts: FoldHosts(hosts), Count: len(hosts), Summary: summary})
	}
	slices.SortFunc(r.Groups, func(a, b Group) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Hosts, b.Hosts)) })
	r.addBuilds(s.builds)
	r.Unchecked = s.allUnchecked(answered)

	compared := slices.Concat(unreachable, outliers(alike))
	s.excuse(nil, compared)
	r.Findings = withoutRepeats(slices.Concat(s.findings, compared))
	SortFindings(r.Findings, r.Hosts > 1)
	r.Findings = s.failingFirst(r.Findings)
	r.Status = LevelOf(r.Findings, slices.ContainsFunc(r.Unchecked, Unchecked.HasFailed))
	return r
}

// failingFirst puts the findings that fail the check before the others, since a script takes the first for the reason.
func (s *Survey) failingFirst(findings []device.Finding) []device.Finding {
	var failing, passing []device.Finding
	for _, f := range findings {
		if s.FailOn.fails(f) {
			failing = append(failing, f)
		} else {
			passing = append(passing, f)
		}
	}
	return append(failing, passing...)
}

// allUnchecked adds to what the hosts did not look at what the survey itself cannot vouch for.
func (s *Survey) allUnchecked(answered []string) (all []Unchecked) {
	if len(answered) == 1 { // ports are only ever compared with other hosts'
		delete(s.unchecked, unreadPorts)
	}
	for u, hosts := range s.unchecked {
		all = append(all, Unchecked{Unchecked: u, Hosts: FoldHosts(hosts), Names: hosts})
	}
	for _, e := range s.Expect {
		if !e.hosts.IsEmpty() && !slices.ContainsFunc(answered, e.hosts.Has) { // as when its range is mistyped
			hosts := FoldHosts(e.hosts.without(nil))
			u := device.Unchecked{What: "--expect " + e.String(), Why: "no inventory came from " + hosts}
			all = append(all, Unchecked{Unchecked: u, Hosts: hosts})
		}
	}
	if s.otherText != "" {
		why := "some input is not an inventory: " + s.otherText
		if s.Hosts.IsEmpty() {
			why = "they are not named with --hosts, and " + why
		}
		u := device.Unchecked{What: "whether all hosts answered", Why: why, Failed: true}
		all = append(all, Unchecked{Unchecked: u})
	}
	slices.SortFunc(all, func(a, b Unchecked) int {
		return cmp.Or(cmp.Compare(a.What, b.What), cmp.Compare(a.Why, b.Why), cmp.Compare(a.Hosts, b.Hosts))
	})
	return all
}

// withoutRepeats drops what a host has said twice.
func withoutRepeats(findings []device.Finding) []device.Finding {
	seen := map[device.Finding]bool{}
	return slices.DeleteFunc(findings, func(f device.Finding) bool {
		isRepeat := seen[f]
		seen[f] = true
		return isRepeat
	})
}
