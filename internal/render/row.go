package render

import (
	"cmp"
	"slices"

	"devctl/internal/device"
	"devctl/internal/notation"
	"devctl/internal/stack"
)

// row is a device in its place.
type row struct {
	*device.Device
	card  *device.Device    // the device itself, unless it is a partition
	inv   *device.Inventory // the whole machine, whatever is shown of it
	index *notation.Index   // of inv
	owner device.Vendor     // whose cards cuda:N means
	alone bool              // a partition is shown without its card
}

// rowsOf returns a row for each device, each card followed by its partitions. chosen is the user's owner of cuda:N.
func rowsOf(inv *device.Inventory, chosen device.Vendor) (rows []row) {
	r := row{inv: inv, index: notation.NewIndex(inv, chosen), owner: stack.Owner(inv, chosen)}
	for i := range inv.Devices {
		r.card, r.Device = &inv.Devices[i], &inv.Devices[i]
		rows = append(rows, r)
		for j := range r.card.Partitions {
			r.Device = &r.card.Partitions[j]
			rows = append(rows, r)
		}
	}
	return rows
}

// rowsFor returns the rows of some devices, in their order, each of which stands alone.
func rowsFor(inv *device.Inventory, devices []*device.Device, chosen device.Vendor) (rows []row) {
	all := rowsOf(inv, chosen)
	for _, d := range devices {
		r := all[slices.IndexFunc(all, func(r row) bool { return r.Device == d })]
		r.alone = true
		rows = append(rows, r)
	}
	return rows
}

func (r row) isPartition() bool { return r.card != r.Device }

// needsOtherTorch reports whether the row's torch name holds only in another build of torch than the owner's.
func (r row) needsOtherTorch() bool {
	return r.Names.Torch.Type == device.TorchCUDA && r.Vendor.SharesCUDAName() && r.Vendor != r.owner
}

// nameIn is "" for a device that has no such name, or that its name would not find.
func (r row) nameIn(n *notation.Notation) string {
	name, err := r.index.NameOf(r.Device, n)
	if err != nil {
		return ""
	}
	return name.String()
}

const partitionMark = "└"

// title is what a table calls the device.
func (r row) title() string {
	if !r.isPartition() {
		return r.Name
	}
	return cmp.Or(when(r.alone, r.card.Name), partitionMark) + " " + r.PartName(r.card)
}

// address is the device's PCI address, or that of its card if the card has no row.
func (r row) address() device.PCIAddr {
	if r.alone {
		return cmp.Or(r.PCI, r.card.PCI)
	}
	return r.PCI
}

// sortedByVendor groups GPUs by vendor, the vendor with the best kind first. Partitions stay under their card.
func sortedByVendor(rows []row) []row {
	bestRank := map[device.Vendor]int{}
	for _, r := range rows {
		if rank, seen := bestRank[r.Vendor]; !seen || r.Kind.Rank() < rank {
			bestRank[r.Vendor] = r.Kind.Rank()
		}
	}
	vendors := device.Vendors()
	place := func(card *device.Device) []int {
		if !card.Kind.IsGPU() {
			return []int{card.Kind.Rank()}
		}
		return []int{bestRank[card.Vendor], slices.Index(vendors, card.Vendor)}
	}
	slices.SortStableFunc(rows, func(a, b row) int { return slices.Compare(place(a.card), place(b.card)) })
	return rows
}
