package render

import (
	"fmt"
	"slices"

	"devctl/internal/device"
	"devctl/internal/fleet"
)

// Check writes the outcome of a check. A table's first line is the verdict, so that it can serve as a reason.
func (o Output) Check(r fleet.Report) error {
	switch {
	case o.Format == Prom:
		return o.checkMetrics(r)
	case o.Format == Nodeset:
		o.nodeset(r)
	case o.Format == CSV:
		o.findingRecords(r.Findings)
	case o.Format != Table:
		o.document(r)
	case r.Hosts == 1 && r.Answered == 1:
		o.checkOfHost(r)
	default:
		o.checkOfFleet(r)
	}
	return nil
}

func (o Output) findingRecords(findings []device.Finding) {
	records := &Records{Output: o, Keys: []string{"host", "severity", "code", "device", "message", "fix"}}
	for _, f := range findings {
		records.Add(Text(f.Host), word(f.Severity), word(f.Code), word(f.Device), Text(f.Message()), Text(f.Fix))
	}
	records.Close()
}

// nodeset writes nothing if no host fails, so that a script can test for empty output.
func (o Output) nodeset(r fleet.Report) {
	if hosts, _ := r.Failing(); len(hosts) > 0 {
		o.print(fleet.FoldHosts(hosts), "\n")
	}
}

func verdict(level fleet.Level) cell {
	lead := level.String() + ": "
	switch level {
	case fleet.Healthy:
		return cell{lead, good}
	case fleet.Errors:
		return cell{lead, severityTone(device.Error)}
	}
	return cell{lead, severityTone(device.Warning)}
}

// checkOfHost lets the worst finding be the verdict, where there is one.
func (o Output) checkOfHost(r fleet.Report) {
	p := o.painter()
	switch {
	case r.Status == fleet.Healthy:
		o.paragraph(p, verdict(r.Status), phrase("%s; the machine has ", r.Hidden)+r.Groups[0].Summary)
	case r.Hidden != "":
		o.paragraph(p, verdict(r.Status), r.Hidden+", and there are other findings")
	case r.Status == fleet.CannotTell:
		first := slices.IndexFunc(r.Unchecked, fleet.Unchecked.HasFailed)
		failed := r.Unchecked[first]
		o.paragraph(p, verdict(r.Status), "could not check "+failed.What+": "+failed.Why)
		r.Unchecked = slices.Concat(r.Unchecked[:first], r.Unchecked[first+1:])
	}
	o.findings(r.Findings, false)
	if len(r.Builds()) == 0 && r.IsWorkstation {
		o.paragraph(p, cell{"frameworks: ", faint}, "no "+device.AnyFramework()+" was found")
	}
	o.scope(r)
}

func (o Output) checkOfFleet(r fleet.Report) {
	summary := fmt.Sprintf("all %d hosts are healthy", r.Hosts)
	switch troubled := r.Troubled(nil); {
	case len(troubled) > 0:
		summary = fmt.Sprintf("attention needed on %d of %d hosts", len(troubled), r.Hosts)
	case r.Status == fleet.CannotTell:
		summary = fmt.Sprintf("%d hosts are healthy, but others may be missing", r.Answered) +
			when(r.Policy.Hosts.IsEmpty(), "; pass --hosts")
	case r.Answered < r.Hosts:
		summary = fmt.Sprintf("%d of %d hosts answered, and are healthy", r.Answered, r.Hosts)
	}
	p := o.painter()
	o.paragraph(p, verdict(r.Status), summary)
	for _, g := range r.Groups {
		o.paragraph(p, cell{"  ", plain}, g.Hosts+": "+g.Summary)
	}
	if len(r.Findings) > 0 {
		o.print("\n")
	}
	o.findings(r.Findings, true)
	r.Unchecked = besideErrors(r)
	o.scope(r)
}

// besideErrors leaves out the probes that failed only on hosts with an error, which mostly repeat that error.
func besideErrors(r fleet.Report) (kept []fleet.Unchecked) {
	hasError := map[string]bool{}
	for _, f := range r.Findings {
		if f.Severity == device.Error {
			hasError[f.Host] = true
		}
	}
	lacksError := func(host string) bool { return !hasError[host] }
	for _, u := range r.Unchecked {
		if !u.Failed || len(u.Names) == 0 || slices.ContainsFunc(u.Names, lacksError) {
			kept = append(kept, u)
		}
	}
	return kept
}

// scope says how far the verdict reaches: which frameworks were read, and what was not checked.
func (o Output) scope(r fleet.Report) {
	p := o.painter()
	for _, b := range r.Builds() {
		build := b.Version + phrase(" in %s", b.Path) + when(r.Hosts > 1, " on "+b.Hosts)
		o.paragraph(p, cell{string(b.Framework) + ": ", faint}, build)
	}

	// What was left out for one reason shares a line.
	var reasons []device.Unchecked
	things, hosts := map[device.Unchecked][]string{}, map[device.Unchecked][]string{}
	for _, u := range r.Unchecked {
		reason := device.Unchecked{Why: u.Why, Failed: u.Failed}
		if things[reason] == nil {
			reasons = append(reasons, reason)
		}
		things[reason], hosts[reason] = append(things[reason], u.What), append(hosts[reason], u.Names...)
	}
	for _, reason := range reasons {
		lead := cell{"not checked: ", faint}
		if reason.Failed {
			lead = cell{"could not check: ", severityTone(device.Warning)}
		}
		slices.Sort(hosts[reason])
		where := slices.Compact(hosts[reason])
		onSome := when(len(where) < r.Answered, fleet.FoldHosts(where))
		o.paragraph(p, lead, phrase("%s: ", onSome)+firstFew(things[reason])+phrase(" (%s)", reason.Why))
	}
}
