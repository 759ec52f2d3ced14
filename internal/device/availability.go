package device

import (
	"cmp"
	"slices"
)

// Availability says whether a job could have a GPU to itself.
type Availability string

// The availabilities. The zero value is that of a device on which no job can start, or whose use nothing shows.
const (
	Free    Availability = "free"
	InUse   Availability = "in use"
	Claimed Availability = "claimed"
)

// Availability is that of one of the machine's devices. A partitioned card has none: its partitions have.
func (inv *Inventory) Availability(d *Device) Availability {
	d = inv.Charged(d)
	switch {
	case d.Claim != nil:
		return Claimed
	case !TakesJobs(d) || !d.State.Usable() || d.Split():
		return ""
	case d.IsInUse():
		return InUse
	case d.MayHideJob():
		return ""
	case d.IsUseKnown():
		return Free
	}
	return ""
}

// IsUseKnown reports whether something would show work on the device.
func (d *Device) IsUseKnown() bool {
	return d.State == Asleep || d.Usage.Percent != nil || d.Usage.Seen != "" || d.HasJobs()
}

// CardOf returns the card that a partition is part of, or the device itself if it is whole.
func (inv *Inventory) CardOf(d *Device) *Device {
	for i := 0; i < len(inv.Devices) && d.Partition != ""; i++ {
		card := &inv.Devices[i]
		for j := range card.Partitions {
			if card.Partitions[j].ID == d.ID {
				return card
			}
		}
	}
	return d
}

// Charged returns a device with the load and memory that count against it. AMD counts those only for a whole card.
// They count against the partitions that have a job or a claim or, if none has, against every one.
func (inv *Inventory) Charged(d *Device) *Device {
	if d.Partition != ComputePartition {
		return d
	}
	card, isTaken := inv.CardOf(d), func(p Device) bool { return p.Claim != nil || p.HasJobs() }
	if !isTaken(*d) && slices.ContainsFunc(card.Partitions, isTaken) {
		return d
	}
	charged := *d
	charged.Usage.Percent = cmp.Or(d.Usage.Percent, card.Usage.Percent)
	charged.Memory.Free = inv.LeastFree(d)
	return &charged
}

// LeastFree is the memory that is sure to be free, or nil. Where use is counted only
// for the whole card, a partition has what is left if all of that use is its own.
func (inv *Inventory) LeastFree(d *Device) *uint64 {
	if d.Memory.Free != nil || d.Partition != ComputePartition {
		return d.Memory.Free
	}
	return Remainder(d.Memory.Total, inv.CardOf(d).Memory.Used())
}

// ByID returns the device or partition that has an ID, or nil.
func (inv *Inventory) ByID(id ID) *Device {
	return inv.Find(func(d *Device) bool { return d.ID == id })
}

// IDs returns the devices' IDs.
func IDs(devices []*Device) (ids []ID) {
	for _, d := range devices {
		ids = append(ids, d.ID)
	}
	return ids
}

// TakesJobs selects the devices that a job can have to itself.
func TakesJobs(d *Device) bool { return d.Kind.TakesJobs() }
