package pick

import (
	"fmt"
	"slices"
	"strings"

	"devctl/internal/device"
)

// use is what is known of the work on a device, from the best for a job to the worst.
type use int

const (
	idle use = iota
	maybeIdle
	active // and yet free
	busy
	held // by a claim, or by a process in exclusive mode
)

func (c *chooser) useOf(d *device.Device) use {
	switch d := c.inv.Charged(d); {
	case d.Kind == device.CPU:
		return idle
	case d.Claim != nil, isInExclusiveUse(d):
		return held
	case d.IsInUse():
		return busy
	case d.HasLoad(), d.UnseenUse() > 0:
		return active
	case d.IsUseKnown() && !d.MayHideJob():
		return idle
	}
	return maybeIdle
}

// isFree is also true of a device whose use is not known.
func (c *chooser) isFree(d *device.Device) bool { return c.useOf(d) < busy }

func isInExclusiveUse(d *device.Device) bool {
	return d.Health.ComputeMode == device.ModeExclusive && d.HasJobs() && !d.Usage.IsServed()
}

// describeUse says what is on a device that is not idle.
func (c *chooser) describeUse(d *device.Device) string {
	var signs []string
	switch d = c.inv.Charged(d); {
	case d.Claim != nil:
		return d.Claim.String()
	case d.HasJobs():
		signs = append(signs, describeJobs(d))
	case d.UnseenUse() > 0:
		signs = append(signs, "processes that cannot be seen from here hold "+device.FormatBytes(d.UnseenUse()))
	}
	if d.HasLoad() {
		whose := "its"
		if d.Partition == device.ComputePartition {
			whose = "its card's"
		}
		signs = append(signs, fmt.Sprintf("%s load is %d%%", whose, *d.Usage.Percent))
	}
	if d.IsMostlyFull() {
		signs = append(signs, "only "+device.FormatBytes(*d.Memory.Free)+" is free")
	}
	if len(signs) == 0 {
		return "what runs on it is not known"
	}
	return strings.Join(signs, "; ")
}

// describeJobs says who computes on a device, or gives "".
func describeJobs(d *device.Device) string {
	jobs := slices.DeleteFunc(slices.Clone(d.Usage.Processes), func(p device.Process) bool { return !d.IsJob(p) })
	switch {
	case len(jobs) == 0:
		return ""
	case len(jobs) > 1:
		return fmt.Sprintf("in use by %s and %d more", jobs[0].Who(), len(jobs)-1)
	case isInExclusiveUse(d):
		return "in exclusive use by " + jobs[0].Who()
	}
	return "in use by " + jobs[0].Who()
}
