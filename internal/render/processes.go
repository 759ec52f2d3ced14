package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"devctl/internal/advice"
	"devctl/internal/device"
	"devctl/internal/fleet"
)

// processRow is a process on a device, the holder of its claim, or both; or a job that waits for a device.
type processRow struct {
	device.Process
	host    string
	id      device.ID
	number  string
	model   string
	claimed bool
	wanted  string
}

func processRowsOf(r row) []processRow {
	r.alone = true // its title must make sense without its card's row above it
	asRow := func(p device.Process, holdsClaim bool) processRow {
		return processRow{Process: p, claimed: holdsClaim, host: r.inv.Host, id: r.ID, number: r.Number(), model: r.title()}
	}
	var rows []processRow
	claim, isHolderListed := r.Claim, false
	for _, p := range r.Usage.Processes {
		holdsClaim := claim != nil && claim.PID == p.PID && !isHolderListed
		if holdsClaim {
			isHolderListed = true
		}
		rows = append(rows, asRow(p, holdsClaim))
	}
	if claim == nil || isHolderListed {
		return rows
	}
	holder := device.Process{
		PID: claim.PID, User: claim.User, Command: claim.Command, Script: claim.Script, Seconds: claim.Seconds,
	}
	return slices.Insert(rows, 0, asRow(holder, true))
}

// Processes writes a row for each process on each device, for each claim, and for each job in l.Waiters.
// What could not be seen goes to l.Notes.
func (o Output) Processes(l List) error {
	add, finish := o.processRecords()
	if o.Format == Table {
		add, finish = o.processTable(l.Many)
	}
	unseen, host := map[string][]string{}, ""
	for inv := range l.Hosts {
		host = inv.Host
		for _, r := range sortedByVendor(l.rows(inv)) {
			why, where := whyUnseen(r), cmp.Or(when(l.Many, host), r.Label())
			if why != "" && (l.All || !r.NotPassedIn()) { // another job's cards are not this one's business
				unseen[why] = append(unseen[why], where)
			}
			for _, t := range processRowsOf(r) {
				add(t)
			}
		}
	}
	for _, w := range l.Waiters {
		add(processRow{Process: w.Process, host: host, number: string(w.Role), model: w.Wanted, wanted: w.Wanted})
	}

	notes := Output{Writer: l.Notes, Width: o.Width}
	for _, why := range slices.Sorted(maps.Keys(unseen)) {
		where := unseen[why][0] + counted(" and %d more", len(unseen[why])-1)
		if l.Many {
			where = fleet.FoldHosts(slices.Compact(unseen[why]))
		}
		notes.paragraph(nil, cell{text: "note: "}, where+": "+why)
	}
	return finish()
}

func (o Output) processRecords() (add func(processRow), finish func() error) {
	records := &Records{Output: o, Keys: []string{
		"host", "device", "pid", "user", "command", "memory_bytes", "job", "role", "claim",
		"script", "elapsed_seconds", "wanted",
	}}
	add = func(t processRow) {
		records.Add(Text(t.host), word(t.id), Number(t.pid()), Text(t.User), Text(t.Command), optionalUint(t.Bytes),
			Text(t.Job), word(t.Role), boolean(t.claimed), Text(t.Script), optionalInt(t.Seconds), Text(t.wanted))
	}
	return add, func() error {
		records.Close()
		return nil
	}
}

func (o Output) processTable(manyHosts bool) (add func(processRow), finish func() error) {
	g := &grid{
		columns: []*column{
			{title: "HOST", optional: true},
			{title: "GPU"},
			{name: "device", title: "DEVICE", shorten: shortenModel, shortest: shortestModel},
			{title: "PID", figure: true},
			{name: "user", title: "USER", shorten: shortenEnd, shortest: shortestText},
			{name: "command", title: "COMMAND", shorten: shortenCommand, shortest: shortestText},
			{name: "time", title: "TIME", figure: true, optional: true},
			{title: "MEMORY", figure: true},
			{name: "use", title: "USE"},
			{name: "job", title: "JOB", shorten: shortenEnd, shortest: shortestText, optional: true},
		},
		narrowing: []narrowingStep{
			{shorten: []string{"device"}},
			{drop: []string{"device"}},
			{drop: []string{"use"}},
			{shorten: []string{"user", "command", "job"}},
			{drop: []string{"job"}},
			{drop: []string{"time"}},
		},
	}
	isEmpty := true
	add = func(t processRow) {
		isEmpty = false
		tone, use := plain, joinKnown("+", string(t.Role), when(t.claimed, "claim"))
		if !t.Computes() {
			tone = faint
		}
		var cells []cell
		for _, text := range []string{
			when(manyHosts, t.host), t.number, t.model, t.pid(), cmp.Or(t.User, someone),
			command(t.Process), elapsed(t.Seconds), size(t.Bytes), use, t.Job,
		} {
			cells = append(cells, cell{text, tone})
		}
		g.add(cells...)
	}
	return add, func() error {
		if isTerminal := o.Width > 0; isEmpty && isTerminal && !o.NoHeader {
			o.print("no process was found on any GPU\n")
			return nil
		}
		return o.writeGrid(g)
	}
}

// pid is not known for a claim from another container, or on Windows.
func (t processRow) pid() string { return counted("%d", t.PID) }

func command(p device.Process) string { return joinKnown(" ", p.Command, p.Script) }

// elapsed writes a time in its two largest units, as in 3h05m.
func elapsed(seconds *int) string {
	const minute, hour, day = 60, 3600, 86400
	if seconds == nil {
		return ""
	}
	s := *seconds
	switch {
	case s >= day:
		return fmt.Sprintf("%dd%02dh", s/day, s%day/hour)
	case s >= hour:
		return fmt.Sprintf("%dh%02dm", s/hour, s%hour/minute)
	}
	return fmt.Sprintf("%dm%02ds", s/minute, s%minute)
}

// whyUnseen says which of a device's processes are missing, or gives "".
func whyUnseen(r row) string {
	hasNoUsers := !r.Kind.TakesJobs() || r.Split() || r.Unbound || r.State == device.Asleep
	switch seen := r.Usage.Seen; {
	case hasNoUsers:
		return ""
	case r.Reserved():
		return "a virtual machine's processes cannot be seen"
	case r.NotPassedIn() && seen == "":
		return "it is not passed to this container or job, and its processes cannot be seen"
	case seen == "":
		return "processes cannot be seen, so it may be in use; its driver was not queried, or does not list them"
	case r.UnlistedBytes() > 0:
		return "no listed process accounts for " + device.FormatBytes(r.UnlistedBytes()) + " of its memory; " + howToSeeMore(r)
	case seen == device.SeenAll, r.IsExplained():
		return ""
	}
	return "some processes may be missing; " + howToSeeMore(r)
}

func howToSeeMore(r row) string {
	switch {
	case advice.For(r.inv).HasWindowsDriver():
		return "Windows' Task Manager shows the rest"
	case r.inv.OS == "darwin":
		return "Activity Monitor shows the rest"
	case r.Usage.Seen == device.SeenContainer: // NVIDIA's drivers before 535.113 hide even the container's own
		return "to see all, run devctl on the host, or start the container with --pid=host"
	case r.Usage.Seen != device.SeenAll:
		return "to see all, run devctl as root on the machine itself"
	case r.Vendor == device.NVIDIA: // a job's orphaned workers keep its memory, and NVML does not list them
		return "to find the rest, run sudo fuser -v /dev/nvidia*"
	}
	return "to find the rest, run sudo fuser -v /dev/dri/* /dev/kfd"
}
