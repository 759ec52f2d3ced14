package kit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"devctl/internal/device"
)

// Reading is a mask's effect on a list of devices.
type Reading struct {
	Visible []int // positions in the unmasked list, in the resulting order
	Problem string
	Fix     string // for a problem that a proper list of GPUs would not fix
}

// Everything is the reading of no mask.
func Everything(count int) Reading {
	r := Reading{Visible: make([]int, count)}
	for i := range r.Visible {
		r.Visible[i] = i
	}
	return r
}

// Of returns the devices that stay visible.
func (r Reading) Of(units []*device.Device) []*device.Device {
	visible := make([]*device.Device, len(r.Visible))
	for i, position := range r.Visible {
		visible[i] = units[position]
	}
	return visible
}

// EndAt ends the list at an entry that names none of count devices.
func (r Reading) EndAt(entry string, count int) Reading {
	entry = strings.TrimSpace(entry)
	if entry == Nothing || entry == "NoDevFiles" { // the usual ways, Slurm's among them, to hide GPUs on purpose
		return r
	}
	effect := "so the list ends before it"
	if len(r.Visible) == 0 {
		effect = "so all GPUs are hidden"
	}
	r.Problem = whyNoGPU(entry, count) + ", " + effect
	return r
}

// whyNoGPU says why an entry of a mask names none of count GPUs.
func whyNoGPU(entry string, count int) string {
	index, err := strconv.Atoi(entry)
	switch {
	case IsUUID(entry):
		return fmt.Sprintf("%.60q is not the UUID of exactly one GPU here", entry)
	case err != nil || index < count:
		return fmt.Sprintf("%.60q is not a GPU's number or UUID", entry)
	case count == 0:
		return fmt.Sprintf("there is no GPU %d to choose from", index)
	case count == 1:
		return fmt.Sprintf("there is no GPU %d, only GPU 0", index)
	case count == 2:
		return fmt.Sprintf("there is no GPU %d, only GPUs 0 and 1", index)
	}
	return fmt.Sprintf("there is no GPU %d, only GPUs 0 to %d", index, count-1)
}

// Entries splits a mask; a comma at the end adds no entry.
func Entries(mask string) []string {
	if mask == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(mask, ","), ",")
}

// AnyBase makes Strtol take the prefixes 0x and 0.
const AnyBase = 0

// integers matches the start of a text that is an integer in each base.
var integers = sync.OnceValue(func() map[int]*regexp.Regexp {
	return map[int]*regexp.Regexp{
		10: regexp.MustCompile(`^[+-]?\d+`), AnyBase: regexp.MustCompile(`^[+-]?(0[xX][[:xdigit:]]+|0[0-7]*|\d+)`),
	}
})

// Strtol reads a leading integer as C does, in base 10 or AnyBase, and returns what follows it.
func Strtol(s string, base int) (n int, rest string, ok bool) {
	s = strings.TrimSpace(s)
	digits := integers()[base].FindString(s)
	value, _ := strconv.ParseInt(digits, base, 32) // saturates
	return int(value), s[len(digits):], digits != ""
}

// UniquePrefix returns the position of the one UUID that starts with prefix, or -1.
func UniquePrefix(uuids []string, prefix string) int {
	matches := func(uuid string) bool { return uuid != "" && strings.HasPrefix(uuid, prefix) }
	first := slices.IndexFunc(uuids, matches)
	if first < 0 || slices.ContainsFunc(uuids[first+1:], matches) {
		return -1
	}
	return first
}

// IsUUID reports whether a mask, or one of its entries, starts with a UUID.
func IsUUID(s string) bool { return strings.HasPrefix(s, "GPU-") || strings.HasPrefix(s, "MIG-") }

// Quote writes a variable with its value, for a message.
func Quote(inv *device.Inventory, variable string) string {
	return fmt.Sprintf("%s=%q", variable, device.Brief(inv.Masks[variable], 90))
}

// ByUUID returns a mask of the devices' UUIDs, if each has one of its own.
func ByUUID(inv *device.Inventory, chosen []*device.Device) (string, bool) {
	isOwn := func(d *device.Device) bool {
		shared := inv.Has(func(other *device.Device) bool { return other.ID != d.ID && other.UUID == d.UUID })
		return IsUUID(d.UUID) && !shared && !strings.ContainsAny(d.UUID, ", ")
	}
	return strings.Join(UUIDs(chosen), ","), Every(chosen, isOwn)
}

// ByIndex returns a mask of the devices' places in a runtime's unmasked list.
func ByIndex(inv *device.Inventory, r device.Runtime, chosen []*device.Device) (mask string, isKnown bool) {
	var entries []string
	for _, d := range chosen {
		index, numbered := d.Index(r)
		switch entry := d.Runtimes[r].MaskEntry; {
		case entry != "":
			entries = append(entries, entry)
		case numbered && len(inv.Masks) == 0:
			entries = append(entries, strconv.Itoa(index))
		default:
			return "", false
		}
	}
	return strings.Join(entries, ","), true
}

// List writes indices as a mask.
func List(indices []int) string {
	entries := make([]string, len(indices))
	for i, index := range indices {
		entries[i] = strconv.Itoa(index)
	}
	return strings.Join(entries, ",")
}

// SortedBy returns the devices in a runtime's order, which is how a mask that cannot reorder shows them.
func SortedBy(r device.Runtime, devices []*device.Device) []*device.Device {
	return slices.SortedStableFunc(slices.Values(devices), func(a, b *device.Device) int {
		first, _ := a.Index(r)
		second, _ := b.Index(r)
		return cmp.Compare(first, second)
	})
}
