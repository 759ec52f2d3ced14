package pick

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"devctl/internal/device"
	"devctl/internal/stack"
)

// criterion is one step of the ranking.
type criterion struct {
	// compare is negative if a is the better. It is only asked about devices that tie in every earlier step.
	compare func(c *chooser, a, b *device.Device) int
	// explain says why a device has lost to another in this step.
	explain func(c *chooser, loser, winner *device.Device) string
}

// criteria are the ranking: the first in which two devices differ decides between them. The manual has the same list.
var criteria = []criterion{
	{
		func(_ *chooser, a, b *device.Device) int { return cmp.Compare(a.Kind.Rank(), b.Kind.Rank()) },
		func(_ *chooser, loser, winner *device.Device) string {
			return string(loser.Kind) + " ranks below " + string(winner.Kind)
		},
	},
	{
		func(c *chooser, a, b *device.Device) int { return cmp.Compare(c.rankOfUse(a), c.rankOfUse(b)) },
		func(c *chooser, loser, _ *device.Device) string { return c.describeUse(loser) },
	},
	{
		func(c *chooser, a, b *device.Device) int { return falseFirst(c.hasError(a), c.hasError(b)) },
		func(c *chooser, loser, _ *device.Device) string { return c.worst[loser.ID].Text },
	},
	{
		func(c *chooser, a, b *device.Device) int { return cmp.Compare(c.usableGiB(b), c.usableGiB(a)) },
		(*chooser).describeLessMemory,
	},
	{
		func(_ *chooser, a, b *device.Device) int { return cmp.Compare(vendorRank(a), vendorRank(b)) },
		func(_ *chooser, _, winner *device.Device) string {
			return "as much memory as the winner, but " + winner.Vendor.Title() + " comes first in a tie"
		},
	},
	{
		func(c *chooser, a, b *device.Device) int {
			if !c.ranksAsFree(a) {
				return 0
			}
			return cmp.Compare(stack.Generation(b), stack.Generation(a))
		},
		func(*chooser, *device.Device, *device.Device) string {
			return "as much memory as the winner, but an older architecture"
		},
	},
	{
		func(c *chooser, a, b *device.Device) int { return cmp.Compare(c.useOf(a), c.useOf(b)) },
		func(c *chooser, loser, _ *device.Device) string {
			return "as good as the winner, but " + c.describeUse(loser)
		},
	},
	{
		func(_ *chooser, a, b *device.Device) int { return cmp.Compare(number(a), number(b)) },
		func(*chooser, *device.Device, *device.Device) string { return laterInOrder },
	},
}

const laterInOrder = "as good as the winner, which comes first in the order of the devices"

// decide returns the order of two devices, and the criterion that decides it, or nil if they tie.
func (c *chooser) decide(a, b *device.Device) (order int, by *criterion) {
	for i := range criteria {
		if order := criteria[i].compare(c, a, b); order != 0 {
			return order, &criteria[i]
		}
	}
	return 0, nil
}

func (c *chooser) compare(a, b *device.Device) int {
	order, _ := c.decide(a, b)
	return order
}

// ranksAsFree reports whether a job would have the device to itself. A job that shares wants the least used instead.
func (c *chooser) ranksAsFree(d *device.Device) bool { return !c.Shares && c.isFree(d) }

// rankOfUse is the same for all free devices, so that a browser does not cost its user the better card.
func (c *chooser) rankOfUse(d *device.Device) use {
	if c.ranksAsFree(d) {
		return idle
	}
	return c.useOf(d)
}

// vendorRank settles a tie between vendors, whose architectures cannot be compared. Most programs are built for CUDA.
func vendorRank(d *device.Device) int {
	if place := slices.Index(device.Vendors(), d.Vendor); place >= 0 {
		return place
	}
	return math.MaxInt
}

// hasError reports whether check would fail for a device that still works, as one that overheats does.
func (c *chooser) hasError(d *device.Device) bool { return c.worst[d.ID].Severity == device.Error }

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// usableGiB is the memory that a job can count on. It is coarse, so that a few megabytes do not reorder equal cards.
func (c *chooser) usableGiB(d *device.Device) uint64 {
	const negligible = 2 << 30
	charged := c.inv.Charged(d)
	total := *cmp.Or(charged.Memory.Total, new(uint64(0)))
	if !c.ranksAsFree(d) {
		return *cmp.Or(charged.Memory.Free, &total) >> 30
	}
	if held := charged.HeldBesideDesktop(); held >= negligible {
		total -= held
	}
	return nearestGiB(total)
}

func nearestGiB(bytes uint64) uint64 { return (bytes + 1<<29) >> 30 }

func (c *chooser) describeLessMemory(loser, winner *device.Device) string {
	if loser.Memory.Total == nil {
		return "its memory is not known"
	}
	return fmt.Sprintf("less memory for the job: %d GiB, while the winner has %d GiB", c.usableGiB(loser), c.usableGiB(winner))
}

// number is the device's index in its runtime.
func number(d *device.Device) int {
	if index, numbered := d.Index(d.ComputeRuntime()); numbered {
		return index
	}
	return math.MaxInt
}

// group is what the devices of one job must share.
type group struct {
	vendor    device.Vendor
	kind      device.Kind
	partition device.Partition
	family    int
}

func (c *chooser) groupOf(d *device.Device) group {
	t := group{vendor: d.Vendor, kind: d.Kind, partition: d.Partition}
	if c.wantsComputeName() {
		t.family = stack.Group(d)
	}
	return t
}

// groups returns, best first, each group's devices that have one of the obstacles, where they are enough.
func (c *chooser) groups(ranking []Entry, allowed ...obstacle) [][]*device.Device {
	return slices.DeleteFunc(c.allGroups(ranking, allowed), func(members []*device.Device) bool {
		return len(members) < c.count
	})
}

func (c *chooser) allGroups(ranking []Entry, allowed []obstacle) (groups [][]*device.Device) {
	places := map[group]int{}
	for _, e := range ranking {
		if !slices.Contains(allowed, e.obstacle) {
			continue
		}
		t := c.groupOf(e.Device)
		if _, isKnown := places[t]; !isKnown {
			places[t], groups = len(groups), append(groups, nil)
		}
		groups[places[t]] = append(groups[places[t]], e.Device)
	}
	return groups
}
