// Package pick ranks devices and chooses the best that meet a request. Claims
// arrive as data; it does no I/O.
package pick

import (
	"cmp"
	"slices"

	"devctl/internal/device"
	"devctl/internal/notation"
	"devctl/internal/stack"
)

// Result is the outcome, with every device: the chosen, and then the others in order of merit.
type Result struct {
	Chosen  []*device.Device
	Ranking []Entry
	Notes   []string // what the user should know of devices that were skipped
	// Vendor is the one whose GPUs the job stays with, or "".
	Vendor device.Vendor
}

// Entry is one device's place in the ranking.
type Entry struct {
	*device.Device
	Chosen   bool
	Reason   string // why it won or lost
	obstacle obstacle
}

// Best chooses. The ranking is set even if it fails.
func Best(inv *device.Inventory, r Request) (Result, error) {
	if !r.Confine && r.For == nil { // to name another GPU than a job would get would mislead
		forJob := r
		forJob.Confine = true
		if result, err := Best(inv, forJob); err == nil && result.Chosen[0].Kind != device.CPU {
			return result, nil
		}
	}
	c := newChooser(inv, r)
	result := Result{Ranking: c.rank()}
	result.Vendor = c.jobVendor
	chosen, err := c.choose(result.Ranking)
	if err != nil {
		c.explainFailure(result.Ranking, err)
		return result, err
	}
	result.Chosen = chosen
	c.giveReasons(result.Ranking, chosen)
	slices.SortStableFunc(result.Ranking, func(a, b Entry) int { return falseFirst(!a.Chosen, !b.Chosen) })
	result.Notes = c.notes(result)
	return result, nil
}

// chooser is one request on one machine.
type chooser struct {
	Request
	inv   *device.Inventory
	count int
	// framework is the installed one that must be able to use the choice, or "".
	framework device.Framework
	// jobVendor is the one whose GPUs the job stays with, or "".
	jobVendor device.Vendor
	// worst is each device's worst finding.
	worst map[device.ID]device.Finding
	// indexes has an index for each vendor, as the owner of cuda:N.
	indexes map[device.Vendor]*notation.Index
}

func newChooser(inv *device.Inventory, r Request) *chooser {
	c := &chooser{
		Request: r, inv: inv, count: max(r.Count, 1),
		indexes: map[device.Vendor]*notation.Index{}, worst: map[device.ID]device.Finding{},
	}
	for _, f := range slices.Backward(inv.Findings) { // the worst is first
		c.worst[f.Device] = f
	}
	if installed := inv.Installed(r.Framework()); installed.Build != nil && c.isMeantFor(installed) {
		c.framework = installed.Framework
	}
	return c
}

// isMeantFor reports whether the choice is for an installed framework. Where the job may well start another build,
// this one only decides between GPUs, and so counts if it has a GPU here. A broken one will do, or the job would
// get another vendor's GPU and run on the CPU.
func (c *chooser) isMeantFor(installed device.Installed) bool {
	namesAnotherVendor := c.Vendor != "" && installed.Vendor != "" && installed.Vendor != c.Vendor
	switch {
	case namesAnotherVendor, c.For == nil && (c.Vendor != "" || !c.Confine):
		return false
	case c.For != nil && (!c.Confine || installed.IsJobs):
		return true
	}
	return c.inv.Has(func(d *device.Device) bool {
		switch {
		case !d.Kind.IsGPU(), c.whyUnwanted(d) != "":
			return false
		case d.State.Usable():
			misfit, _ := stack.Misfit(c.inv, installed.Framework, d)
			return misfit == ""
		}
		return c.hasError(d) && installed.Vendor == d.Vendor && stack.IsBoughtToCompute(d)
	})
}

// nameOf returns a device's name in the notation that was asked for. Whose cuda:N it would be is judged apart.
func (c *chooser) nameOf(d *device.Device) (notation.Name, error) {
	if c.indexes[d.Vendor] == nil {
		c.indexes[d.Vendor] = notation.NewIndex(c.inv, d.Vendor)
	}
	return c.indexes[d.Vendor].NameOf(d, c.For)
}

// rank orders the devices by obstacle, and then by merit. A partitioned card competes as its partitions.
func (c *chooser) rank() (ranking []Entry) {
	for d := range c.inv.All() {
		if !d.Split() || len(d.Partitions) == 0 {
			e := Entry{Device: d}
			e.obstacle, e.Reason = c.obstacleOf(d)
			ranking = append(ranking, e)
		}
	}
	c.keepToOneVendor(ranking)
	slices.SortStableFunc(ranking, func(a, b Entry) int {
		if a.obstacle == tooSmall && b.obstacle == tooSmall { // the largest comes nearest
			return cmp.Compare(*b.Memory.Total, *a.Memory.Total)
		}
		return cmp.Or(cmp.Compare(a.obstacle, b.obstacle), c.compare(a.Device, b.Device))
	})
	return ranking
}

func (c *chooser) choose(ranking []Entry) ([]*device.Device, error) {
	ready := c.groups(ranking, none)
	if len(ready) == 0 {
		return nil, c.refuse(ranking)
	}
	chosen := c.bestConnected(ready[0])
	isNoBetter := func(e Entry) bool { return e.Kind.Rank() >= chosen[0].Kind.Rank() }
	better := slices.DeleteFunc(slices.Clone(ranking), isNoBetter)
	// A job waits for a better kind that is only taken. Too little free memory is
	// no reason to wait, since a lower kind that has enough meets what was asked.
	taken := c.groups(better, none, loaded, promised, claimed, inUse)
	if len(taken) > 0 && !c.LeavesJobOnCPU(c.inv, taken[0][0]) {
		return nil, c.refuse(better)
	}
	for _, e := range better {
		if c.rulesOutFallback(e, chosen[0].Kind) {
			refusal := c.refuse([]Entry{e})
			if e.obstacle > maybeMasked {
				refusal.Instead = "--kind " + string(chosen[0].Kind) + " runs the job without that GPU"
			}
			return nil, refusal
		}
	}
	if chosen[0].Kind == device.CPU && c.Confine && len(c.Kinds) == 0 {
		if i := slices.IndexFunc(c.inv.Probes, c.mayHideGPU); i >= 0 {
			why := c.inv.Probes[i].Name.Title() + " fails, so devctl cannot tell whether there is a GPU: " + c.inv.Probes[i].Detail
			return nil, &Refusal{message: why, next: seeCheck, Instead: "--kind cpu runs the job without a GPU"}
		}
	}
	for _, d := range chosen {
		if err := c.checkName(d); err != nil {
			return nil, err
		}
	}
	return chosen, nil
}

// mayHideGPU reports whether a vendor's library has failed that may be the only one to show its GPUs, as under WSL.
func (c *chooser) mayHideGPU(p device.Probe) bool {
	unseen := &device.Device{Vendor: p.Name.Vendor()}
	return p.HasFailed() && unseen.Vendor != "" && !stack.IsHiddenOnRequest(c.inv, unseen)
}

// checkName fails for a winner that cannot be named as asked. To take the next best would hide that.
func (c *chooser) checkName(d *device.Device) error {
	if c.For == nil || c.getsNameFromMask(d) {
		return nil
	}
	_, err := c.nameOf(d)
	if c.Confine && notation.IsUnsure(err) { // alone in its job it may be sure, which is judged there
		return nil
	}
	return err
}

// rulesOutFallback reports whether to fail, rather than to take a lower kind in place of a better device.
// A job that was meant for a GPU which is broken, hidden by mistake or not set up would take all night.
func (c *chooser) rulesOutFallback(better Entry, fallback device.Kind) bool {
	d := better.Device
	isOutOfReach := better.obstacle == unsuited || better.obstacle == unavailable
	switch {
	case better.obstacle == foreign, better.obstacle == maybeMasked:
		return true
	case !c.Confine, !isOutOfReach, slices.Contains(c.Kinds, fallback), stack.IsHiddenOnRequest(c.inv, d):
		return false
	case fallback == device.CPU:
		return stack.IsBoughtToCompute(d) || c.hasError(d) && !c.LeavesJobOnCPU(c.inv, d)
	case c.framework != "":
		return c.inv.Installed(c.framework).Vendor == d.Vendor && !d.Reserved()
	}
	return !c.usesPortableAPI() && !c.nameNeed().Wgpu && !d.Reserved() && !d.NotPassedIn()
}
