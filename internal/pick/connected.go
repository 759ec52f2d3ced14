package pick

import (
	"cmp"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/topo"
)

// bestConnected chooses among the devices of one group, which come best first. Links only decide between
// devices that are equally free and healthy, and never bring in one that is in use.
func (c *chooser) bestConnected(members []*device.Device) []*device.Device {
	if c.count == 1 || !usesLinks(members[0]) {
		return members[:c.count]
	}
	last := members[c.count-1]
	var chosen, takenCards, rivals []*device.Device
	var candidates []topo.Candidate
	for i, d := range members {
		isAsFreeAsLast := c.rankOfUse(d) == c.rankOfUse(last) && c.hasError(d) == c.hasError(last)
		winsWithoutLinks := i < c.count
		switch {
		case !isAsFreeAsLast && winsWithoutLinks:
			chosen, takenCards = append(chosen, d), append(takenCards, c.inv.CardOf(d))
		case !isAsFreeAsLast:
			continue
		case winsWithoutLinks || c.useOf(d) != busy:
			rivals = append(rivals, d)
			candidates = append(candidates, topo.Candidate{Card: c.inv.CardOf(d), Merit: int(c.usableGiB(d))})
		}
	}
	for _, position := range topo.Choose(candidates, takenCards, c.count-len(chosen)) {
		chosen = append(chosen, rivals[position])
	}
	return chosen
}

// usesLinks is false for the partitions that are kept apart from one another, and so talk through the host's memory.
func usesLinks(d *device.Device) bool {
	return d.Partition != device.MIGSlice && d.Partition != device.VirtualFunction
}

// closenessTo is what d would add to the closeness of a set.
func (c *chooser) closenessTo(d *device.Device, set []*device.Device) (sum int) {
	for _, other := range set {
		if usesLinks(d) {
			sum += topo.Closeness(c.inv.CardOf(d), c.inv.CardOf(other))
		}
	}
	return sum
}

// linksBetween names the known links from some devices to others, the closest first, as in "PXB, NODE".
func (c *chooser) linksBetween(from, to []*device.Device) string {
	var links []topo.Link
	for _, a := range from {
		for _, b := range to {
			if a, b := c.inv.CardOf(a), c.inv.CardOf(b); a != b {
				links = append(links, topo.Between(a, b))
			}
		}
	}
	slices.SortFunc(links, topo.Link.Compare)
	var names []string
	for _, link := range slices.Backward(slices.Compact(links)) {
		names = append(names, cmp.Or(link.String(), "links not known"))
	}
	return cmp.Or(strings.Join(names, ", "), "one card")
}
