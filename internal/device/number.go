package device

import (
	"cmp"
	"strings"
)

// GPUNumber is what tables and messages call a GPU, and what every command takes back. It is the number in the
// vendor's own tool, such as 1, or 1/0 for that card's first MIG slice. On a machine where a bare number could mean
// another card, it says whose it is, as nvml:1, amd-smi:0 and xpu:0 do. It is empty for a device that nothing counts.
type GPUNumber string

// InSentence is what running text calls a device: GPU 1, nvml:1, or its id if it has no number.
func (n GPUNumber) InSentence(id ID) string {
	if isBare := n != "" && '0' <= n[0] && n[0] <= '9'; isBare {
		return "GPU " + string(n)
	}
	return cmp.Or(string(n), string(id))
}

// Number is what a column calls the device: 1, nvml:1, or its id if it has no number.
func (d *Device) Number() string { return cmp.Or(string(d.Names.Number), string(d.ID)) }

// Called is what a sentence calls the device.
func (d *Device) Called() string { return d.Names.Number.InSentence(d.ID) }

// Index returns the number without the name of whatever counts it. A slice has none.
func (n GPUNumber) Index() (int, bool) {
	return readIndex(string(n[strings.IndexByte(string(n), ':')+1:]))
}

// PartName tells a partition from the others of its card, for people: its
// profile where its name has one, and otherwise its sort and number.
func (d *Device) PartName(card *Device) string {
	if profile := strings.TrimSpace(strings.TrimPrefix(d.Name, card.Name)); profile != "" {
		return profile
	}
	const longest = 12 // enough of a UUID
	suffix := d.ID.Suffix()
	suffix = strings.TrimPrefix(suffix[:min(len(suffix), longest)], "MIG-")
	return strings.TrimSpace(partitionTitles[d.Partition] + " " + suffix)
}

var partitionTitles = map[Partition]string{
	MIGSlice: "MIG", Tile: "tile", ComputePartition: "partition", VirtualFunction: "virtual function",
}
