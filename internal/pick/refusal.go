package pick

import (
	"cmp"
	"fmt"
	"slices"

	"devctl/internal/device"
	"devctl/internal/stack"
	"devctl/internal/stack/graphics"
)

// Refusal is a request that no device meets.
type Refusal struct {
	// Temporary is set if jobs that end could change the answer.
	Temporary bool
	// MayBeBrief is set if only load is in the way, or jobs that have waited longer and may need other GPUs.
	MayBeBrief bool
	// Taken says of each device that would do who or what is on it.
	Taken []string
	// Awaited are the devices to queue for.
	Awaited []device.ID
	// CanShare is set if --min-free could give the job a device that is in use.
	CanShare bool
	// OwnClaim is a device that would do, and that the same user has claimed; or nil.
	OwnClaim *device.Device

	// Instead says how to do without the device, or is "".
	Instead string

	message, next string
}

func (r *Refusal) Error() string { return r.message }

// Hint says what to try. It is "" if that is to wait or to share.
func (r *Refusal) Hint() string { return r.next }

// refuse says how near the machine comes.
func (c *chooser) refuse(ranking []Entry) *Refusal {
	r := &Refusal{}
	if groups := c.groups(ranking, temporary...); len(groups) > 0 {
		c.describeWait(r, ranking, groups)
		return r
	}
	for _, e := range ranking {
		if e.obstacle == unavailable && e.State == device.Unusable { // its driver may come back
			r.Awaited = append(r.Awaited, e.ID)
		}
	}
	r.next = "add --explain to see why each device lost"
	suitable, nearest := c.largestGroup(ranking, temporary...), c.nearestMiss(ranking)
	needs := "the job needs " + c.Wanted()
	switch {
	case suitable > 0 && len(c.allGroups(ranking, temporary)) > 1:
		r.message = fmt.Sprintf("%s of one family and kind, but this machine has only %d", needs, suitable)
	case suitable > 0 && nearest != nil:
		r.message = fmt.Sprintf("%s, but only %d can be used; %s: %s", needs, suitable, nearest.Label(), nearest.Reason)
	case suitable > 0:
		r.message = fmt.Sprintf("%s, but this machine has only %d", needs, suitable)
	case nearest == nil:
		r.message, r.next = needs+", but this machine has no GPU", `"devctl list --all" shows what it has`
	default:
		r.message = needs + ", but " + nearest.Label() + " cannot be used: " + c.cause(nearest)
	}
	if nearest != nil {
		r.next = cmp.Or(c.cureFor(nearest), r.next)
	}
	return r
}

// cause is why a device lost, for a message that already says that it cannot be used.
func (c *chooser) cause(e *Entry) string {
	if e.State == device.Unusable && e.obstacle == unavailable { // whose reason starts with its state
		return cmp.Or(c.worst[e.ID].Text, e.Reason)
	}
	return e.Reason
}

// describeWait completes the refusal of a request that these groups would meet, were they free.
func (c *chooser) describeWait(r *Refusal, ranking []Entry, groups [][]*device.Device) {
	members := slices.Concat(groups...)
	bestKind := slices.MinFunc(members, func(a, b *device.Device) int { return a.Kind.Rank() - b.Kind.Rank() }).Kind
	suitable := slices.DeleteFunc(slices.Clone(ranking), func(e Entry) bool {
		return e.Kind != bestKind || !slices.Contains(members, e.Device)
	})
	r.Temporary, r.MayBeBrief = true, len(c.groups(suitable, none, loaded, promised)) > 0
	// Free GPUs are kept for a job only once the end of claims can give it enough. Other programs may never end.
	r.Awaited = device.IDs(slices.Concat(c.groups(suitable, none, promised, claimed)...))
	for _, e := range suitable {
		if e.obstacle != none {
			r.Taken = append(r.Taken, e.Label()+": "+e.Reason)
		}
		if e.obstacle == loaded || e.obstacle > claimed {
			r.Awaited = append(r.Awaited, e.ID)
			r.CanShare = !c.Shares && !c.Idle
		}
		if e.Claim != nil && e.Claim.IsOwn && r.OwnClaim == nil && c.count == 1 {
			r.OwnClaim = e.Device
		}
	}
	r.message = c.describeShortage(ranking, suitable)
	for _, e := range ranking {
		if fix := c.Excluded[e.ID].Fix; fix != "" { // to wait for the others may well be in vain
			r.Taken, r.next = slices.Insert(r.Taken, 0, e.Label()+": "+e.Reason), fix
		}
	}
}

// describeShortage says that too few of the suitable devices are free, as in "no NVIDIA GPU is free".
func (c *chooser) describeShortage(ranking, suitable []Entry) string {
	request := c.Request
	if slices.ContainsFunc(ranking, func(e Entry) bool { return e.obstacle == otherVendor }) {
		request.Vendor = c.jobVendor
	}
	noun, state := request.noun(), "free"
	switch {
	case c.MinFree > 0:
		state = "available with " + device.FormatBytes(c.MinFree) + " free"
	case c.Idle:
		state = "idle"
	}
	switch free := c.largestGroup(suitable, none); free {
	case 0:
		return "no " + noun + " is " + state
	case 1:
		return fmt.Sprintf("the job needs %d %ss, and only 1 of %d is %s", c.count, noun, len(suitable), state)
	default:
		return fmt.Sprintf("the job needs %d %ss, and only %d of %d are %s", c.count, noun, free, len(suitable), state)
	}
}

const seeCheck = `"devctl check" gives the fix`

// cureFor says what to try for an obstacle that will not pass, or gives "".
func (c *chooser) cureFor(e *Entry) string {
	switch e.obstacle {
	case foreign:
		return fmt.Sprintf("pass --vendor %s if your program is built for %s", e.Vendor, e.Vendor.Title())
	case unavailable:
		return cmp.Or(c.Excluded[e.ID].Fix, seeCheck)
	case unsuited:
		return c.cureForUnsuited(e.Device)
	}
	return ""
}

// cureForUnsuited gives the fix itself, since check has no objection to a GPU that only this job cannot use.
func (c *chooser) cureForUnsuited(d *device.Device) string {
	if _, fix := stack.Misfit(c.inv, c.framework, d); fix != "" {
		return fix
	}
	runtime := d.ComputeRuntime()
	if c.For != nil {
		runtime = c.For.Via(c.inv, d)
	}
	if f, isFound := c.findingAgainst(d, runtime); isFound {
		return f.Fix
	}
	for _, f := range c.inv.Findings {
		if f.Device == d.ID && f.Severity != device.Info {
			return f.Fix
		}
	}
	if runtime == device.Vulkan && !d.Split() {
		return graphics.InstallVulkan(c.inv, d)
	}
	return ""
}

// findingAgainst returns the finding that says why a runtime cannot use a device.
func (c *chooser) findingAgainst(d *device.Device, runtime device.Runtime) (device.Finding, bool) {
	for _, f := range c.inv.Findings {
		if f.Device == d.ID && f.Runtime == runtime && runtime != "" {
			return f, true
		}
	}
	return device.Finding{}, false
}

// largestGroup counts the most devices that one job could have, of those that have one of the obstacles.
func (c *chooser) largestGroup(ranking []Entry, allowed ...obstacle) (largest int) {
	for _, members := range c.allGroups(ranking, allowed) {
		largest = max(largest, len(members))
	}
	return largest
}

// nearestMiss is the best device that waiting cannot bring, or nil.
func (c *chooser) nearestMiss(ranking []Entry) *Entry {
	for _, e := range ranking {
		if wasAskedFor := e.Kind.IsGPU() || slices.Contains(c.Kinds, e.Kind); wasAskedFor && e.obstacle > occupied {
			return &e
		}
	}
	return nil
}
